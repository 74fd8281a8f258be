"""The table that we write: a row for each span or relation."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from sfda_spacy.core.docs import TIME_CUES
from sfda_spacy.core.records import Annotation, Record

from . import columns
from .dates import with_date
from .headers import as_string, names_in
from .targets import plain_value, spool_beside

NUMBER, KIND = "sfda_record", "sfda_kind"
LONGEST_CELL = 32_767
BEFORE = ("id", "text")
AFTER = ("start", "end", "mention", "label", "negated", "score", "cue")
OF_RELATIONS = tuple(
    f"relation_{name}" for name in ("head", "tail", "head_mention", "tail_mention", "basis")
)
OURS = (*BEFORE, *AFTER, "fragments", *OF_RELATIONS, NUMBER, KIND)
SPAN_PREFIX = "span."
RESERVED = re.compile(rf"(?:{columns.INPUT_PREFIX})*(?:(?:{'|'.join(OURS)})\Z|span\.)")
FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+@-])(?![0-9.]*\Z)")

Table = tuple[dict[str, set[type]], Iterator[list[Any]]]


def defuse(cell: str) -> str:
    """Keep a spreadsheet from running a cell of a CSV file as a formula."""
    return "'" + cell if FORMULA.match(cell) else cell


@contextmanager
def table_of(records: Iterable[Record], stream: IO[bytes]) -> Iterator[Table]:
    """The types in each column, and the rows.

    The last record can still add a column, so rows wait in a nameless file beside the output.
    """
    types: dict[str, set[type]] = {}
    with spool_beside(stream) as spool:
        for number, record in enumerate(records, 1):
            for row in _rows(record, number):
                for column, value in row.items():
                    types.setdefault(column, set()).add(type(value))
                spool.write(json.dumps(row).encode() + b"\n")
        of_spans = [name for name in types if name == "fragments" or name.startswith(SPAN_PREFIX)]
        of_notes = [name for name in types if name not in OURS and name not in of_spans]
        of_links = [name for name in OF_RELATIONS if name in types]
        names = [*BEFORE, *of_notes, *AFTER, *of_spans, *of_links, NUMBER, KIND]
        spool.seek(0)
        rows = ([row.get(name) for name in names] for row in map(json.loads, spool))
        yield {name: types.get(name, set()) - {type(None)} for name in names}, rows


def _rows(record: Record, number: int) -> Iterator[dict[str, Any]]:
    note = {"id": record.id, "text": record.text, NUMBER: number}
    for name, value in with_date(record).items():
        if name != "id" or as_string(value) != as_string(record.id):
            # Readers strip a header, which could turn it into one of ours.
            clashes = RESERVED.match(names_in([name])[0])
            note[columns.INPUT_PREFIX + name if clashes else name] = _cell(value)
    if record.spans is None and record.times is None and record.events is None:
        yield note
    mention = "excerpt" if record.excerpt else "mention"
    for kind, none, items in (
        (mention, "no mentions", record.spans),
        ("time", "no times", record.times),
        ("event", "no events", record.events),
    ):
        if items is not None and not items:
            yield note | {KIND: none}
        for item in items or ():
            yield note | {KIND: kind} | _span_cells(item, record.text)
            note.pop(TIME_CUES, None)
            # A book with thousands of mentions would otherwise fill the disk.
            if len(record.text) > LONGEST_CELL:
                note["text"] = None
    # Pairs grow with the square of the events, so their rows repeat nothing of the note.
    bare = {"id": record.id, NUMBER: number}
    if record.events is not None and record.relations == ():
        yield bare | {KIND: "no relations"}
    words = [record.text[item.start : item.end] for item in record.events or ()]
    for link in record.relations or ():
        values = (link.head, link.tail, words[link.head], words[link.tail], link.basis)
        cells = dict(zip(OF_RELATIONS, values, strict=True), label=link.label, score=link.score)
        yield bare | {KIND: "relation"} | {name: _cell(value) for name, value in cells.items()}


def _span_cells(item: Annotation, text: str) -> dict[str, Any]:
    words = text[item.start : item.end]
    values = (item.start, item.end, words, item.label, item.negated, item.score, item.cue)
    cells = dict(zip(AFTER, values, strict=True))
    if item.fragments:
        cells["fragments"] = ";".join(f"{start},{end}" for start, end in item.fragments)
    cells |= {SPAN_PREFIX + name: value for name, value in item.extra.items()}
    return {name: _cell(value) for name, value in cells.items()}


def _cell(value: Any) -> Any:
    if type(value) is int and abs(value) >= 2**53:
        return str(value)
    if type(value) in (str, int, float, bool, type(None)):
        return value
    value = json.loads(json.dumps(value, default=plain_value))
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value
