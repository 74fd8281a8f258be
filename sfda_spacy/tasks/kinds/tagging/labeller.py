"""A tagger's spans as they are."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sfda_spacy.core.passages import passage_instances
from sfda_spacy.core.records import Annotation, Instance, Record, Scores
from sfda_spacy.models import bio
from sfda_spacy.rules.induced import blended


@dataclass
class TagLabeller:
    """For a task without rules."""

    model: Any
    rules: Any
    labels: Sequence[str]
    layer: str
    trust: dict[str, float] = field(default_factory=dict)
    threshold: float = 0.0
    induced: Any = None

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        return blended(self.model, self.induced).predict(instances)

    def label(self, records: Sequence[Record]) -> list[Record]:
        return [
            record.with_layer(self.layer, (s for s in spans if (s.score or 0) >= self.threshold))
            for record, spans in zip(
                records, tagged_spans(blended(self.model, self.induced), records), strict=True
            )
        ]

    def groups(self, instances: Sequence[Instance]) -> list[str]:
        return ["none"] * len(instances)


def tagged_spans(model: Any, records: Sequence[Record]) -> list[list[Annotation]]:
    """What the model tags in each record, read in one batch."""
    found: list[list[Annotation]] = [[] for _ in records]
    instances = [item for n, record in enumerate(records) for item in passage_instances(record, n)]
    for instance, scores in zip(instances, model.predict(instances), strict=True):
        found[instance.document or 0] += bio.decode(scores, model.labels, instance.offset)
    return found
