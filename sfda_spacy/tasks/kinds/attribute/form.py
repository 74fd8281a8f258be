"""A sheet on which a person chooses a label for one mention."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

from sfda_spacy.core.docs import EXCERPT
from sfda_spacy.core.errors import RecordError
from sfda_spacy.core.records import Annotation, Instance, Record
from sfda_spacy.evaluation.sheets.form import Form, within
from sfda_spacy.evaluation.sheets.keys import CLOSE, OPEN, Question, Row
from sfda_spacy.formats.fields.labels import LabelColumn

from .task import AttributeTask


class ChoiceForm(Form):
    task: AttributeTask

    def __init__(self, task: AttributeTask) -> None:
        super().__init__(task)
        self.choices = (*task.choices[1:], task.choices[0])
        self.guide = [
            f"Which label fits the mention between {OPEN} and {CLOSE} in its text?",
            f"In the label column, choose {', '.join(self.choices)} or unsure.",
        ]

    def fields(self, question: Question) -> dict[str, Any]:
        start, end = question.span or (0, 0)
        span = {"start": start, "end": end, "text": question.text[start:end]}
        return {"spans": [span | {self.task.attribute: None}], EXCERPT: True}

    def label_in_json(self, question: Question, row: Row) -> Any:
        name = self.task.attribute
        match row.fields.get("spans"):
            case [{"start": start, "end": end} as span] if (start, end) == question.span:
                # A label one level too high is still a label.
                given = span.get(name), row.fields.get(name), row.fields.get("label")
                return next((value for value in given if value is not None), None)
        raise RecordError(row.place, f'"spans" was edited. Change only its "{name}".')

    def read(self, question: Question, row: Row, label: Any, column: LabelColumn) -> Record | None:
        try:
            choice = self.choice(label, row, column)
        except (KeyError, RecordError):
            names = ", ".join(self.choices)
            raise RecordError(row.place, f"the label is none of {names} and unsure.") from None
        return None if choice is None else self._with_label(self.unlabelled(question), choice)

    def choice(self, label: Any, row: Row, column: LabelColumn) -> str | None:
        """Letter case does not matter, and a space may stand for an underscore."""
        spellings = {choice.casefold().replace("_", " "): choice for choice in self.choices}
        word = "" if label is None else str(label).strip().casefold().replace("_", " ")
        return spellings[word] if word else None

    def items(self, instances: Sequence[Instance], record: Record) -> list[Record]:
        return [
            Record(instance.context, record.id, spans=(within(span, instance),), excerpt=True)
            for instance, span in zip(instances, record.spans or (), strict=False)
        ]

    def stratum(self, items: Sequence[Record]) -> tuple[Hashable, float]:
        spans = [span for item in items for span in item.spans or ()]
        return tuple(map(self.task.label_of, spans)), self.task.confidence(spans[0])

    def answer(self, item: Record) -> Any:
        return next(map(self.task.label_of, item.spans or ()), None)

    def with_answer(self, item: Record, answer: Any) -> Record:
        return self._with_label(item, answer)

    def _with_label(self, item: Record, label: str) -> Record:
        spans = (Annotation(span.start, span.end) for span in item.spans or ())
        return replace(item, spans=tuple(self.task.with_label(span, label) for span in spans))
