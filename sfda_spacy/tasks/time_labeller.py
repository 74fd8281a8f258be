"""One list of time entities, from the lexicon's matches and the model's tags."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..models import bio
from ..rules.time import TimeLexicon
from ..text import passages
from ..types import Annotation, Instance, Offsets, Record, Scores

SCATE_TYPES = (
    *("Period", "Year", "Calendar-Interval", "Month-Of-Year", "Day-Of-Month", "Day-Of-Week"),
    *("Hour-Of-Day", "Minute-Of-Hour", "Number", "Second-Of-Minute", "Time-Zone", "Part-Of-Day"),
    *("Season-Of-Year", "AMPM-Of-Day", "Part-Of-Week", "Week-Of-Year", "Two-Digit-Year", "Sum"),
    *("Difference", "Union", "Intersection", "Every-Nth", "This", "Last", "Next", "Before"),
    *("After", "Between", "NthFromStart", "NthFromEnd", "Frequency", "Modifier"),
)

PRIOR_TRUST = {"sure": 0.95, "likely": 0.75, "model": 0.6}


def passage_instances(record: Record, document: int | None = None) -> list[Instance]:
    return [
        Instance(record.text[start:end], document=document, offset=start)
        for start, end in passages(record.text)
    ]


@dataclass
class TimeLabeller:
    model: Any
    rules: TimeLexicon | None
    labels: Sequence[str]
    trust: dict[str, float] = field(default_factory=dict)
    threshold: float = 0.5

    def label(self, records: Sequence[Record]) -> list[Record]:
        tagged: list[list[Annotation]] = [[] for _ in records]
        if self.model:
            instances = [i for n, r in enumerate(records) for i in passage_instances(r, n)]
            for instance, scores in zip(instances, self.model.predict(instances), strict=True):
                tagged[instance.document or 0] += bio.decode(scores, self.labels, instance.offset)
        return [
            replace(record, times=tuple(self._join(record.text, entities)))
            for record, entities in zip(records, tagged, strict=True)
        ]

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        records = self.label([Record(instance.context) for instance in instances])
        return [bio.encode(r.times or (), len(r.text), self.labels) for r in records]

    def _join(self, text: str, tagged: list[Annotation]) -> list[Annotation]:
        if self.rules is None:
            return tagged
        trust = PRIOR_TRUST | self.trust
        findings = self.rules.find(text)
        return _disjoint(
            [
                Annotation(m.start, m.end, m.label, score=trust["sure" if m.sure else "likely"])
                for m in findings.entities
            ]
            + tagged,
            findings.vetoes,
        )


def _disjoint(entities: Iterable[Annotation], vetoes: Sequence[Offsets]) -> list[Annotation]:
    taken: list[Offsets] = []
    kept = []
    for entity in entities:
        at = bisect_left(taken, (entity.end, 0))
        if not at or taken[at - 1][1] <= entity.start:
            insort(taken, (entity.start, entity.end))
            kept.append(entity)
    return sorted(kept, key=lambda entity: entity.start)
