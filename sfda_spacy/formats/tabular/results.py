"""The table that we write: a row for each span or relation."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from sfda_spacy.core.records import Annotation, Layer, Record, Relation
from sfda_spacy.formats.fields import columns
from sfda_spacy.formats.fields.dates import with_date
from sfda_spacy.formats.files.targets import plain_value, spool_beside
from sfda_spacy.formats.layers import (
    NEGATION,
    SPANS,
    has_own_text,
    holds_links,
    layer_named,
    layers_of,
)

from .headers import as_string, names_in

NUMBER, KIND = "sfda_record", "sfda_kind"
_ONCE = "sfda_time_cues"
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

# Marks an attribute until the header is made, as a column of the user's may have its name.
_ATTRIBUTE = "\0"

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
        attributes = [name for name in types if name.startswith(_ATTRIBUTE)]
        of_spans = [name for name in types if name == "fragments" or name.startswith(SPAN_PREFIX)]
        of_notes = [name for name in types if name not in (*OURS, *of_spans, *attributes)]
        of_links = [name for name in OF_RELATIONS if name in types]
        names = [*BEFORE, *of_notes, *AFTER, *attributes, *of_spans, *of_links, NUMBER, KIND]
        if types and "text" not in types:
            names = [name for name in names if name in (*types, KIND)]
        header = {
            columns.free_name(name, types)
            if _ATTRIBUTE + name in types
            else name.lstrip(_ATTRIBUTE): types.get(name, set()) - {type(None)}
            for name in names
        }
        spool.seek(0)
        yield header, ([row.get(name) for name in names] for row in map(json.loads, spool))


def kind_of(layer: str, empty: bool) -> str:
    if empty:
        return "no mentions" if layer == SPANS else f"no {layer}"
    return layer_named(layer).noun


def _rows(record: Record, number: int) -> Iterator[dict[str, Any]]:
    note: dict[str, Any] = {"id": record.id, NUMBER: number}
    if has_own_text(record):
        note["text"] = record.text
    for name, value in with_date(record).items():
        if name != "id" or as_string(value) != as_string(record.id):
            # Readers strip a header, which could turn it into one of ours.
            clashes = RESERVED.match(names_in([name])[0])
            note[columns.INPUT_PREFIX + name if clashes else name] = _cell(value)
    for name, value in record.attributes.items():
        if name in note:
            note[columns.free_name(name, note)] = note[name]
        note[columns.INPUT_PREFIX + name if record.layers and name in OURS else name] = _cell(value)
    if not record.layers:
        yield note
    for name, items in layers_of(record):
        kind = {
            KIND: "excerpt"
            if record.excerpt and name == SPANS and items
            else kind_of(name, not items)
        }
        if holds_links(name, items):
            # Pairs grow with the square of the spans, so their rows repeat nothing of the note.
            if (ends := record.layers.get(layer_named(name).links or "")) is not None:
                for cells in (
                    (_link_cells(link, ends, record.text) for link in items) if items else [{}]
                ):
                    yield {"id": record.id, NUMBER: number} | kind | cells
            continue
        if not items:
            yield note | kind
        for item in items:
            yield note | kind | _span_cells(item, layer_named(name), record.text)
            note.pop(_ONCE, None)
            # A book with thousands of mentions would otherwise fill the disk.
            if len(record.text) > LONGEST_CELL:
                note["text"] = None


def _link_cells(link: Relation, ends: tuple[Annotation, ...], text: str) -> dict[str, Any]:
    words = (text[ends[index].start : ends[index].end] for index in (link.head, link.tail))
    cells = dict(zip(OF_RELATIONS, (link.head, link.tail, *words, link.basis), strict=True))
    return cells | {"label": link.label, "score": _cell(link.score)}


def _span_cells(item: Annotation, layer: Layer, text: str) -> dict[str, Any]:
    words = text[item.start : item.end]
    values = (item.start, item.end, words, item.label, item.negated, item.score, item.cue)
    cells = dict(zip(AFTER, values, strict=True))
    if item.fragments:
        cells["fragments"] = ";".join(f"{start},{end}" for start, end in item.fragments)
    cells |= {SPAN_PREFIX + name: value for name, value in item.extra.items()}
    for name, value in item.attributes.items():
        if name not in NEGATION:
            is_column = name in layer.attributes and name not in OURS
            cells[(_ATTRIBUTE if is_column else SPAN_PREFIX) + name] = value
    return {name: _cell(value) for name, value in cells.items()}


def _cell(value: Any) -> Any:
    if type(value) is int and abs(value) >= 2**53:
        return str(value)
    if type(value) in (str, int, float, bool, type(None)):
        return value
    value = json.loads(json.dumps(value, default=plain_value))
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value
