"""Accuracy. Every label counts, so micro precision, recall and F1 all come to it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.evaluation.scoring import Outcome, Scorer

from .task import TextPairTask, texts_of


class TextPairScorer(Scorer):
    """Pairs without a gold label are left out."""

    task: TextPairTask
    rates_per = "pair"

    def is_labelled(self, record: Record) -> bool:
        return self.task.label_of(record) is not None

    def gold_labels(self, record: Record) -> list[str]:
        return [label] if (label := self.task.label_of(record)) else []

    def outcomes(self, number: int, gold: Record, predicted: Record) -> Iterator[Outcome]:
        if (wanted := self.task.label_of(gold)) is None:
            return
        given, place = self.task.label_of(predicted) or "", self.task.second(gold)
        texts = dict(zip(self.task.layer.texts, texts_of(gold.text, place), strict=True))
        extra = texts | {"gold": wanted, "reason": predicted.attributes.get("reason")}
        score = predicted.attributes.get("scores", {}).get(given)
        if given != wanted:
            yield Outcome(number, Annotation(*place, wanted), True, False)
        yield Outcome(
            number, Annotation(*place, given, score=score, extra=extra), given == wanted, True
        )

    def decisions(self, record: Record) -> list[set[Any]]:
        return [{self.task.label_of(record)}]

    def details(self, items: Sequence[Outcome], answers: Sequence[Record]) -> dict[str, Any]:
        return {"accuracy": float(np.mean([item.gold for item in items if item.predicted]))}

    def remarks(self, result: Mapping[str, Any]) -> Iterable[str]:
        yield "Every pair has one label, so each of these is the accuracy"

    def mistake(self, item: Outcome, context: Callable[[int, int], Any]) -> dict[str, Any] | None:
        span = item.span
        answer = {"error": "wrong label", "label": span.label, "score": span.score}
        return answer | dict(span.extra) if item.predicted else None

    def contrary(self, counts: NDArray[Any]) -> NDArray[Any]:
        """With each right answer wrong, and each wrong one right."""
        correct, predicted, gold = np.moveaxis(counts, -1, 0)
        return np.stack([gold - correct, predicted, gold], axis=-1)
