"""A sheet on which a person chooses a label for a pair of texts."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

from sfda_spacy.core.errors import RecordError
from sfda_spacy.core.records import Instance, Offsets, Record
from sfda_spacy.evaluation.sheets.form import Form
from sfda_spacy.evaluation.sheets.keys import CLOSE, OPEN, Question, Row
from sfda_spacy.formats.fields.labels import LabelColumn

from .task import TextPairTask, texts_of


class TextPairForm(Form):
    task: TextPairTask

    def __init__(self, task: TextPairTask) -> None:
        super().__init__(task)
        self.choices = (*task.choices[1:], task.choices[0])
        first, second = task.layer.texts
        self.guide = [
            f"Each text is a {first}, and then a {second} between {OPEN} and {CLOSE}.",
            f"In the label column, choose {', '.join(self.choices)} or unsure.",
        ]

    def fields(self, question: Question) -> dict[str, Any]:
        return {**self.unlabelled(question).extra, "label": None}

    def label_in_json(self, question: Question, row: Row) -> Any:
        return row.fields.get("label")

    def read(self, question: Question, row: Row, label: Any, column: LabelColumn) -> Record | None:
        if label is None or not str(label).strip():
            return None
        if (choice := self.task.choice(str(label))) is None:
            names = ", ".join(self.choices)
            raise RecordError(row.place, f"the label is none of {names} and unsure.")
        return self.with_answer(self.unlabelled(question), choice)

    def unlabelled(self, question: Question) -> Record:
        return self.task.pair(*texts_of(question.text, question.span or (0, 0)))

    def items(self, instances: Sequence[Instance], record: Record) -> list[Record]:
        return [record for _ in instances]

    def span(self, item: Record) -> Offsets:
        return self.task.second(item)

    def stratum(self, items: Sequence[Record]) -> tuple[Hashable, float]:
        scores = items[0].attributes.get("scores", {})
        return tuple(map(self.task.label_of, items)), max(scores.values(), default=0.0)

    def answer(self, item: Record) -> Any:
        return self.task.label_of(item)

    def with_answer(self, item: Record, answer: Any) -> Record:
        return replace(item, attributes={"label": answer})
