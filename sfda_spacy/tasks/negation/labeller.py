"""One probability for each mention, from the rules' verdict and the model's odds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, compress, islice, repeat
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.context.negation import NegationRules, Verdict
from sfda_spacy.context.sentence import NO_CUE
from sfda_spacy.core.passages import mention_instances
from sfda_spacy.core.records import Annotation, Instance, Record, Scores
from sfda_spacy.rules.induced import SUREST_ANSWER, blended

from .task import LABELS

# For each group of verdicts: the share of its mentions taken to be negated (`rate`), the model's
# probability at which the decision turns (`bar`), and the model's weight (`say`).
# Where the rules have read a cue, the bar is out of the model's reach until labels lower it: a
# model disagrees there mostly over forms and shorthand that it has never seen.
PRIOR_TRUST = {
    f"{group}.{name}": value
    for group, values in {
        "sure-yes": (0.97, 0.001, 0.0),
        "likely-yes": (0.85, 0.001, 0.0),
        "sure-no": (0.01, 0.999, 0.0),
        "likely-no": (0.08, 0.999, 1.0),
        "none": (0.01, 0.95, 1.0),
    }.items()
    for name, value in zip(("rate", "bar", "say"), values, strict=True)
}
GROUPS = tuple(key.removesuffix(".rate") for key in PRIOR_TRUST if key.endswith(".rate"))
_SUREST_MODEL = 6.0
_TYPICAL_MODEL = 3.0
_PLACE = attrgetter("start", "end")


def negation_scores(instance: Instance, negated: float) -> Scores:
    return Scores.of(instance.focus, [[1.0 - negated, negated]])


def negated_probs(scores: Sequence[Scores]) -> NDArray[np.float64]:
    return np.array([item.probs[0, 1] for item in scores], dtype=np.float64)


def group_of(verdict: Verdict) -> str:
    """Verdicts of one group share one estimate of how often they are right."""
    if verdict.kind == "none":
        return "none"
    # Models cannot tell a cue inside the mention from one before it, so they get no say there.
    sure = verdict.sure or (verdict.kind == "inside" and not verdict.negated)
    return f"{'sure' if sure else 'likely'}-{'yes' if verdict.negated else 'no'}"


def log_odds(probs: Any) -> NDArray[np.float64]:
    probs = np.clip(probs, 1e-9, 1 - 1e-9)
    return np.log(probs / (1 - probs))


def _negating_cue(text: str, verdict: Verdict) -> str:
    return text[slice(*verdict.cue)] if verdict.negated and verdict.cue else ""


@dataclass
class NegationLabeller:
    """Follows the rules, unless the model disagrees by more than the bar of the verdict's group.

    Induced cues fill in where the written rules read no cue. Without written rules, they are
    blended with the model. Conventions that were learnt from labels have the last word.
    """

    model: Any
    rules: NegationRules | None
    trust: dict[str, float] = field(default_factory=dict)
    threshold: float = 0.5
    labels: Sequence[str] = LABELS
    induced: Any = None

    def label(self, records: Sequence[Record]) -> list[Record]:
        needed = self.model or self.induced
        instances = [i for r in records for i in mention_instances(r)] if needed else []
        # The rules read whole documents, because a list's cue can lie in an earlier sentence.
        asked = [(r, r.spans or ()) for r in records]
        verdicts = self._decide(
            [(r.text, list(map(_PLACE, spans)), r.sentences) for r, spans in asked if spans]
        )
        texts = [r.text for r, spans in asked for _ in spans]
        verdicts = self._with_induced(instances, verdicts)
        probs = self._shifted(instances, verdicts, texts).tolist()
        mentions = chain.from_iterable(spans for _, spans in asked)
        answers = map(self._answer, texts, mentions, probs, verdicts or repeat(NO_CUE))
        return [r.with_layer("spans", islice(answers, len(spans))) for r, spans in asked]

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        texts = [instance.context for instance in instances]
        probs = self._shifted(instances, self.verdicts(instances), texts)
        return [negation_scores(*pair) for pair in zip(instances, probs.tolist(), strict=True)]

    def groups(self, instances: Sequence[Instance]) -> list[str]:
        return [group_of(v) for v in self.verdicts(instances)] or ["none"] * len(instances)

    def verdicts(self, instances: Sequence[Instance]) -> list[Verdict]:
        written = self._decide([(instance.context, instance.focus) for instance in instances])
        return self._with_induced([replace(item, offset=0) for item in instances], written)

    def cues(self, instances: Sequence[Instance]) -> list[str]:
        """The words by which rules negate each mention, or "" where none do."""
        verdicts = self.verdicts(instances) or [NO_CUE] * len(instances)
        return list(map(_negating_cue, (item.context for item in instances), verdicts))

    def spare_model(self) -> None:
        """Stop asking the model in the groups where no answer of its own can turn a decision."""
        rows = np.arange(len(GROUPS))
        alone = self._setting("rate") >= self.threshold
        low, high = (self._joined(rows, odds) for odds in (-_SUREST_MODEL, _SUREST_MODEL))
        idle = ((low >= self.threshold) == alone) & ((high >= self.threshold) == alone)
        if self.rules and not (self.induced and self.induced.file.conventions):
            self.trust = self.trust | {f"{group}.say": 0.0 for group in compress(GROUPS, idle)}

    def _with_induced(self, instances: Sequence[Instance], written: list[Verdict]) -> list[Verdict]:
        if not self.induced:
            return written
        verdicts = written or [NO_CUE] * len(instances)
        gaps = [at for at, verdict in enumerate(verdicts) if verdict.kind == "none"]
        for at, found in zip(gaps, self.induced.read([instances[n] for n in gaps]), strict=True):
            if reading := found.get(LABELS[1]):
                start, end = (instances[at].offset + edge for edge in reading.place)
                kind = "before" if reading.cue.direction == "forward" else "after"
                if reading.log_odds > 0 or self.rules is None:
                    verdicts[at] = Verdict(True, kind, (start, end), False)
        return verdicts

    def _shifted(
        self, instances: Sequence[Instance], verdicts: list[Verdict], texts: Sequence[str]
    ) -> NDArray[np.float64]:
        probs = self._probs(instances, verdicts)
        if not (self.induced and self.induced.file.conventions):
            return probs
        shifts = self.induced.shifts(instances, list(map(_negating_cue, texts, verdicts)))[:, 1]
        odds = log_odds(probs).clip(-SUREST_ANSWER, SUREST_ANSWER) + shifts
        return np.where(shifts == 0, probs, 1 / (1 + np.exp(-odds)))

    def _decide(self, questions: Sequence[tuple[Any, ...]]) -> list[Verdict]:
        return list(chain.from_iterable(self.rules.decide_many(questions))) if self.rules else []

    def _probs(self, instances: Sequence[Instance], verdicts: list[Verdict]) -> NDArray[np.float64]:
        if self.rules is None:
            return negated_probs(blended(self.model, self.induced).predict(instances))
        rows = [GROUPS.index(group_of(verdict)) for verdict in verdicts]
        if self.model is None:
            return self._setting("rate")[rows]
        asked = np.flatnonzero(self._setting("say")[rows]).tolist()
        model_log_odds = np.zeros(len(rows))
        if asked:
            answers = self.model.predict([instances[at] for at in asked])
            model_log_odds[asked] = log_odds(negated_probs(answers))
        return self._joined(rows, model_log_odds)

    def _setting(self, name: str) -> NDArray[np.float64]:
        keys = (f"{group}.{name}" for group in GROUPS)
        return np.array([self.trust.get(key, PRIOR_TRUST[key]) for key in keys])

    def _joined(self, rows: Any, model_log_odds: Any) -> NDArray[np.float64]:
        prior, threshold_log_odds = (log_odds(self._setting(n))[rows] for n in ("rate", "bar"))
        model_weight = self._setting("say")[rows]
        # A straight line in log odds: even at the bar, and the rate where the model agrees.
        slope = prior / (np.sign(prior) * _TYPICAL_MODEL - threshold_log_odds)
        heard = np.clip(model_log_odds, -_SUREST_MODEL, _SUREST_MODEL)
        joined = slope * (heard - threshold_log_odds)
        return 1 / (1 + np.exp(-(1 - model_weight) * prior - model_weight * joined))

    def _answer(self, text: str, span: Annotation, prob: float, verdict: Verdict) -> Annotation:
        negated = prob >= self.threshold
        cue = None
        if verdict.cue:
            explains = negated or not (verdict.negated or verdict.kind == "out_of_scope")
            cue = text[verdict.cue[0] : verdict.cue[1]] if explains else None
        return Annotation(
            span.start,
            span.end,
            span.label,
            negated=negated,
            score=round(prob, 6),
            cue=cue,
            fragments=span.fragments,
            extra=span.extra,
            attributes=span.attributes,
        )
