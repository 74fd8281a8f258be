"""What all formats share about events and their order."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from sfda_spacy.core.errors import Place, RecordError
from sfda_spacy.core.records import ORDER_LABELS, Annotation, Record, Relation
from sfda_spacy.formats.layers import RELATIONS, SPANS, declared, layer_named
from sfda_spacy.formats.options import Request

from . import columns
from .checks import score

EVENT = "EVENT"
_SPELLINGS = {
    "before": ("before", "b", "ibefore"),
    "after": ("after", "a", "iafter"),
    "includes": ("includes", "i", "duringinv", "begunby", "endedby"),
    "is_included": ("isincluded", "ii", "during", "begins", "ends"),
    "simultaneous": ("simultaneous", "s", "identity"),
}
_LABELS = {spelling: label for label, spellings in _SPELLINGS.items() for spelling in spellings}
_NO_ORDER = ("vague", "v", "none", "unknown", "overlap")


def known_order(written: str) -> str | None:
    """One of the five labels, for its own name, its TimeBank-Dense code or a TimeML relType."""
    return _LABELS.get(columns.key(written))


def order_label(written: Any, place: Place) -> str | None:
    """The label, "" where none is written, and None for a link that gives no order."""
    if written is None or not str(written).strip():
        return ""
    if (label := known_order(str(written))) or columns.key(str(written)) in _NO_ORDER:
        return label
    raise RecordError(
        place, f"the label of a link is none of these: {', '.join(ORDER_LABELS)}, vague."
    )


def relations_from(
    items: Iterable[dict[str, Any]], place: Place, labels: bool, layer: str = RELATIONS
) -> tuple[Relation, ...]:
    """Relations from objects with "head" and "tail". Without `labels`, only the pairs are read."""
    found = []
    for number, item in enumerate(items, 1):
        head, tail = item.get("head"), item.get("tail")
        if type(head) is not int or type(tail) is not int:
            raise RecordError(
                place, f'relation {number} lacks "head" or "tail": the positions of two events.'
            )
        label = str(item.get("label") or "")
        if not labels:
            found.append(Relation(head, tail))
        elif (name := order_label(label, place) if layer == RELATIONS else label) is not None:
            basis = str(item["basis"]) if item.get("basis") else None
            found.append(Relation(head, tail, name, score(item.get("score")), basis))
    return tuple(found)


def relation_fields(relation: Relation) -> dict[str, Any]:
    fields = {name: getattr(relation, name) for name in ("head", "tail", "label", "score", "basis")}
    return {name: value for name, value in fields.items() if value not in (None, "")}


def as_events(spans: Iterable[Annotation]) -> tuple[Annotation, ...]:
    """Spans of any type as triggers. The same words can be marked once for each type."""
    return tuple({(item.start, item.end): replace(item, label=EVENT) for item in spans}.values())


def as_requested(record: Record, request: Request) -> Record:
    """The record without what the task is to find, and with linked spans in text order."""
    name = request.target
    if request.finds and not request.labels:
        gone = (name, *(other for other, layer in declared().items() if layer.links == name))
        return replace(record, layers={k: v for k, v in record.layers.items() if k not in gone})
    if name != SPANS and name not in record.layers and _spans_stand_for(record, request):
        record = record.with_layer(name, record.spans).with_layer(SPANS, None)
    for layer in declared().values() if record.layers.keys() - {SPANS} else ():
        if layer.links and record.layers.get(layer.links):
            record = _sorted(record, layer.links, layer.name)
    return record


def _spans_stand_for(record: Record, request: Request) -> bool:
    """Whether gold that was given as "spans" is the task's own layer."""
    if not record.spans:
        return record.spans is not None and request.finds
    if only := layer_named(request.target).label.upper():
        return all(span.label.upper() == only for span in record.spans)
    return request.finds and all(span.label and not span.attributes for span in record.spans)


def _sorted(record: Record, name: str, links: str) -> Record:
    items, label = record.layers[name], layer_named(name).label
    order = sorted(range(len(items)), key=lambda index: (items[index].start, items[index].end))
    moved = {old: new for new, old in enumerate(order)}
    if relations := record.layers.get(links):
        relations = tuple(replace(r, head=moved[r.head], tail=moved[r.tail]) for r in relations)
    spans = (items[i] if items[i].label else replace(items[i], label=label) for i in order)
    return record.with_layer(name, spans).with_layer(links, relations)
