"""The lines of a delimited file as rows, whether the program that wrote them quoted or not."""

from __future__ import annotations

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.formats.files.limits import MAX_TEXT

from .rows import Row

LONGEST_ROW = 2 * MAX_TEXT
# Databases export these with no quoting, so a quote may be part of a note.
_OFTEN_UNQUOTED = "\t|"
# What sqlcmd, SQL*Plus and psql print below the header and below the last row.
_DECORATION = re.compile(
    r"\s*(?:-{2,}(?:[-+|,;\s]*-)?|\(\d+ rows?(?: affected)?\)|\d+ rows? selected\.|\\\.)\s*"
)
_CUT = (
    "the note {} line {}, across a line break that is not in quotes. Put text that holds line "
    "breaks in double quotes."
)
_BEGUN, _GOES_ON = _CUT.format("begins in the", "above"), _CUT.format("goes on in the", "below")


class Header(NamedTuple):
    line: int
    width: int
    text: int
    has_id_first: bool


def rows_of(
    lines: Iterable[str], name: str, separator: str, spaced: bool, header: Header | None = None
) -> Iterator[Row]:
    """Rows that are not empty, each with the line that it starts on."""
    rows = _split(lines, name, separator, spaced, header.width if header else 0)
    if header is None or header.width < 2 or 0 < header.text < header.width - 1:
        return (row for row, _ in rows)
    return _without_cut_notes(rows, header)


def _split(
    lines: Iterable[str], name: str, separator: str, spaced: bool, width: int
) -> Iterator[tuple[Row, str]]:
    """Each row, with its last line."""
    numbered = enumerate(lines, 1)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []
    size = 0

    def feed() -> Iterator[str]:
        nonlocal size
        while entry := again.popleft() if again else next(numbered, None):
            taken.append(entry)
            size += len(entry[1]) + 8
            if len(taken) == 2 and _are_two_rows(taken[0][1], entry[1], separator, width):
                raise csv.Error
            if size > LONGEST_ROW:
                raise SfdaError(
                    f"{Place(name, taken[0][0])}: the row is longer than the limit of "
                    f"{LONGEST_ROW:,} characters. Look for a quote that is not closed."
                )
            yield entry[1]

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, skipinitialspace=spaced, strict=True
            ):
                line = taken[-1][1]
                decorates = (
                    width > 1
                    and line[0] in "-(0123456789\\"
                    and len(line) < 5000
                    and _DECORATION.fullmatch(line)
                )
                # In a table of one column, an empty note is written as two quotes.
                if (any(cell.strip() for cell in cells) or line.strip() == '""') and not decorates:
                    yield (Place(name, taken[0][0]), cells), line
                taken.clear()
                size = 0
            return
        except csv.Error:
            # An open quote swallows the rows after it, so they are read again.
            (number, line), *rest = taken
            again.extendleft(reversed(rest))
            taken.clear()
            size = 0
        place, cells = Place(name, number), line.rstrip("\r\n").split(separator)
        paired = line.count('"') % 2 == 0
        # A program that quotes ids has also quoted the note, and failed to double a quote in it.
        bare = len(cells) == width and not all(cell.startswith('"') for cell in cells)
        if (paired and separator == "\t") or (
            bare and (separator in _OFTEN_UNQUOTED or (paired and not line.rstrip().endswith('"')))
        ):
            yield (place, cells), ""
        else:
            cause = "a quote is not closed, or a quote inside quoted text is not doubled."
            yield RecordError(place, cause), ""


def _shape(cell: str) -> str:
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "9", cell[:100].rstrip("\r\n")))


def _are_two_rows(first: str, second: str, separator: str, width: int) -> bool:
    """Whether the line after an open quote is a row like the one before, not more of its note."""
    above, below = first.split(separator), second.split(separator)
    if separator not in _OFTEN_UNQUOTED or not len(above) == len(below) == width > 1:
        return False
    pairs = [(one, other) for one, other in zip(above, below, strict=True) if '"' not in one]
    alike = [other for one, other in pairs if _shape(one) == _shape(other)]
    if width == 2:
        # A quoted note may hold a numbered list, or a name and its value.
        return any(re.search(r"\d", cell) and cell.strip() != "1" for cell in alike)
    return len(alike) * 2 >= len(pairs) > 0


def _without_cut_notes(rows: Iterator[tuple[Row, str]], header: Header) -> Iterator[Row]:
    """With the text in an outer column, one part of a note that was cut in two has every cell."""
    held: tuple[Place, list[str]] | None = None
    is_cut = False
    for row, line in rows:
        if isinstance(row, RecordError) or (row[0].line or 0) <= header.line:
            yield from [held, row] if held else [row]
            held = None
            continue
        place, cells = row[0], list(row[1])
        if header.text == 0:
            is_tail = is_cut and len(cells) == header.width and not line.startswith('"')
            yield RecordError(place, _BEGUN) if is_tail else row
            is_cut = len(cells) < header.width
        elif held and _continues(held[1], cells, header):
            yield RecordError(place, _BEGUN)
            yield RecordError(held[0], _GOES_ON)
            held = None
        else:
            yield from [held] if held else []
            is_open = len(cells) == header.width and not line.rstrip().endswith('"')
            held = (place, cells) if is_open else None
            yield from [] if held else [row]
    yield from [held] if held else []


def _continues(above: list[str], cells: list[str], header: Header) -> bool:
    if len(cells) != header.width:
        return len(cells) == 1 or _shape(cells[0]) != _shape(above[0])
    return header.has_id_first and above[0].isdigit() and _shape(cells[0].strip()).startswith("a a")
