"""How much of the text a student hands over to its teacher, and whether it keeps its gate."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from sfda_spacy.core.records import Instance, Predictor
from sfda_spacy.models.gate import Gated
from sfda_spacy.models.student import Student, confidences

from .distillation import Distillation

# Shares of the text's characters.
_DEFERRED_SHARES = (0.0, 0.002, 0.01, 0.03, 0.06, 0.12, 0.25)
# Nothing is handed over above this confidence, or beyond the same distance in log odds.
_HIGHEST = {"sure": 0.9, "margin": 2.2}
# With fewer, one difference moves F1 by more than two points.
FEWEST_FINDINGS = 25
# With fewer, a student may well match them all by luck.
_FEWEST_TO_TUNE = 10
_FEWEST_OF_A_LABEL = 3

Decisions = Sequence[set[Any]]


def agreement_f1(wanted: Decisions, given: Decisions) -> float | None:
    total = sum(map(len, wanted)) + sum(map(len, given))
    shared = sum(len(first & second) for first, second in zip(wanted, given, strict=True))
    return 2 * shared / total if total else None


def deferral_limit(
    sureness: Any, instances: Sequence[Instance], characters: float, setting: str = "sure"
) -> float:
    """The sureness below which the instances hold that many `characters` of context."""
    order = np.argsort(sureness, kind="stable")
    spent = np.cumsum([len(instances[index].context) for index in order])
    return float(sureness[order[spent > characters]].min(initial=_HIGHEST[setting]))


def tuned(
    model: Any,
    plan: Distillation,
    instances: Sequence[Instance],
    decide: Callable[[Predictor], Decisions],
    margins: Callable[[Predictor], Any] | None = None,
) -> Any:
    """The cheapest setting that reaches the plan's agreement, or else the one that agrees best.

    `decide` gives the whole pipeline's decisions with a model in place, on text that the student
    did not learn from. So a student hands over little where rules decide anyway, and a gate that
    shuts out cues of new text is dropped. `margins` gives how close each of those decisions is.
    Without it, the student goes by its own confidence.
    """
    student = model.model if isinstance(model, Gated) else model
    if not isinstance(student, Student):
        return model
    wanted = decide(student.teacher)
    if sum(map(len, wanted)) < _FEWEST_TO_TUNE:
        return model
    student.sure = 0.0
    setting = "margin" if margins else "sure"
    sureness = margins(student) if margins else confidences(student.guess(instances))
    characters = sum(len(item.context) for item in instances)
    tried = []
    for share in (share for share in _DEFERRED_SHARES if share <= plan.max_deferred):
        limit = deferral_limit(sureness, instances, share * characters, setting) if share else 0.0
        setattr(student, setting, limit)
        for candidate in dict.fromkeys([model, student]):
            given = decide(candidate)
            f1 = agreement_f1(wanted, given) or 0.0
            lowest = min([f1, *_by_label(wanted, given)]) if plan.each_label else f1
            if lowest >= plan.agreement:
                return candidate
            tried.append((lowest + f1, limit, candidate))
    _, limit, best = max(tried, key=lambda trial: trial[0])
    setattr(student, setting, limit)
    return best


def _by_label(wanted: Decisions, given: Decisions) -> list[float]:
    counts = Counter(label for found in wanted for label in found)
    return [
        agreement_f1(*([found & {label} for found in side] for side in (wanted, given))) or 0.0
        for label, count in counts.items()
        if count >= _FEWEST_OF_A_LABEL
    ]
