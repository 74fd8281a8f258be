"""How far a compressed pipeline's decisions are the original's."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from sfda_spacy.core.records import Record
from sfda_spacy.core.text import passages
from sfda_spacy.evaluation.strata import tagged

LOW_F1 = 0.95
# With fewer findings, one difference moves F1 by more than two points.
_FEWEST_FINDINGS = 25
_NAMES = {
    "negation": ("mentions", "negated mentions"),
    "time": ("passages", "time entities"),
    "events": ("passages", "events"),
}


@dataclass(frozen=True)
class Agreement:
    """`same` is the share of `items` decided alike. `f1` takes the original's `findings` as gold.

    Most items hold no finding, so `same` is high even for a model that finds nothing.
    """

    task: str
    items: int
    same: float
    findings: int
    f1: float | None

    def __str__(self) -> str:
        items, findings = _NAMES[self.task]
        f1 = "" if self.f1 is None else f", F1 {self.f1:.3f} on its {self.findings:,} {findings}"
        return (
            f"Agreement with the original on held-out text ({self.task}): "
            f"{self.same:.1%} of {self.items:,} {items}{f1}."
        )

    def warnings(self) -> list[str]:
        found = []
        if self.f1 is not None and self.f1 < LOW_F1:
            found.append(
                f"Agreement is low: F1 is below {LOW_F1}. Compress on more of your text, or "
                "compare both pipelines with `sfda evaluate` before you rely on this one."
            )
        if self.findings < _FEWEST_FINDINGS:
            found.append(
                f"The original finds only {self.findings} {_NAMES[self.task][1]} in the held-out "
                "text, so the agreement says little. Compress on more of your text."
            )
        return found


def agreement(task: str, original: Sequence[Record], compressed: Sequence[Record]) -> Agreement:
    """Compare two pipelines' answers on the same records."""
    wanted, given = _decisions(task, original), _decisions(task, compressed)
    findings = sum(map(len, wanted))
    total = findings + sum(map(len, given))
    pairs = list(zip(wanted, given, strict=True))
    same = sum(first == second for first, second in pairs) / len(pairs)
    shared = sum(len(first & second) for first, second in pairs)
    return Agreement(task, len(pairs), same, findings, 2 * shared / total if total else None)


def _decisions(task: str, records: Sequence[Record]) -> list[set[object]]:
    """The findings of each mention or passage."""
    if task == "negation":
        return [{True} if span.negated else set() for r in records for span in r.spans or ()]
    decisions: list[set[object]] = []
    for record in records:
        later = [start for start, _ in passages(record.text)[1:]]
        found: list[set[object]] = [set() for _ in range(len(later) + 1)]
        for span in tagged(task, record):
            found[bisect_right(later, span.start)].add((span.start, span.end, span.label))
        decisions += found
    return decisions
