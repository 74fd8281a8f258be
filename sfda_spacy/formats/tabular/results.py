"""The table that we write, with a row for each span or relation, and reading it back."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from datetime import date, datetime, time
from decimal import Decimal
from typing import IO, Any

from sfda_spacy.core.errors import Place, RecordError
from sfda_spacy.core.records import Annotation, Layer, Record, Relation
from sfda_spacy.core.text import enclosing, sentences
from sfda_spacy.formats.fields import columns
from sfda_spacy.formats.fields.checks import attempt, check_mention, offset, pieces, score
from sfda_spacy.formats.fields.dates import with_date
from sfda_spacy.formats.fields.labels import LabelColumn, relations_from
from sfda_spacy.formats.files.targets import Spool, plain_value
from sfda_spacy.formats.layers import (
    EVENTS,
    NEGATION,
    SPANS,
    declared,
    has_own_text,
    holds_links,
    layer_named,
    layers_of,
)
from sfda_spacy.formats.notes.saved import as_saved
from sfda_spacy.formats.options import Item, Request

from .headers import Cells, as_string, names_in

NUMBER, KIND = "sfda_record", "sfda_kind"
SENTENCE = "sentence"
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

_CELL_TYPES = (str, int, float, bool, type(None), datetime, date, time, Decimal)

# A value of each type that each column holds, and the rows.
Table = tuple[dict[str, dict[type, Any]], Iterator[list[Any]]]
TableOf = Callable[[Iterable[Any], IO[bytes]], AbstractContextManager[Table]]


def defuse(cell: str) -> str:
    """Keep a spreadsheet from running a cell of a CSV file as a formula."""
    return "'" + cell if FORMULA.match(cell) else cell


@contextmanager
def _spooled(
    rows: Iterable[Mapping[str, Any]],
    stream: IO[bytes] | None,
    header_of: Callable[[list[str]], dict[str, str]],
) -> Iterator[Table]:
    """The last row can still add a column, so rows wait in a nameless file beside the output."""
    types: dict[str, dict[type, Any]] = {}
    with Spool(stream) as spool:
        for row in rows:
            if not types.keys() >= row.keys():
                types |= {column: {} for column in row if column not in types}
            for column, value in row.items():
                if value is not None:
                    types[column][type(value)] = value
            spool.add(row)
        header = header_of(list(types))
        yield (
            {name: types.get(key, {}) for key, name in header.items()},
            ([row.get(key) for key in header] for row in spool),
        )


def table_of(
    records: Iterable[Record], stream: IO[bytes] | None, compact: bool = False
) -> AbstractContextManager[Table]:
    """A `compact` table has each span's sentence in place of the note."""
    rows = (
        row for number, record in enumerate(records, 1) for row in _rows(record, number, compact)
    )
    return _spooled(rows, stream, lambda keys: _header(keys, compact))


def table_of_rows(
    rows: Iterable[Mapping[str, Any]], stream: IO[bytes], names: Sequence[str] = ()
) -> AbstractContextManager[Table]:
    cells = (
        {name: value if value is None else _cell(value) for name, value in row.items()}
        for row in rows
    )
    return _spooled(cells, stream, lambda keys: {key: key for key in (*names, *keys)})


def table_rows(records: Iterable[Record], compact: bool = False) -> Iterator[dict[str, Any]]:
    """The rows that a table file would hold, each with every column."""
    with table_of(records, None, compact) as (types, rows):
        yield from (dict(zip(types, row, strict=True)) for row in rows)


def _header(keys: list[str], compact: bool) -> dict[str, str]:
    attributes = [key for key in keys if key.startswith(_ATTRIBUTE)]
    of_spans = [key for key in keys if key == "fragments" or key.startswith(SPAN_PREFIX)]
    of_notes = [key for key in keys if key not in (*OURS, *of_spans, *attributes)]
    of_links = [key for key in OF_RELATIONS if key in keys]
    order = [*BEFORE, *of_notes, *AFTER, *attributes, *of_spans, *of_links, NUMBER, KIND]
    if compact and _ATTRIBUTE + SENTENCE in keys:
        order.remove("text")
    elif keys and "text" not in keys:
        order = [key for key in order if key in (*keys, KIND)]
    return {
        key: columns.free_name(key, keys) if _ATTRIBUTE + key in keys else key.lstrip(_ATTRIBUTE)
        for key in order
    }


def kind_of(layer: str, empty: bool) -> str:
    if empty:
        return "no mentions" if layer == SPANS else f"no {layer}"
    return layer_named(layer).noun


def _rows(plain: Record, number: int, compact: bool) -> Iterator[dict[str, Any]]:
    record, stretches = as_saved(plain), sentences(plain.text, plain.sentences) if compact else []
    note: dict[str, Any] = {"id": record.id, NUMBER: number}
    if has_own_text(record):
        note |= {_ATTRIBUTE + SENTENCE: None} if compact else {"text": record.text}
    for name, value in with_date(record).items():
        repeats = compact and (name == _ONCE or (value == record.text and len(value) > 100))
        if not repeats and (name != "id" or as_string(value) != as_string(record.id)):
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
            yield note | kind | ({_ATTRIBUTE + SENTENCE: None} if compact else {})
        for item, at in zip(items, plain.layers[name], strict=True):
            if compact:
                note[_ATTRIBUTE + SENTENCE] = plain.text[
                    slice(*enclosing(stretches, at.start, at.end))
                ]
            yield note | kind | _span_cells(item, layer_named(name), record.text)
            note.pop(_ONCE, None)
            # A book with thousands of mentions would otherwise fill the disk.
            if len(record.text) > LONGEST_CELL and not compact:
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
    if type(value) in _CELL_TYPES:
        return value
    value = json.loads(json.dumps(value, default=plain_value))
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


def undefused(cell: Any) -> Any:
    is_defused = isinstance(cell, str) and cell.startswith("'") and FORMULA.match(cell)
    return cell[1:] if is_defused else cell


def is_ours(names: list[str]) -> bool:
    return all(columns.named(names, name) for name in (NUMBER, KIND))


def read_back(
    rows: Iterable[tuple[Place, Cells] | RecordError],
    names: list[str],
    request: Request,
    labels: LabelColumn,
    defused: bool,
) -> Iterator[Item]:
    names = [undefused(name) if defused else name for name in names]
    for name in (*BEFORE, *AFTER, *OF_RELATIONS, NUMBER, KIND):
        for index in columns.named(names, name)[:1]:
            names[index] = name
    # A column of the user's can be named like an attribute, but then it stands further left.
    after = names.index("cue") if "cue" in names else len(names)
    known = {key for layer in declared().values() if layer.group for key in layer.attributes}
    names[after + 1 : names.index(NUMBER)] = [
        SPAN_PREFIX + name if name in known and name not in OURS else name
        for name in names[after + 1 : names.index(NUMBER)]
    ]
    group: list[tuple[Place, dict[str, Any]]] = []
    for row in rows:
        if isinstance(row, RecordError):
            yield row
            continue
        cells = dict(zip(names, map(undefused, row[1]) if defused else row[1], strict=False))
        if group and _continues(group[0][1], cells):
            cells["text"] = None
        elif group:
            yield attempt(_record, group, request, labels)
            group = []
        group.append((row[0], cells))
    if group:
        yield attempt(_record, group, request, labels)


def _continues(first: dict[str, Any], cells: dict[str, Any]) -> bool:
    same_note = all(first.get(name) == cells.get(name) for name in (NUMBER, "id"))
    return (
        same_note and bool(cells.get(NUMBER)) and cells.get("text") in (first.get("text"), None, "")
    )


def _record(
    group: list[tuple[Place, dict[str, Any]]], request: Request, labels: LabelColumn
) -> Record:
    first_place, first = group[0]
    text = as_string(first.get("text"))
    layers: dict[str, list[Any]] = {}
    for place, cells in group:
        kind = as_string(cells.get(KIND))
        has_span = bool(as_string(cells.get("start")) + as_string(cells.get("end")))
        if kind or has_span:
            name = _layer_of(kind)
            items = layers.setdefault(name, [])
            if has_span:
                items.append(_annotation(cells, text, name, place, request, labels))
            elif layer_named(name).links and not kind.startswith("no "):
                items += _relation(cells, name, place, request.labels or not request.links)
    found = {name: tuple(items) for name, items in layers.items() if request.keeps(name)}
    ours = (*OURS, "", request.options.label_column)
    extra = {
        name.removeprefix(columns.INPUT_PREFIX) if RESERVED.match(name) else name: value
        for name, value in first.items()
        if (name not in ours and not name.startswith(SPAN_PREFIX))
        or (name in ("label", "score") and not layers and as_string(value))
    }
    id = as_string(first.get(request.options.id_column or "id")) or None
    excerpt = first.get(KIND) == "excerpt"
    return Record(text, id, extra=extra, excerpt=excerpt, place=first_place, layers=found)


def _layer_of(kind: str) -> str:
    for name in declared():
        if kind.casefold() in (kind_of(name, False).casefold(), kind_of(name, True).casefold()):
            return name
    return SPANS if kind in ("", "excerpt") else kind.removeprefix("no ")


def _relation(
    cells: dict[str, Any], layer: str, place: Place, labels: bool
) -> tuple[Relation, ...]:
    head, tail = (offset(cells.get(name), name, place) for name in OF_RELATIONS[:2])
    fields = {"head": head, "tail": tail, "basis": cells.get("relation_basis")}
    return relations_from([cells | fields], place, labels, layer)


def _annotation(
    cells: dict[str, Any],
    text: str,
    layer: str,
    place: Place,
    request: Request,
    labels: LabelColumn,
) -> Annotation:
    start, end = (offset(cells.get(name), name, place) for name in ("start", "end"))
    written = as_string(cells.get("fragments"))
    extra = {
        name.removeprefix(SPAN_PREFIX): value
        for name, value in cells.items()
        if name.startswith(SPAN_PREFIX) and value not in (None, "")
    }
    types = {k: kind for k, kind in layer_named(layer).attributes.items() if k not in NEGATION}
    attributes = labels.take(extra, types, place)
    fragments = pieces(written, place) if written else ()
    item = Annotation(start, end, as_string(cells.get("label")), fragments=fragments, extra=extra)
    check_mention(as_string(cells.get("mention")), item, text, place)
    # Whether an event is negated is no label of the tasks that read events.
    if layer != EVENTS and not request.reads_answers(layer):
        return item
    negated = labels.read(cells.get(request.options.label_column or "negated"), place)
    item = replace(item, score=score(cells.get("score")), attributes=attributes)
    return item.with_attributes(negated=negated, cue=as_string(cells.get("cue")) or None)
