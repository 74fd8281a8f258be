"""Rows that are already in memory: of a data frame, a query or a list."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from sfda_spacy.core.errors import Place, RecordError
from sfda_spacy.formats.fields.checks import attempt
from sfda_spacy.formats.files.sources import HEAD_LINES, encoding_of
from sfda_spacy.formats.layers import SPANS, TIMES
from sfda_spacy.formats.notes.fhir import as_notes
from sfda_spacy.formats.options import Item, Request
from sfda_spacy.formats.records.objects import read_objects

from .rows import read as read_table


def read(rows: Iterable[Any], name: str, request: Request, table: bool) -> Iterator[Item]:
    """Each row of a `table` has the keys of the first. Other rows are read as JSON objects are."""
    placed = ((Place(f"{name}, row {number}"), row) for number, row in enumerate(rows, 1))
    objects = ((place, attempt(_fields, row, place, request)) for place, row in placed)
    head = list(islice(objects, HEAD_LINES if table else 0))
    sound = [row for _, row in head if isinstance(row, dict)]
    nests = any(
        isinstance(row.get(key), list) for row in sound for key in (SPANS, TIMES, request.target)
    )
    if nests or not sound:
        return read_objects(as_notes(chain(head, objects)), request)
    names = list(sound[0])
    cells = (
        row if isinstance(row, RecordError) else (place, [row.get(key) for key in names])
        for place, row in chain(head, objects)
    )
    return read_table(chain([(Place(name), names)], cells), name, request, False, has_header=True)


def _fields(row: Any, place: Place, request: Request) -> dict[str, Any]:
    if isinstance(row, str):
        return {request.options.text_column or "text": row}
    if not isinstance(row, Mapping):
        raise RecordError(
            place, f"is a {type(row).__name__}, not a string or a mapping of columns."
        )
    return {str(key): plain_cell(value) for key, value in row.items()}


def plain_cell(value: Any) -> Any:
    """Python's own value for one of numpy, pandas or a database. Dates and decimals stay."""
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, bytes | bytearray | memoryview):
        return bytes(value).decode(encoding_of(bytes(value), None), "backslashreplace")
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if hasattr(value, "to_pydatetime"):
        return value.to_pydatetime(warn=False)
    value = value.tolist() if hasattr(value, "tolist") else value
    return None if isinstance(value, float) and value != value else value
