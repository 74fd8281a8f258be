"""An example is the two texts, with a mark on the second that holds the label."""

from __future__ import annotations

from sfda_spacy.core.records import Instance, Record
from sfda_spacy.evaluation.stress.examples import Example, Mark
from sfda_spacy.reporting.subject import Subject

from .task import TextPairTask, texts_of


class TextPairSubject(Subject):
    task: TextPairTask
    changes = "changes"
    legend = "The second text of a pair is marked, with its label."

    def __init__(self, task: TextPairTask) -> None:
        super().__init__(task)
        self.choices, self.background = task.choices, task.choices[0]

    @property
    def rate_title(self) -> str:
        return f"Pairs called {' or '.join(self.choices[1:])}"

    def example(self, record: Record) -> Example:
        mark = Mark(*self.task.second(record), self.task.label_of(record) or self.background)
        return Example(record.text, (mark,), self.background)

    def question(self, instance: Instance) -> Example:
        mark = Mark(*instance.focus[0], self.background)
        return Example(instance.context, (mark,), self.background)

    def record(self, example: Example) -> Record:
        return self.task.pair(*texts_of(example.text, example.marks[0][:2]))

    def labelled(self, example: Example) -> Record:
        start, end, label = example.marks[0]
        return self.task.pair(*texts_of(example.text, (start, end)), label)
