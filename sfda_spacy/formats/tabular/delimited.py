"""CSV and TSV tables."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, Any

from sfda_spacy.core.records import Record
from sfda_spacy.formats.annotated import marked
from sfda_spacy.formats.fields import columns
from sfda_spacy.formats.files.sources import Source
from sfda_spacy.formats.files.targets import as_text, plain_value
from sfda_spacy.formats.layers import NEGATION, SPANS
from sfda_spacy.formats.options import Item, ReadOptions, Request

from . import results
from .headers import filled, find_header, names_in
from .results import TableOf
from .rows import cells_of
from .rows import read as read_table
from .splitting import LONGEST_ROW, Header, rows_of

_SEPARATORS = ",\t;|"
_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


def read(source: Source, request: Request, likely: str = ",") -> Iterator[Item]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_ROW))
    lines = source.lines()
    if source.head and (hint := _HINT.fullmatch(source.head[0])) and hint[1] in _SEPARATORS:
        likely, lines = hint[1], chain(["\n"], islice(lines, 1, None))
    separator, spaced = _dialect(source, request.options, likely)
    rows = rows_of(
        lines, source.name, separator, spaced, _header(source, separator, spaced, request.options)
    )
    yield from read_table(rows, source.name, request, delimited=True)


def read_tsv(source: Source, request: Request) -> Iterator[Item]:
    return read(source, request, "\t")


def _header(source: Source, separator: str, spaced: bool, options: ReadOptions) -> Header | None:
    rows = list(rows_of((line[:100_000] for line in source.head), source.name, separator, spaced))
    if (position := find_header(cells_of(rows), options)) is None:
        return None
    place, cells = rows[position]  # type: ignore[misc]
    names = names_in(cells)
    if results.KIND in names:
        return None
    text = next(iter(columns.text_columns(names, options.text_column)), 1)
    return Header(
        place.line or 0, len(names), text, columns.id_columns(names, options.id_column) == [0]
    )


def _dialect(source: Source, options: ReadOptions, likely: str) -> tuple[str, bool]:
    """The separator that gives the widest header, and whether a space follows each."""
    start = [line[:100_000] for line in source.head]

    def fit(separator: str) -> tuple[bool, int, bool]:
        rows = cells_of(list(rows_of(start, source.name, separator, False)))
        position = find_header(rows, options)
        header = rows[position or 0] if rows else ()
        spaced = len(header) > 1 and not header[0].startswith(" ")
        return (
            position is not None,
            filled(header),
            spaced and all(c[:1] == " " for c in header[1:]),
        )

    fits = {separator: fit(separator) for separator in likely + _SEPARATORS}
    best = max(fits, key=lambda separator: fits[separator][:2])
    return best, fits[best][2]


def write(
    records: Iterable[Any],
    stream: IO[bytes],
    separator: str = ",",
    table_of: TableOf = results.table_of,
) -> None:
    with table_of(records, stream) as (types, rows), as_text(stream) as file:
        writer = csv.writer(file, delimiter=separator)
        for row in chain([list(types)], rows):
            writer.writerow(map(_written, row))


def write_tsv(
    records: Iterable[Any], stream: IO[bytes], table_of: TableOf = results.table_of
) -> None:
    """The shared task's lines for records that have nothing more to them, else a table."""
    records = iter(records)
    first = next(records, None)
    records = chain([first] if first else [], records)
    bare = (
        table_of is results.table_of
        and first
        and first.id is None
        and first.layers.keys() <= {SPANS}
    )
    if first and bare and first.excerpt and not first.extra and _only_negated(first):
        marked.write(records, stream)
    else:
        write(records, stream, "\t", table_of)


def _only_negated(record: Record) -> bool:
    return all(span.attributes.keys() <= NEGATION.keys() for span in record.spans or ())


def _written(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return results.defuse(value)
    return value if isinstance(value, int | float | None) else plain_value(value)
