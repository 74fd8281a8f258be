"""The items that an audit draws from, and what sorts them into strata."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from sfda_spacy.core.records import Annotation, Instance, Record

_MANY_ENTITIES = 4


def field_of(task: str) -> str:
    """Where a record, and a line of JSONL, keep the spans that a task tags."""
    return "events" if task == "events" else "times"


def tagged(task: str, record: Record) -> tuple[Annotation, ...]:
    return getattr(record, field_of(task)) or ()


def with_tagged(task: str, record: Record, items: Iterable[Annotation]) -> Record:
    changes: dict[str, Any] = {field_of(task): tuple(items)}
    return replace(record, **changes)


def items_of(
    task: str, instances: Sequence[Sequence[Instance]], records: Sequence[Record]
) -> list[Record]:
    """A record for each instance of each record, with the answers that fall into it."""
    items = []
    for some, record in zip(instances, records, strict=True):
        found = sorted(tagged(task, record), key=lambda item: item.start)
        starts = [item.start for item in found]
        for number, instance in enumerate(some):
            text, offset = instance.context, instance.offset
            if task == "negation":
                span = _moved((record.spans or ())[number], instance)
                items.append(Record(text, record.id, (span,), excerpt=True))
            else:
                first, stop = (bisect_left(starts, at) for at in (offset, offset + len(text)))
                inside = (_moved(item, instance) for item in found[first:stop])
                items.append(with_tagged(task, Record(text, record.id), inside))
    return items


def decisions_of(
    task: str, systems: Sequence[Sequence[Record]]
) -> tuple[list[Hashable], list[float]]:
    """For each item, what the systems decided, and how sure the first one was."""
    described = [
        _negation(items) if task == "negation" else _tagging(task, items)
        for items in zip(*systems, strict=True)
    ]
    return [decision for decision, _ in described], [sureness for _, sureness in described]


def _negation(items: Sequence[Record]) -> tuple[Hashable, float]:
    spans = [span for item in items for span in item.spans or ()]
    score = spans[0].score or 0.0
    return tuple(span.negated for span in spans), score if spans[0].negated else 1 - score


def _tagging(task: str, items: Sequence[Record]) -> tuple[Hashable, float]:
    found = tagged(task, items[0])
    answers = {frozenset((e.start, e.end, e.label) for e in tagged(task, i)) for i in items}
    decision = (bool(found) + (len(found) >= _MANY_ENTITIES), len(answers) > 1)
    if found:
        return decision, min(entity.score or 0.0 for entity in found)
    # With no entity there is no score, but misses hide in long passages, and times in numbers.
    text = items[0].text
    return decision, -len(text) * (2 if task == "time" and re.search(r"\d", text) else 1)


def _moved(item: Annotation, instance: Instance) -> Annotation:
    start, end = item.start - instance.offset, item.end - instance.offset
    return replace(item, start=start, end=min(end, len(instance.context)), fragments=())
