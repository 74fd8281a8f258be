"""How far a compressed pipeline's decisions are the original's."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from sfda_spacy.adaptation.compression.methods import FEWEST_FINDINGS, agreement_f1
from sfda_spacy.core.records import Record
from sfda_spacy.core.task import get_task

LOW_F1 = 0.95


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
        wording = get_task(self.task).wording
        items, findings = wording.units, wording.finds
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
        if self.findings < FEWEST_FINDINGS:
            found.append(
                f"The original finds only {self.findings} {get_task(self.task).wording.finds} in "
                "the held-out text, so the agreement says little. Compress on more of your text."
            )
        return found


def agreement(task: str, original: Sequence[Record], compressed: Sequence[Record]) -> Agreement:
    """Compare two pipelines' answers on the same records."""
    decisions = get_task(task).scorer().decisions
    wanted, given = (
        [d for r in records for d in decisions(r)] for records in (original, compressed)
    )
    same = sum(first == second for first, second in zip(wanted, given, strict=True)) / len(wanted)
    return Agreement(task, len(wanted), same, sum(map(len, wanted)), agreement_f1(wanted, given))
