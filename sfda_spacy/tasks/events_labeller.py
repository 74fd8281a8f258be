"""One list of events, from the model's tags and what the rules make of each word."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..rules.events import EventLexicon, words_in
from ..types import Annotation, Instance, Record, Scores
from .events_tags import EVENT, event_target, word_probs
from .tagging import passage_instances


@dataclass
class EventsLabeller:
    model: Any
    rules: EventLexicon | None
    labels: Sequence[str]
    trust: dict[str, float] = field(default_factory=dict)
    threshold: float = 0.5

    def label(self, records: Sequence[Record]) -> list[Record]:
        found: list[list[Annotation]] = [[] for _ in records]
        instances = [i for n, r in enumerate(records) for i in passage_instances(r, n)]
        if self.model:
            for instance, scores in zip(instances, self.model.predict(instances), strict=True):
                words = words_in(instance.context)
                chances = 1 - word_probs(scores, words, self.labels)[:, 0]
                at = instance.offset
                found[instance.document or 0] += [
                    Annotation(start + at, end + at, EVENT, score=round(chance, 6))
                    for (start, end), chance in zip(words, chances.tolist(), strict=True)
                    if chance >= self.threshold
                ]
        return [replace(r, events=tuple(e)) for r, e in zip(records, found, strict=True)]

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        records = self.label([Record(instance.context) for instance in instances])
        return [event_target(r.events or (), len(r.text), self.labels) for r in records]

    def groups(self, instances: Sequence[Instance]) -> list[str]:
        return ["none"] * len(instances)
