"""One list of time entities, from the lexicon's matches and the model's tags."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sfda_spacy.core.records import Annotation, Instance, Offsets, Record, Scores
from sfda_spacy.models import bio
from sfda_spacy.rules.induced import blended
from sfda_spacy.tasks.kinds.tagging.task import tagged_spans
from sfda_spacy.temporal.lexicon import Findings, TimeLexicon, TimeMatch
from sfda_spacy.temporal.scate import day_first_labels

# The share of the lexicon's sure and likely matches taken to be right, and the model's weight:
# in general, and on numbers and words that the lexicon knows and has passed over.
# With "model.first", the model's entities all stay and the lexicon only fills the gaps.
# `trust` may also hold a rate for single rules, as "rule:NAME".
PRIOR_TRUST = {
    "sure.prior": 0.94,
    "likely.prior": 0.78,
    "model_weight": 1.0,
    "model_weight_on_known": 0.4,
    "override_threshold": 0.95,
}
_DOUBT_LEFT_BY_AGREEMENT = 0.5
_BEST_SCORE_OF_MODEL_ALONE = 0.75


@dataclass
class TimeLabeller:
    """Keeps the lexicon's matches, and adds what the model is sure of outside them and vetoes."""

    model: Any
    rules: TimeLexicon | None
    labels: Sequence[str]
    trust: dict[str, float] = field(default_factory=dict)
    threshold: float = 0.5
    induced: Any = None

    def label(self, records: Sequence[Record]) -> list[Record]:
        model = blended(self.model, self.induced)
        tagged = tagged_spans(model, records) if model else [[] for _ in records]
        return [
            replace(record, times=self._times(record, entities))
            for record, entities in zip(records, tagged, strict=True)
        ]

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        records = self.label([Record(instance.context) for instance in instances])
        return [bio.encode(r.times or (), len(r.text), self.labels) for r in records]

    def groups(self, instances: Sequence[Instance]) -> list[str]:
        if self.rules is None:
            return ["none"] * len(instances)
        return [_group_of(self.rules.find(instance.context)) for instance in instances]

    def _times(self, record: Record, tagged: list[Annotation]) -> tuple[Annotation, ...]:
        times = self._kept(self._join(record, tagged))
        return day_first_labels(record.text, times) if record.day_first else times

    def _join(self, record: Record, tagged: list[Annotation]) -> list[Annotation]:
        if self.rules is None:
            return tagged
        trust, text = PRIOR_TRUST | self.trust, record.text
        findings = self.rules.find(text, record.sentences)
        if trust.get("model.first"):
            found = [(entity.start, entity.end) for entity in tagged]
            rest = [m for m in findings.entities if not overlaps(found, m.start, m.end)]
            filled = [Annotation(m.start, m.end, m.label, score=rate_of(m, trust)) for m in rest]
            return sorted(tagged + filled, key=lambda entity: entity.start)
        agreed = {(entity.start, entity.end, entity.label): entity.score for entity in tagged}
        entities = []
        for match in findings.entities:
            rate = rate_of(match, trust)
            support = trust["model_weight"] * (
                agreed.get((match.start, match.end, match.label)) or 0
            )
            score = rate + (1 - rate) * (1 - _DOUBT_LEFT_BY_AGREEMENT) * support
            # A match that labels have shown to be mostly wrong gives way to the model.
            if score >= min(self.threshold, 0.5):
                entities.append(Annotation(match.start, match.end, match.label, score=score))
        taken = sorted([*findings.vetoes, *((entity.start, entity.end) for entity in entities)])
        for entity in tagged:
            if not overlaps(taken, entity.start, entity.end) and _is_whole(text, entity):
                known = self.rules.knows(text[entity.start : entity.end])
                weight = trust["model_weight"] * (trust["model_weight_on_known"] if known else 1)
                entities.append(
                    replace(entity, score=weight * _model_only_score(entity.score or 0, trust))
                )
        return sorted(entities, key=lambda entity: entity.start)

    def _kept(self, entities: list[Annotation]) -> tuple[Annotation, ...]:
        return tuple(
            Annotation(entity.start, entity.end, entity.label, score=round(score, 6))
            for entity in entities
            if (score := entity.score or 0) >= self.threshold
        )


def rate_of(match: TimeMatch, trust: Mapping[str, float]) -> float:
    return trust.get(f"rule:{match.rule}", trust["sure.prior" if match.sure else "likely.prior"])


def overlaps(stretches: Sequence[Offsets], start: int, end: int) -> bool:
    """Whether a span touches any of the sorted, disjoint `stretches`."""
    at = bisect_left(stretches, (end, 0))
    return at > 0 and stretches[at - 1][1] > start


def _model_only_score(confidence: float, trust: Mapping[str, float]) -> float:
    """0.5 at the threshold, below which a find that the lexicon lacks is mostly wrong."""
    best = _BEST_SCORE_OF_MODEL_ALONE
    power = math.log(0.5 / best) / math.log(trust["override_threshold"])
    return best * confidence**power


def _is_whole(text: str, entity: Annotation) -> bool:
    """False for bare punctuation, and for a fragment of a word or a number."""
    edges = (text[max(0, at - 1) : at + 1] for at in (entity.start, entity.end))
    cuts_word = any(len(pair) == 2 and (pair.isalpha() or pair.isdigit()) for pair in edges)
    return not cuts_word and any(map(str.isalnum, text[entity.start : entity.end]))


def _group_of(findings: Findings) -> str:
    if findings.entities:
        return "sure" if all(match.sure for match in findings.entities) else "likely"
    return "vetoed" if findings.vetoes else "none"
