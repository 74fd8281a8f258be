"""The rows of a sheet, in whichever format it was saved last."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.formats.files.sources import BOM, Source, open_source
from sfda_spacy.formats.tabular import delimited, excel
from sfda_spacy.formats.tabular.rows import Row as Cells

from .keys import GUIDE_PAGE, ITEM, ITEMS_PAGE, KEY

_HEADER = re.compile(rf'(?:^|[,;\t])"?(?:{ITEM}|{KEY})"?(?:[,;\t]|$)', re.IGNORECASE)
_JSON_KEY = re.compile(rf'(?<!\\)"(?:{ITEM}|{KEY})"\s*:')
_ROWS_ABOVE_HEADER = 10


class Row(NamedTuple):
    place: Place
    fields: dict[str, Any]
    is_json: bool


def sheet_rows(path: Path) -> list[Row | RecordError] | None:
    """None if the file is not a sheet."""
    if not path.is_file():
        return None
    with open_source(path, None) as source:
        if source.start.startswith(b"PK\x03\x04"):
            with source.seekable() as file:
                pages = excel.open_book(file, source.name).worksheets
                tables = [_table(excel.rows_of(page, source.name)) for page in pages]
            found = [table for table in tables if table is not None]
            if not found and {ITEMS_PAGE, GUIDE_PAGE} <= {page.title for page in pages}:
                raise _missing(KEY, Place(f"{source.name}, row 1"))
            return [row for table in found for row in table] if found else None
        if source.start.startswith((b"PAR1", b"x\x9c")):
            return None
        if any(_JSON_KEY.search(line) for line in source.head):
            return list(_objects(source))
        for line in source.head[:_ROWS_ABOVE_HEADER]:
            if _HEADER.search(line.strip()):
                separator = max(",;\t", key=line.count)
                return _table(delimited.rows_of(source.lines(), source.name, separator, False))
    return None


def _objects(source: Source) -> Iterator[Row | RecordError]:
    for place, line in source.numbered():
        try:
            fields = json.loads(line.lstrip(BOM), strict=False)
        except (ValueError, RecursionError):
            fields = None
        if isinstance(fields, dict):
            yield Row(place, fields, True)
        else:
            yield RecordError(place, "not a JSON object. Check its quotes, commas and brackets.")


def _table(rows: Iterable[Cells]) -> list[Row | RecordError] | None:
    names: list[str] = []
    found: list[Row | RecordError] = []
    for count, row in enumerate(rows):
        if isinstance(row, RecordError):
            found.append(row)
            continue
        place, cells = Place(f"{row[0].file}, row {row[0].line}"), row[1]
        words = [str(cell).strip().lower() for cell in cells]
        if ITEM in words or KEY in words:
            names = _checked(words, place)
        elif names:
            padded = [*cells, *[None] * len(names)]
            found.append(Row(place, dict(zip(names, padded, strict=False)), False))
        elif count >= _ROWS_ABOVE_HEADER:
            break
    return found if names else None


def _checked(names: list[str], place: Place) -> list[str]:
    for name in ("text", "label", KEY):
        if name not in names:
            raise _missing(name, place)
        if names.count(name) > 1:
            raise SfdaError(f'{place}: two columns are named "{name}". Rename one.')
    return names


def _missing(column: str, place: Place) -> SfdaError:
    return SfdaError(
        f'{place}: the column "{column}" is missing. Put it back, or copy it from a new sheet: '
        "the same `sfda query` command writes the same rows."
    )
