"""How much a student leaves to the large model: as little as keeps the pipeline's answers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from sfda_spacy.core.records import Instance, Predictor
from sfda_spacy.models.gate import Gated
from sfda_spacy.models.student import Student

from .distillation import Distillation
from .distilling import deferral_limit

# Shares of the text's characters.
_DEFERRED_SHARES = (0.0, 0.002, 0.01, 0.03, 0.06, 0.12, 0.25)
# With fewer, one difference moves F1 by more than two points.
FEWEST_FINDINGS = 25
# With fewer, a student may well match them all by luck.
_FEWEST_TO_TUNE = 10

Decisions = Sequence[set[Any]]


def agreement_f1(wanted: Decisions, given: Decisions) -> float | None:
    total = sum(map(len, wanted)) + sum(map(len, given))
    shared = sum(len(first & second) for first, second in zip(wanted, given, strict=True))
    return 2 * shared / total if total else None


def tuned(
    model: Any,
    plan: Distillation,
    instances: Sequence[Instance],
    decide: Callable[[Predictor], Decisions],
) -> Any:
    """The cheapest setting that reaches the plan's agreement, or else the one that agrees best.

    `decide` gives the whole pipeline's decisions with a model in place, on text that the student
    did not learn from. So a student hands over little where rules decide anyway, and a gate that
    shuts out cues of new text is dropped.
    """
    student = model.model if isinstance(model, Gated) else model
    if not isinstance(student, Student):
        return model
    wanted = decide(student.teacher)
    if sum(map(len, wanted)) < _FEWEST_TO_TUNE:
        return model
    characters = sum(len(item.context) for item in instances)
    tried = []
    for share in (share for share in _DEFERRED_SHARES if share <= plan.max_deferred):
        student.sure = deferral_limit(student, instances, share * characters) if share else 0.0
        for candidate in dict.fromkeys([model, student]):
            f1 = agreement_f1(wanted, decide(candidate)) or 0.0
            if f1 >= plan.agreement:
                return candidate
            tried.append((f1, student.sure, candidate))
    _, student.sure, best = max(tried, key=lambda trial: trial[0])
    return best
