"""What all formats share about events and their order."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from sfda_spacy.core.errors import Place, RecordError
from sfda_spacy.core.records import ORDER_LABELS, Annotation, Record, Relation

from . import columns
from .checks import score
from .options import Request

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
    items: Iterable[dict[str, Any]], place: Place, labels: bool
) -> tuple[Relation, ...]:
    """Relations from objects with "head" and "tail". Without `labels`, only the pairs are read."""
    found = []
    for number, item in enumerate(items, 1):
        head, tail = item.get("head"), item.get("tail")
        if type(head) is not int or type(tail) is not int:
            raise RecordError(
                place, f'relation {number} lacks "head" or "tail": the positions of two events.'
            )
        if not labels:
            found.append(Relation(head, tail))
        elif (label := order_label(item.get("label"), place)) is not None:
            basis = str(item["basis"]) if item.get("basis") else None
            found.append(Relation(head, tail, label, score(item.get("score")), basis))
    return tuple(found)


def relation_fields(relation: Relation) -> dict[str, Any]:
    fields = {name: getattr(relation, name) for name in ("head", "tail", "label", "score", "basis")}
    return {name: value for name, value in fields.items() if value not in (None, "")}


def as_events(spans: Iterable[Annotation]) -> tuple[Annotation, ...]:
    """Spans of any type as triggers. The same words can be marked once for each type."""
    return tuple({(item.start, item.end): replace(item, label=EVENT) for item in spans}.values())


def _spans_are_events(record: Record, request: Request) -> bool:
    if not record.spans:
        return record.spans is not None and request.task == "events"
    return all(span.label.upper() == EVENT for span in record.spans)


def as_requested(record: Record, request: Request) -> Record:
    """The record with its events in text order, and without those that the task is to find."""
    if request.task == "events" and not request.labels:
        return replace(record, events=None, relations=None)
    if request.events and record.events is None and _spans_are_events(record, request):
        record = replace(record, spans=None, events=record.spans)
    if not record.events:
        return record
    events = record.events
    order = sorted(range(len(events)), key=lambda index: (events[index].start, events[index].end))
    moved = {old: new for new, old in enumerate(order)}
    relations = record.relations and tuple(
        replace(item, head=moved[item.head], tail=moved[item.tail]) for item in record.relations
    )
    events = tuple(events[i] if events[i].label else replace(events[i], label=EVENT) for i in order)
    return replace(record, events=events, relations=relations)
