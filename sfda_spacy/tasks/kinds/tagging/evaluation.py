"""How spans are scored, and corrected in a sheet.

In a sheet's cell a time entity stands as `since {May|Month-Of-Year}`, and an event as `she {fell}`.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sfda_spacy.core.errors import Place, RecordError, suggest
from sfda_spacy.core.records import Annotation, Instance, Record
from sfda_spacy.core.task import Labeller
from sfda_spacy.core.text import passages
from sfda_spacy.evaluation.scoring import Outcome, Scorer
from sfda_spacy.evaluation.sheets.form import CSV_PREFIX, Form, within
from sfda_spacy.evaluation.sheets.keys import GAP, Entity, Question, SheetRow, displayed
from sfda_spacy.formats import ReadOptions
from sfda_spacy.formats.fields.labels import LabelColumn
from sfda_spacy.formats.options import Request
from sfda_spacy.formats.records.jsonl import from_fields


class SpanScorer(Scorer):
    """Micro F1 over exact spans, and their types unless the task's layer has only one."""

    def outcomes(self, number: int, gold: Record, predicted: Record) -> Iterator[Outcome]:
        if self.layer not in gold.layers:
            return
        wanted, found = self._keyed(gold), self._keyed(predicted)
        for key in sorted(wanted | found):
            item = found.get(key) or wanted[key]
            if key not in found:
                item = Annotation(item.start, item.end, item.label, fragments=item.fragments)
            yield Outcome(number, item, key in wanted, key in found)

    def decisions(self, record: Record) -> list[set[Any]]:
        later = [start for start, _ in passages(record.text)[1:]]
        found: list[set[Any]] = [set() for _ in range(len(later) + 1)]
        for span in record.layers.get(self.layer, ()):
            found[bisect_right(later, span.start)].add((span.start, span.end, span.label))
        return found

    def _keyed(self, record: Record) -> dict[Any, Annotation]:
        spans = record.layers.get(self.layer, ())
        if label := self.task.layer.label:
            spans = tuple(replace(span, label=label) for span in spans)
        return {(s.fragments or ((s.start, s.end),), s.label): s for s in spans}


_MARK = re.compile(r"\{([^{}|]+)(?:\|([^{}|]*))?\}")


@dataclass(frozen=True)
class Markup:
    """How a task's spans stand in the sheet's `column`. A mark leaves out an `implied` type."""

    column: str
    form: str
    types: Sequence[str]
    implied: str | None = None


def writable(text: str, entities: Iterable[Annotation]) -> tuple[Entity, ...]:
    """Those of the entities that the markup can express."""
    kept: list[Entity] = []
    for item in sorted(entities, key=lambda item: item.start):
        words = text[item.start : item.end]
        plain = words and not (GAP.match(words) or GAP.match(words[-1]) or set(words) & set("{|}"))
        if plain and (not kept or kept[-1][1] <= item.start):
            kept.append((item.start, item.end, item.label))
    return tuple(kept)


def mark(text: str, entities: Sequence[Entity], markup: Markup) -> str:
    for start, end, label in reversed(entities):
        kind = "" if label == markup.implied else f"|{label}"
        text = f"{text[:start]}{{{text[start:end]}{kind}}}{text[end:]}"
    return text


def unmark(cell: str, text: str, markup: Markup, place: Place) -> list[Entity]:
    """The entities that `cell` marks in `text`. Spaces may differ between the two."""
    gaps = {index for gap in GAP.finditer(text) for index in range(*gap.span())}
    offsets = [index for index in range(len(text)) if index not in gaps]
    wanted, cell = GAP.sub("", text), GAP.sub("", cell)
    read, reached, found = "", 0, []
    for match in _MARK.finditer(cell):
        read += cell[reached : match.start()]
        reached = match.end()
        label = markup.implied if match[2] is None else match[2]
        if label is None or wanted.startswith(match[0], len(read)):
            read += match[0]
        else:
            found.append((len(read), len(read) + len(match[1]), label))
            read += match[1]
    if read + cell[reached:] != wanted:
        raise RecordError(
            place,
            f"the {markup.column} cell differs from the text in more than its marks. "
            f"Write {markup.form}, and change nothing else.",
        )
    return [(offsets[start], offsets[end - 1] + 1, label) for start, end, label in found]


def known_type(label: str, types: Iterable[str], place: Place) -> str:
    """The type's own spelling. Case, spaces and hyphens do not matter."""
    spellings = {re.sub(r"[\W_]", "", name).lower(): name for name in types}
    if name := spellings.get(re.sub(r"[\W_]", "", label).lower()):
        return name
    raise RecordError(place, f"an entity's type is unknown. {suggest(label, spellings.values())}")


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

    def label_in_json(self, question: Question, row: SheetRow) -> Any:
        return row.fields.get(self.layer)

    def read(
        self, question: Question, row: SheetRow, label: Any, column: LabelColumn
    ) -> Record | None:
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

    def _type(self, label: str, question: Question, row: SheetRow) -> str:
        """A task that names no types takes any."""
        if label and not self.markup.types:
            return label
        suggested = (kind for _, _, kind in question.suggestion)
        return known_type(label, [*self.markup.types, *suggested], row.place)
