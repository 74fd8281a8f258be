"""A table that we wrote, read back as the records that it was."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from sfda_spacy.core.errors import Place, RecordError
from sfda_spacy.core.records import Annotation, Record, Relation
from sfda_spacy.formats.fields import columns
from sfda_spacy.formats.fields.checks import attempt, check_mention, offset, pieces, score
from sfda_spacy.formats.fields.labels import LabelColumn
from sfda_spacy.formats.fields.relations import relations_from
from sfda_spacy.formats.layers import EVENTS, NEGATION, SPANS, declared, layer_named
from sfda_spacy.formats.options import Item, Request

from .headers import Cells, as_string
from .results import (
    AFTER,
    BEFORE,
    FORMULA,
    KIND,
    NUMBER,
    OF_RELATIONS,
    OURS,
    RESERVED,
    SPAN_PREFIX,
    kind_of,
)


def _restore(cell: Any) -> Any:
    is_defused = isinstance(cell, str) and cell.startswith("'") and FORMULA.match(cell)
    return cell[1:] if is_defused else cell


def is_ours(names: list[str]) -> bool:
    return all(columns.named(names, name) for name in (NUMBER, KIND))


def read(
    rows: Iterable[tuple[Place, Cells] | RecordError],
    names: list[str],
    request: Request,
    labels: LabelColumn,
    defused: bool,
) -> Iterator[Item]:
    names = [_restore(name) if defused else name for name in names]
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
        cells = dict(zip(names, map(_restore, row[1]) if defused else row[1], strict=False))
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
