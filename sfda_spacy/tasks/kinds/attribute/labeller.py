"""A classifier's labels as they are."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sfda_spacy.core.passages import mention_instances
from sfda_spacy.core.records import Annotation, Instance, Record, Scores
from sfda_spacy.rules.induced import blended

from ..base import MentionTask


@dataclass
class AttributeLabeller:
    """A mention keeps the background label until the others together reach `threshold`."""

    model: Any
    rules: Any
    labels: Sequence[str]
    task: MentionTask
    trust: dict[str, float] = field(default_factory=dict)
    threshold: float = 0.5
    induced: Any = None

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        return blended(self.model, self.induced).predict(instances)

    def label(self, records: Sequence[Record]) -> list[Record]:
        scores = iter(self.predict([item for r in records for item in mention_instances(r)]))
        return [
            replace(r, spans=tuple(self._answer(span, next(scores)) for span in r.spans or ()))
            for r in records
        ]

    def groups(self, instances: Sequence[Instance]) -> list[str]:
        return ["none"] * len(instances)

    def _answer(self, span: Annotation, scores: Scores) -> Annotation:
        probs = scores.probs[0]
        best = 1 + int(probs[1:].argmax()) if 1 - probs[0] >= self.threshold else 0
        return self.task.with_label(span, self.labels[best], round(float(probs[best]), 6))
