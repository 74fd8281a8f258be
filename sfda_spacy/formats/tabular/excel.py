"""Excel workbooks."""

from __future__ import annotations

import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from itertools import chain, islice, zip_longest
from typing import IO, Any

from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import Place, SfdaError
from sfda_spacy.formats.files.archives import open_zip
from sfda_spacy.formats.files.sources import Source
from sfda_spacy.formats.files.targets import plain_value
from sfda_spacy.formats.options import Request
from sfda_spacy.formats.versions import Entry

from . import results
from .headers import filled, find_header, no_text_column
from .results import LONGEST_CELL, TableOf
from .rows import TableRow, cells_of, head_of
from .rows import read as read_table

MAX_ROWS = 1_048_576
# Opens each further piece of a text that is too long for one cell, in the rows below its own.
CONTINUED = "[sfda: continued] "
# Excel stores control characters as "_x000D_", and openpyxl passes that on as it is.
_ESCAPED = re.compile("_x(00[01][0-9A-F]|005F|FFF[EF])_", re.IGNORECASE)
_TO_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-F]{4})", re.IGNORECASE)
_ZERO_PADDED = re.compile("00+")


def read(source: Source, request: Request) -> Iterator[Entry]:
    """Every visible sheet that has a text column."""
    with source.seekable() as file:
        others, found = [], False
        for name, rows in sheets_in(file, source.name):
            head = head_of(rows)
            if find_header(cells_of(head), request.options) is not None:
                found = True
                yield from read_table(chain(head, rows), name, request, delimited=False)
            elif head:
                others.append((cells_of(head), name))
    if others and not found:
        raise no_text_column(*others[0], request.options)
    for _, name in others:
        warn(f"{name}: left out, as it has no text column.")


def _damaged(name: str) -> SfdaError:
    return SfdaError(f"{name}: not an Excel workbook, or a damaged one. Save it again as .xlsx.")


def sheets_in(file: IO[bytes], name: str) -> Iterator[tuple[str, Iterator[TableRow]]]:
    """The rows of each visible sheet, with its name for messages."""
    sheets = [sheet for sheet in open_book(file, name).worksheets if sheet.sheet_state == "visible"]
    for number, sheet in enumerate(sheets, 1):
        sheet_name = f"{name}, sheet {number}" if len(sheets) > 1 else name
        yield sheet_name, rows_of(sheet, sheet_name)


def open_book(file: IO[bytes], name: str) -> Any:
    from openpyxl import load_workbook

    if zipfile.is_zipfile(file):
        open_zip(file, name)
    try:
        # Its warnings are about styles, and some quote cells.
        with warnings.catch_warnings(action="ignore"):
            return load_workbook(file, read_only=True, data_only=True, keep_links=False)
    except Exception:  # openpyxl lets through whatever its parsers raise.
        raise _damaged(name) from None


def rows_of(sheet: Any, name: str) -> Iterator[TableRow]:
    held: tuple[Place, list[Any]] | None = None
    for place, cells in _rows(sheet, name):
        if held and all(cell is None or str(cell).startswith(CONTINUED) for cell in cells):
            more = zip_longest(held[1], cells)
            held = held[0], [a if b is None else f"{a}{b.removeprefix(CONTINUED)}" for a, b in more]
        else:
            yield from [held] if held else []
            held = place, cells
    yield from [held] if held else []


def _rows(sheet: Any, name: str) -> Iterator[tuple[Place, list[Any]]]:
    # Some programs state a wrong size, and openpyxl would stop there.
    sheet.reset_dimensions()
    rows = iter(sheet.rows)
    for number in range(1, MAX_ROWS + 1):
        try:
            with warnings.catch_warnings(action="ignore"):
                cells = [_value(cell) for cell in next(rows)]
        except StopIteration:
            return
        except Exception:
            raise _damaged(name) from None
        if filled(cells):
            yield Place(name, number), cells


def _value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, str):
        return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), value)
    if type(value) is int and _ZERO_PADDED.fullmatch(cell.number_format):
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return value if isinstance(value, int | float | None) else plain_value(value)


def _pieces(value: Any) -> list[Any]:
    if isinstance(value, datetime | time) and value.tzinfo:
        value = value.isoformat()
    # Excel keeps fifteen digits of a number.
    if not isinstance(value, str) and not (type(value) is int and abs(value) >= 10**15):
        return [value]
    text, pieces = str(value), list[str]()
    while text or not pieces:
        opening, size = CONTINUED if pieces else "", LONGEST_CELL
        while (over := _units(written := _escaped(opening + text[:size])) - LONGEST_CELL) > 0:
            size = min(size, len(text)) - max(1, min(over, size // 4))
        pieces.append(written)
        text = text[size:]
    return pieces


def _escaped(text: str) -> str:
    return _TO_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def _units(text: str) -> int:
    """Excel counts an emoji as two characters."""
    return len(text.encode("utf-16-le")) // 2


def write(records: Iterable[Any], stream: IO[bytes], table_of: TableOf = results.table_of) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, value)
        text.data_type = "s"
        return text

    with table_of(records, stream) as (types, cells):
        book = Workbook(write_only=True)
        sheet = book.create_sheet("sfda")
        rows = (
            row for one in chain([list(types)], cells) for row in zip_longest(*map(_pieces, one))
        )
        try:
            for row in islice(rows, MAX_ROWS):
                sheet.append([cell(value) for value in row])
            if next(rows, None):
                raise SfdaError(f"A sheet holds {MAX_ROWS:,} rows. Write .csv, .jsonl or .parquet.")
        finally:
            # Only saving removes the file that openpyxl gathers the rows in.
            book.save(stream)
