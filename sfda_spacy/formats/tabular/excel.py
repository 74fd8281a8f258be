"""Excel workbooks."""

from __future__ import annotations

import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from itertools import chain, islice
from typing import IO, Any

from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import Place, SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.formats.files.limits import MAX_RATIO, MAX_UNPACKED, is_bomb
from sfda_spacy.formats.files.sources import Source
from sfda_spacy.formats.files.targets import plain_value
from sfda_spacy.formats.options import Item, Request

from . import results
from .headers import filled, find_header, no_text_column
from .results import LONGEST_CELL
from .rows import Row, cells_of, head_of
from .rows import read as read_table

MAX_ROWS = 1_048_576
# Excel stores control characters as "_x000D_", and openpyxl passes that on as it is.
_ESCAPED = re.compile("_x(00[01][0-9A-F]|005F|FFF[EF])_", re.IGNORECASE)
_TO_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-F]{4})", re.IGNORECASE)
_ZERO_PADDED = re.compile("00+")


def read(source: Source, request: Request) -> Iterator[Item]:
    """Every visible sheet that has a text column."""
    with source.seekable() as file:
        book = open_book(file, source.name)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        others, found = [], False
        for number, sheet in enumerate(sheets, 1):
            name = f"{source.name}, sheet {number}" if len(sheets) > 1 else source.name
            rows = rows_of(sheet, name)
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
    return SfdaError(
        f"{name}: not an Excel workbook, or a damaged one. Save it again as .xlsx. Unpack a ZIP "
        "archive first, and save a Word document as plain text."
    )


def open_book(file: IO[bytes], name: str) -> Any:
    from openpyxl import load_workbook

    try:
        parts = zipfile.ZipFile(file).infolist()
        size = sum(part.file_size for part in parts)
        if size <= MAX_UNPACKED and not is_bomb(sum(part.compress_size for part in parts), size):
            # Its warnings are about styles, and some quote cells.
            with warnings.catch_warnings(action="ignore"):
                return load_workbook(file, read_only=True, data_only=True, keep_links=False)
    except Exception:  # openpyxl lets through whatever its parsers raise.
        raise _damaged(name) from None
    raise SfdaError(
        f"{name}: unpacks to more than the limit of {MAX_UNPACKED:,} bytes or {MAX_RATIO} times "
        "its size. Save it as CSV."
    )


def rows_of(sheet: Any, name: str) -> Iterator[Row]:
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


def fitting(records: Iterable[Record]) -> Iterator[Record]:
    for record in records:
        if len(record.text) > LONGEST_CELL:
            raise SfdaError(_too_long(record.text, record.place))
        yield record


def _too_long(text: str, place: Place | None = None) -> str:
    return (
        f"{place or 'A record'}: a text of {len(text):,} characters does not fit an Excel cell, "
        f"which holds {LONGEST_CELL:,}. Write .csv, .jsonl or .parquet."
    )


def write(records: Iterable[Record], stream: IO[bytes]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def cell(value: Any) -> Any:
        # Excel keeps fifteen digits of a number.
        if not isinstance(value, str) and not (type(value) is int and abs(value) >= 10**15):
            return value
        written = _TO_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", str(value))
        if len(written) > LONGEST_CELL:
            raise SfdaError(_too_long(str(value)))
        text = WriteOnlyCell(sheet, written)
        text.data_type = "s"
        return text

    with results.table_of(fitting(records), stream) as (types, rows):
        book = Workbook(write_only=True)
        sheet = book.create_sheet("sfda")
        try:
            for row in islice(chain([list(types)], rows), MAX_ROWS):
                sheet.append([cell(value) for value in row])
            if next(rows, None):
                raise SfdaError(f"A sheet holds {MAX_ROWS:,} rows. Write .csv, .jsonl or .parquet.")
        finally:
            # Only saving removes the file that openpyxl gathers the rows in.
            book.save(stream)
