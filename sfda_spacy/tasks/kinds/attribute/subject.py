"""An example is a text with one marked mention."""

from __future__ import annotations

from sfda_spacy.core.records import Annotation, Instance, Record
from sfda_spacy.evaluation.stress.examples import Example, Mark
from sfda_spacy.reporting.subject import Subject

from .task import AttributeTask


class AttributeSubject(Subject):
    task: AttributeTask
    max_added = 0.1
    changes = "changes"
    shows_labels = False

    def __init__(self, task: AttributeTask) -> None:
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
