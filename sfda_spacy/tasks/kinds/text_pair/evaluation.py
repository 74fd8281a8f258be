"""How the labels of pairs are scored, asked about in a sheet, and shown in the report."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.core.errors import RecordError
from sfda_spacy.core.records import Annotation, Instance, Offsets, Record
from sfda_spacy.evaluation.scoring import Outcome, Scorer
from sfda_spacy.evaluation.sheets.form import Form
from sfda_spacy.evaluation.sheets.keys import CLOSE, OPEN, Question, SheetRow
from sfda_spacy.evaluation.stress.examples import Example, Mark
from sfda_spacy.formats.fields.labels import LabelColumn
from sfda_spacy.reporting.subject import Subject

from ..base import PairTask, texts_of


class TextPairScorer(Scorer):
    """Accuracy on the pairs that have a gold label. Precision, recall and F1 all come to it."""

    task: PairTask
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


class TextPairForm(Form):
    task: PairTask

    def __init__(self, task: PairTask) -> None:
        super().__init__(task)
        self.choices = (*task.choices[1:], task.choices[0])
        first, second = task.layer.texts
        self.guide = [
            f"Each text is a {first}, and then a {second} between {OPEN} and {CLOSE}.",
            f"In the label column, choose {', '.join(self.choices)} or unsure.",
        ]

    def fields(self, question: Question) -> dict[str, Any]:
        return {**self.unlabelled(question).extra, "label": None}

    def label_in_json(self, question: Question, row: SheetRow) -> Any:
        return row.fields.get("label")

    def read(
        self, question: Question, row: SheetRow, label: Any, column: LabelColumn
    ) -> Record | None:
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


class TextPairSubject(Subject):
    """An example is the two texts, with a mark on the second that holds the label."""

    task: PairTask
    changes = "changes"
    legend = "The second text of a pair is marked, with its label."

    def __init__(self, task: PairTask) -> None:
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
