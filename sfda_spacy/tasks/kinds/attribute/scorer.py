"""Micro F1 over the labels other than the background."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.evaluation.scoring import Outcome, Scorer

from .task import AttributeTask


class AttributeScorer(Scorer):
    """Mentions without a gold label are left out. A wrong label is a miss and a false alarm."""

    task: AttributeTask
    rates_per = "mention"

    def is_labelled(self, record: Record) -> bool:
        return bool(self.gold_labels(record))

    def gold_labels(self, record: Record) -> list[str]:
        return [label for span in record.spans or () if (label := self.task.label_of(span))]

    def answers(self, gold: Record, predicted: Record) -> Iterator[tuple[str, Annotation]]:
        """Each gold label, with the pipeline's span at its place."""
        answers = {(span.start, span.end): span for span in predicted.spans or ()}
        for span in gold.spans or ():
            if (label := self.task.label_of(span)) is not None:
                yield label, answers.get((span.start, span.end)) or Annotation(span.start, span.end)

    def outcomes(self, number: int, gold: Record, predicted: Record) -> Iterator[Outcome]:
        background = self.task.choices[0]
        for wanted, span in self.answers(gold, predicted):
            given = self.task.label_of(span) or background
            if wanted not in (given, background):
                yield Outcome(number, replace(span, label=wanted, score=None), True, False)
            if given != background:
                yield Outcome(number, replace(span, label=given), wanted == given, True)
            elif wanted == background:
                yield Outcome(number, replace(span, label=given, score=None), False, False)

    def by_label(self, items: Sequence[Outcome]) -> dict[str, list[Outcome]]:
        return super().by_label([item for item in items if item.gold or item.predicted])

    def decisions(self, record: Record) -> list[set[Any]]:
        quiet = {None, self.task.choices[0]}
        return [{self.task.label_of(span)} - quiet for span in record.spans or ()]

    def contrary(self, counts: NDArray[Any]) -> NDArray[Any]:
        """With each label flipped."""
        _, predicted, gold = np.moveaxis(counts, -1, 0)
        return np.stack([predicted * (1 - gold), predicted, 1 - gold], axis=-1)
