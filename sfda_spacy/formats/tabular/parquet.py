"""Parquet files."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, Any

from sfda_spacy.core.errors import Place, SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.formats.files.limits import MAX_UNPACKED
from sfda_spacy.formats.files.sources import Source
from sfda_spacy.formats.files.targets import plain_value
from sfda_spacy.formats.layers import SPANS, TIMES
from sfda_spacy.formats.options import Item, Request
from sfda_spacy.formats.records.objects import read_objects

from . import results
from .rows import read as read_table

_ROWS_READ = 64
_ROWS_WRITTEN = 2048


def read(source: Source, request: Request) -> Iterator[Item]:
    rows = _rows(source)
    place, columns = next(rows)
    names = [name for name, _ in columns]
    if any(nested and name in (SPANS, TIMES, request.target) for name, nested in columns):
        # Parquet can nest, so it may hold the same records as JSONL does.
        objects = ((place, dict(zip(names, cells, strict=True))) for place, cells in rows)
        return read_objects(objects, request)
    return read_table(chain([(place, names)], rows), source.name, request, delimited=False)


def _rows(source: Source) -> Iterator[tuple[Place, list[Any]]]:
    """First each column's name and whether it nests, then the rows."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    with source.seekable() as stream:
        try:
            file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            for index in range(file.num_row_groups):
                group = file.metadata.row_group(index)
                if (
                    group.total_byte_size * min(1, _ROWS_READ / max(group.num_rows, 1))
                    > MAX_UNPACKED / 4
                ):
                    raise SfdaError(
                        f"{source.name}: a batch of its rows unpacks to more than the limit of "
                        f"{MAX_UNPACKED // 4:,} bytes. Write it with smaller row groups."
                    )
            yield (
                Place(source.name),
                [(f.name, pa.types.is_nested(f.type)) for f in file.schema_arrow],
            )
            number = 0
            for batch in file.iter_batches(_ROWS_READ, use_threads=False):
                for cells in zip(*map(_values, batch.columns), strict=True):
                    number += 1
                    yield Place(source.name, number), list(cells)
        except (pa.ArrowException, OSError, ValueError, OverflowError):
            raise SfdaError(
                f"{source.name}: not a Parquet file, or a damaged one. Export it again."
            ) from None


def _values(column: Any) -> list[Any]:
    import pyarrow as pa

    # Python's own types have no nanoseconds.
    if getattr(column.type, "unit", None) == "ns":
        column = column.cast(pa.string())
    return [_value(value) for value in column.to_pylist()]


def _value(value: Any) -> Any:
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, float) and math.isnan(value):
        return None
    return (
        value if isinstance(value, str | int | float | list | dict | None) else plain_value(value)
    )


def write(records: Iterable[Record], stream: IO[bytes]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    usual = {"start": {int}, "end": {int}, "negated": {bool}, "score": {float}}
    known = [
        ({bool}, pa.bool_()),
        ({int}, pa.int64()),
        ({float}, pa.float64()),
        ({int, float}, pa.float64()),
    ]
    with results.table_of(records, stream) as (types, rows):
        schema = pa.schema(
            (name, next((to for of, to in known if of == (found or usual.get(name))), pa.string()))
            for name, found in types.items()
        )
        with pq.ParquetWriter(stream, schema) as writer:
            while batch := list(islice(rows, _ROWS_WRITTEN)):
                columns = [
                    [None if cell is None else str(cell) for cell in cells]
                    if field.type == pa.string()
                    else cells
                    for field, cells in zip(schema, zip(*batch, strict=True), strict=True)
                ]
                writer.write_table(pa.table(columns, schema=schema))
