"""How the labels of mentions are scored, asked about in a sheet, and shown in the report."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.core.docs import EXCERPT
from sfda_spacy.core.errors import RecordError
from sfda_spacy.core.records import Annotation, Instance, Record
from sfda_spacy.evaluation.scoring import Outcome, Scorer
from sfda_spacy.evaluation.sheets.form import Form, within
from sfda_spacy.evaluation.sheets.keys import CLOSE, OPEN, Question, SheetRow
from sfda_spacy.evaluation.stress.examples import Example, Mark
from sfda_spacy.formats.fields.labels import LabelColumn
from sfda_spacy.reporting.subject import Subject

from ..base import MentionTask


class AttributeScorer(Scorer):
    """Micro F1 over the labels other than the background, on the mentions that have a gold label.

    A wrong label is a miss and a false alarm.
    """

    task: MentionTask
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


class ChoiceForm(Form):
    task: MentionTask

    def __init__(self, task: MentionTask) -> None:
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

    def label_in_json(self, question: Question, row: SheetRow) -> Any:
        name = self.task.attribute
        match row.fields.get("spans"):
            case [{"start": start, "end": end} as span] if (start, end) == question.span:
                # A label one level too high is still a label.
                given = span.get(name), row.fields.get(name), row.fields.get("label")
                return next((value for value in given if value is not None), None)
        raise RecordError(row.place, f'"spans" was edited. Change only its "{name}".')

    def read(
        self, question: Question, row: SheetRow, label: Any, column: LabelColumn
    ) -> Record | None:
        try:
            choice = self.choice(label, row, column)
        except (KeyError, RecordError):
            names = ", ".join(self.choices)
            raise RecordError(row.place, f"the label is none of {names} and unsure.") from None
        return None if choice is None else self._with_label(self.unlabelled(question), choice)

    def choice(self, label: Any, row: SheetRow, column: LabelColumn) -> str | None:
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


class AttributeSubject(Subject):
    """An example is a text with one marked mention."""

    task: MentionTask
    max_added = 0.1
    changes = "changes"
    shows_labels = False

    def __init__(self, task: MentionTask) -> None:
        super().__init__(task)
        self.choices, self.background = task.choices, task.choices[0]
        self.idea = task.name
        self.legend = f"A mention is blue if now {self.background}, and orange if not."

    @property
    def rate_title(self) -> str:
        return f"Mentions called {' or '.join(self.choices[1:])}"

    def example(self, record: Record) -> Example:
        spans, label_of = record.spans or (), self.task.label_of
        marks = (Mark(span.start, span.end, label_of(span) or self.background) for span in spans)
        return Example(record.text, tuple(marks), self.background)

    def question(self, instance: Instance) -> Example:
        marks = (Mark(*span, self.background) for span in instance.focus)
        return Example(instance.context, tuple(marks), self.background)

    def record(self, example: Example) -> Record:
        return Record(example.text, spans=(Annotation(*example.marks[0][:2]),), excerpt=True)

    def labelled(self, example: Example) -> Record:
        spans = (self.task.with_label(Annotation(a, b), label) for a, b, label in example.marks)
        return Record(example.text, spans=tuple(spans), excerpt=True)
