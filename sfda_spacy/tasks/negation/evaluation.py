"""How negation is scored, and asked about in a sheet."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from sfda_spacy.core.records import Record
from sfda_spacy.evaluation.scoring import Outcome
from sfda_spacy.evaluation.sheets.keys import CLOSE, OPEN, Row
from sfda_spacy.formats.fields.labels import LabelColumn
from sfda_spacy.tasks.kinds.attribute.form import ChoiceForm
from sfda_spacy.tasks.kinds.attribute.scorer import AttributeScorer

from .task import LABELS, NegationTask


class NegationScorer(AttributeScorer):
    """The shared task's score: F1 of the negated class."""

    def outcomes(self, number: int, gold: Record, predicted: Record) -> Iterator[Outcome]:
        for label, span in self.answers(gold, predicted):
            yield Outcome(number, span, label == LABELS[1], bool(span.negated))

    def by_label(self, items: Sequence[Outcome]) -> dict[str, list[Outcome]]:
        flipped = [Outcome(i.record, i.span, not i.gold, not i.predicted) for i in items]
        return {"negated": list(items), "affirmed": flipped}


class NegationForm(ChoiceForm):
    """Takes every spelling that a file of labels may have. An audit stores booleans."""

    def __init__(self, task: NegationTask) -> None:
        super().__init__(task)
        self.guide = [
            f"Is the mention between {OPEN} and {CLOSE} negated in its text?",
            self.guide[1],
        ]

    def choice(self, label: Any, row: Row, column: LabelColumn) -> str | None:
        negated = column.read(label, row.place)
        return None if negated is None else LABELS[negated]

    def answer(self, item: Record) -> Any:
        return any(span.negated for span in item.spans or ())

    def with_answer(self, item: Record, answer: Any) -> Record:
        return super().with_answer(item, LABELS[answer])
