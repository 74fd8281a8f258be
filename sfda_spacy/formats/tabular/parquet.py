"""Parquet files."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import date, datetime, time
from itertools import chain, islice
from typing import IO, Any

from sfda_spacy.core.errors import Place, SfdaError
from sfda_spacy.formats.files.sources import MAX_UNPACKED, Source
from sfda_spacy.formats.files.targets import plain_value
from sfda_spacy.formats.layers import SPANS, TIMES
from sfda_spacy.formats.options import Request
from sfda_spacy.formats.records.jsonl import read_objects
from sfda_spacy.formats.versions import Entry

from . import results
from .results import TableOf
from .rows import plain_cell
from .rows import read as read_table

_ROWS_READ = 64
_ROWS_WRITTEN = 2048
_USUAL: dict[str, dict[type, Any]] = {
    "start": {int: 0},
    "end": {int: 0},
    "negated": {bool: True},
    "score": {float: 0.0},
}


def read(source: Source, request: Request) -> Iterator[Entry]:
    rows = rows_of(source)
    place, columns = next(rows)
    names = [name for name, _ in columns]
    if any(nested and name in (SPANS, TIMES, request.target) for name, nested in columns):
        # Parquet can nest, so it may hold the same records as JSONL does.
        objects = ((place, dict(zip(names, cells, strict=True))) for place, cells in rows)
        return read_objects(objects, request)
    return read_table(chain([(place, names)], rows), source.name, request, False, has_header=True)


def rows_of(source: Source) -> Iterator[tuple[Place, list[Any]]]:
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
    if pa.types.is_timestamp(column.type) and column.type.unit == "ns":
        column = column.cast(pa.timestamp("us", column.type.tz), safe=False)
    elif getattr(column.type, "unit", None) == "ns":
        column = column.cast(pa.string())
    return [plain_cell(value) for value in column.to_pylist()]


def write(records: Iterable[Any], stream: IO[bytes], table_of: TableOf = results.table_of) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with table_of(records, stream) as (types, rows):
        schema = pa.schema(
            (name, _type_of(seen or _USUAL.get(name, {}))) for name, seen in types.items()
        )
        with pq.ParquetWriter(stream, schema) as writer:
            while batch := list(islice(rows, _ROWS_WRITTEN)):
                columns = [
                    [_as_text(cell) for cell in cells] if field.type == pa.string() else cells
                    for field, cells in zip(schema, zip(*batch, strict=True), strict=True)
                ]
                writer.write_table(pa.table(columns, schema=schema))


def _type_of(seen: dict[type, Any]) -> Any:
    """Text, for a column of mixed types."""
    import pyarrow as pa

    if seen.keys() == {int, float}:
        return pa.float64()
    if len(seen) == 1 and seen.keys() <= {bool, int, float, datetime, date, time}:
        return pa.array(seen.values()).type
    return pa.string()


def _as_text(cell: Any) -> str | None:
    return (
        None
        if cell is None
        else str(cell if isinstance(cell, str | int | float) else plain_value(cell))
    )
