"""CSV and TSV tables."""

from __future__ import annotations

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, Any

from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.formats.annotated import marked
from sfda_spacy.formats.files.limits import MAX_TEXT
from sfda_spacy.formats.files.sources import Source
from sfda_spacy.formats.files.targets import as_text
from sfda_spacy.formats.layers import NEGATION, SPANS
from sfda_spacy.formats.options import Item, ReadOptions, Request

from . import results
from .headers import filled, find_header
from .rows import Row, cells_of
from .rows import read as read_table

_LONGEST_ROW = 2 * MAX_TEXT
_SEPARATORS = ",\t;|"
_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


def read(source: Source, request: Request, likely: str = ",") -> Iterator[Item]:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_ROW))
    lines = source.lines()
    if source.head and (hint := _HINT.fullmatch(source.head[0])) and hint[1] in _SEPARATORS:
        likely, lines = hint[1], chain(["\n"], islice(lines, 1, None))
    separator, spaced = _dialect(source, request.options, likely)
    rows = rows_of(lines, source.name, separator, spaced)
    yield from read_table(rows, source.name, request, delimited=True)


def read_tsv(source: Source, request: Request) -> Iterator[Item]:
    return read(source, request, "\t")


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


def rows_of(lines: Iterable[str], name: str, separator: str, spaced: bool) -> Iterator[Row]:
    """Rows that are not empty, each with the line that it starts on."""
    numbered = enumerate(lines, 1)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []
    size = 0

    def feed() -> Iterator[str]:
        nonlocal size
        while entry := again.popleft() if again else next(numbered, None):
            taken.append(entry)
            size += len(entry[1]) + 8
            if size > _LONGEST_ROW:
                raise SfdaError(
                    f"{Place(name, taken[0][0])}: the row is longer than the limit of "
                    f"{_LONGEST_ROW:,} characters. Look for a quote that is not closed."
                )
            yield entry[1]

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, skipinitialspace=spaced, strict=True
            ):
                # In a table of one column, an empty note is written as two quotes.
                if any(cell.strip() for cell in cells) or taken[0][1].strip() == '""':
                    yield Place(name, taken[0][0]), cells
                taken.clear()
                size = 0
            return
        except csv.Error:
            # An open quote swallows the rows after it, so they are read again.
            (number, line), *rest = taken
            again.extendleft(reversed(rest))
            taken.clear()
            size = 0
        place = Place(name, number)
        if separator == "\t" and line.count('"') % 2 == 0:
            # Databases export tabs with no quoting, and a note may begin with a quotation.
            yield place, line.rstrip("\r\n").split("\t")
        else:
            yield RecordError(
                place, "a quote is not closed, or a quote inside quoted text is not doubled."
            )


def write(records: Iterable[Record], stream: IO[bytes], separator: str = ",") -> None:
    with results.table_of(records, stream) as (types, rows), as_text(stream) as file:
        writer = csv.writer(file, delimiter=separator)
        for row in chain([list(types)], rows):
            writer.writerow(map(_written, row))


def write_tsv(records: Iterable[Record], stream: IO[bytes]) -> None:
    """The shared task's lines for records that have nothing more to them, else a table."""
    records = iter(records)
    first = next(records, None)
    records = chain([first] if first else [], records)
    bare = first and first.id is None and first.layers.keys() <= {SPANS}
    if first and bare and first.excerpt and not first.extra and _only_negated(first):
        marked.write(records, stream)
    else:
        write(records, stream, "\t")


def _only_negated(record: Record) -> bool:
    return all(span.attributes.keys() <= NEGATION.keys() for span in record.spans or ())


def _written(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    return results.defuse(value) if isinstance(value, str) else value
