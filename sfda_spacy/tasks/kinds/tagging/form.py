"""A sheet on which a person corrects the marks in a passage."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

from sfda_spacy.core.errors import RecordError
from sfda_spacy.core.records import Annotation, Instance, Record
from sfda_spacy.core.task import Labeller
from sfda_spacy.evaluation.sheets.form import CSV_PREFIX, Form, within
from sfda_spacy.evaluation.sheets.keys import Entity, Question, Row, displayed
from sfda_spacy.formats import ReadOptions
from sfda_spacy.formats.fields.labels import LabelColumn
from sfda_spacy.formats.options import Request
from sfda_spacy.formats.records.jsonl import from_fields

from .markup import Markup, known_type, mark, unmark, writable

_DONE = ("done", "ok", "yes", "true", "x", "1")
_MANY_SPANS = 4


class MarkupForm(Form):
    choices = ("done",)

    def __init__(self, task: Any) -> None:
        super().__init__(task)
        self.markup = Markup("entities", "each entity as {words|Type}", task.types)
        self.guide = [
            f"In the entities column, mark every {task.wording.find} as {{words|Type}}, and "
            "correct wrong marks.",
            "Then choose done in the label column, also where there is no entity, or else unsure.",
            *([f"The types are: {', '.join(task.types)}."] if task.types else ()),
        ]

    def suggest(self, pipeline: Labeller, chosen: Sequence[Instance]) -> list[tuple[Entity, ...]]:
        answers = pipeline.label([Record(instance.context) for instance in chosen])
        return [writable(record.text, self._spans(record)) for record in answers]

    def cells(self, question: Question) -> dict[str, str]:
        return {self.markup.column: mark(question.text, question.suggestion, self.markup)}

    def fields(self, question: Question) -> dict[str, Any]:
        names = ("start", "end", "label")
        suggestion = [dict(zip(names, item, strict=True)) for item in question.suggestion]
        return {self.layer: None, "suggestion": suggestion}

    def label_in_json(self, question: Question, row: Row) -> Any:
        return row.fields.get(self.layer)

    def read(self, question: Question, row: Row, label: Any, column: LabelColumn) -> Record | None:
        place, markup = row.place, self.markup
        word = "" if label is None else str(label).strip().lower()
        if word and word not in _DONE and not isinstance(label, list):
            raise RecordError(place, "the label is neither done nor unsure.")
        if row.is_json:
            given = label if isinstance(label, list) else row.fields.get("suggestion", "missing")
            request = Request(ReadOptions(), True, False, question.task)
            fields = {"text": question.text, self.layer: given}
            found = self._spans(from_fields(fields, place, request, column))
        elif markup.column not in row.fields:
            raise RecordError(place, f'the column "{markup.column}" is missing. Put it back.')
        else:
            cell = str(row.fields[markup.column] or "").lstrip()
            if displayed(str(row.fields["text"])) != displayed(question.text):
                cell = cell.removeprefix(CSV_PREFIX)
            found = [Annotation(*item) for item in unmark(cell, question.text, markup, place)]
        spans = [
            replace(item, label=self._type(item.label or markup.implied or "", question, row))
            for item in sorted(found, key=lambda item: item.start)
        ]
        # Corrected marks are a label even where "done" was forgotten.
        edited = tuple((item.start, item.end, item.label) for item in spans) != question.suggestion
        return Record(question.text).with_layer(self.layer, spans) if word or edited else None

    def items(self, instances: Sequence[Instance], record: Record) -> list[Record]:
        found = sorted(self._spans(record), key=lambda span: span.start)
        starts = [span.start for span in found]
        items = []
        for instance in instances:
            text, offset = instance.context, instance.offset
            first, stop = (bisect_left(starts, at) for at in (offset, offset + len(text)))
            inside = (within(span, instance) for span in found[first:stop])
            items.append(Record(text, record.id).with_layer(self.layer, inside))
        return items

    def stratum(self, items: Sequence[Record]) -> tuple[Hashable, float]:
        found = self._spans(items[0])
        differ = any(self.answer(item) != self.answer(items[0]) for item in items)
        decision = (bool(found) + (len(found) >= _MANY_SPANS), differ)
        if found:
            return decision, min(span.score or 0.0 for span in found)
        return decision, -self.room_for_misses(items[0].text)

    def room_for_misses(self, text: str) -> float:
        """A passage with no span has no score, but misses hide in long ones."""
        return len(text)

    def answer(self, item: Record) -> Any:
        return sorted([span.start, span.end, span.label] for span in self._spans(item))

    def with_answer(self, item: Record, answer: Any) -> Record:
        return item.with_layer(self.layer, (Annotation(*span) for span in answer))

    def _spans(self, record: Record) -> Sequence[Annotation]:
        return record.layers.get(self.layer, ())

    def _type(self, label: str, question: Question, row: Row) -> str:
        """A task that names no types takes any."""
        if label and not self.markup.types:
            return label
        suggested = (kind for _, _, kind in question.suggestion)
        return known_type(label, [*self.markup.types, *suggested], row.place)
