"""Pairs of events, told apart by their offsets and always read in the order of the text."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..types import Annotation, Record

_INVERSE = {
    "before": "after",
    "after": "before",
    "includes": "is_included",
    "is_included": "includes",
}


def ordered_pairs(record: Record) -> Iterator[Annotation]:
    """Each labelled relation as a span whose two fragments are its events, in text order."""
    events = record.events or ()
    for relation in record.relations or ():
        if relation.label:
            head, tail = ((events[n].start, events[n].end) for n in (relation.head, relation.tail))
            label = relation.label if head <= tail else _INVERSE.get(relation.label, relation.label)
            first, second = sorted((head, tail))
            pair = Annotation(first[0], max(first[1], second[1]), label, score=relation.score)
            yield replace(pair, fragments=(first, second), extra={"basis": relation.basis})
