"""How a task asks a person for labels."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

from sfda_spacy.core.records import Annotation, Instance, Offsets, Record
from sfda_spacy.core.task import Labeller, Task
from sfda_spacy.formats.fields.labels import LabelColumn

from .keys import Entity, Question
from .rows import Row

# Excel would run a CSV cell that starts with "=", and turn "May 2019" into a date.
CSV_PREFIX = "> "


class Form:
    """`choices` are the words of the label column, and `guide` the lines that explain them."""

    choices: Sequence[str]
    guide: Sequence[str]

    def __init__(self, task: Task) -> None:
        self.task, self.layer = task, task.layer.name

    def suggest(self, pipeline: Labeller, chosen: Sequence[Instance]) -> list[tuple[Entity, ...]]:
        """For each instance, the marks that a person starts from."""
        return [() for _ in chosen]

    def cells(self, question: Question) -> dict[str, str]:
        """The columns of a spreadsheet beside the id, the text and the label."""
        return {}

    def fields(self, question: Question) -> dict[str, Any]:
        """The keys of a JSON line beside the id and the text."""
        raise NotImplementedError

    def label_in_json(self, question: Question, row: Row) -> Any:
        raise NotImplementedError

    def read(self, question: Question, row: Row, label: Any, column: LabelColumn) -> Record | None:
        """The labelled record, or None for a row that was left blank."""
        raise NotImplementedError

    def unlabelled(self, question: Question) -> Record:
        if question.span is None:
            return Record(question.text)
        return Record(question.text, spans=(Annotation(*question.span),), excerpt=True)

    # An audit cuts records into items, sorts those into strata, and stores their answers.

    def items(self, instances: Sequence[Instance], record: Record) -> list[Record]:
        """A record for each instance, with the answers that fall into it."""
        raise NotImplementedError

    def span(self, item: Record) -> Offsets | None:
        """What a sheet marks in an item's text."""
        return (item.spans[0].start, item.spans[0].end) if item.spans else None

    def stratum(self, items: Sequence[Record]) -> tuple[Hashable, float]:
        """What the systems decided about one item, and how sure the first was."""
        raise NotImplementedError

    def answer(self, item: Record) -> Any:
        """As JSON that holds no text."""
        raise NotImplementedError

    def with_answer(self, item: Record, answer: Any) -> Record:
        raise NotImplementedError


def within(span: Annotation, instance: Instance) -> Annotation:
    """The span on the offsets of an instance's context."""
    start, end = span.start - instance.offset, span.end - instance.offset
    return replace(span, start=start, end=min(end, len(instance.context)), fragments=())
