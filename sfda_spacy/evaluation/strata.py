"""The items that an audit draws from, and what sorts them into strata."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Hashable, Sequence
from dataclasses import replace

from ..types import Annotation, Instance, Record

_MANY_ENTITIES = 4


def items_of(
    task: str, instances: Sequence[Sequence[Instance]], records: Sequence[Record]
) -> list[Record]:
    """A record for each instance of each record, with the answers that fall into it."""
    items = []
    for some, record in zip(instances, records, strict=True):
        times = sorted(record.times or (), key=lambda item: item.start)
        starts = [item.start for item in times]
        for number, instance in enumerate(some):
            text, offset = instance.context, instance.offset
            if task == "negation":
                span = _moved((record.spans or ())[number], instance)
                items.append(Record(text, record.id, (span,), excerpt=True))
            else:
                first, stop = (bisect_left(starts, at) for at in (offset, offset + len(text)))
                inside = tuple(_moved(item, instance) for item in times[first:stop])
                items.append(Record(text, record.id, times=inside))
    return items


def decisions_of(
    task: str, systems: Sequence[Sequence[Record]]
) -> tuple[list[Hashable], list[float]]:
    """For each item, what the systems decided, and how sure the first one was."""
    describe = _negation if task == "negation" else _time
    described = [describe(items) for items in zip(*systems, strict=True)]
    return [decision for decision, _ in described], [sureness for _, sureness in described]


def _negation(items: Sequence[Record]) -> tuple[Hashable, float]:
    spans = [span for item in items for span in item.spans or ()]
    score = spans[0].score or 0.0
    return tuple(span.negated for span in spans), score if spans[0].negated else 1 - score


def _time(items: Sequence[Record]) -> tuple[Hashable, float]:
    found = items[0].times or ()
    answers = {frozenset((e.start, e.end, e.label) for e in item.times or ()) for item in items}
    decision = (bool(found) + (len(found) >= _MANY_ENTITIES), len(answers) > 1)
    if found:
        return decision, min(entity.score or 0.0 for entity in found)
    # With no entity there is no score, but misses hide in long passages and in numbers.
    return decision, -len(items[0].text) * (2 if re.search(r"\d", items[0].text) else 1)


def _moved(item: Annotation, instance: Instance) -> Annotation:
    start, end = item.start - instance.offset, item.end - instance.offset
    return replace(item, start=start, end=min(end, len(instance.context)), fragments=())
