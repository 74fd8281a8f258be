"""How a task asks a person for labels, and the sheet that they fill in."""

from __future__ import annotations

import csv
import json
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from sfda_spacy.context.flags import FLAGS
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Annotation, Instance, Offsets, Record
from sfda_spacy.core.task import Labeller, Task, get_task
from sfda_spacy.formats.fields.labels import LabelColumn
from sfda_spacy.formats.tabular.results import LONGEST_CELL

from ..review.figures import WRONG_CONCEPT
from .keys import GUIDE_PAGE, ITEM, ITEMS_PAGE, KEY, Entity, Question, SheetRow, displayed

# Excel would run a CSV cell that starts with "=", and turn "May 2019" into a date.
CSV_PREFIX = "> "


class Form:
    """`choices` are the words of the label column, and `guide` the lines that explain them."""

    choices: Sequence[str]
    guide: Sequence[str]

    def __init__(self, task: Task) -> None:
        self.task, self.layer = task, task.layer.name
        self.asks_status = task.layer.attributes.keys() >= set(FLAGS)

    def suggest(self, pipeline: Labeller, chosen: Sequence[Instance]) -> list[tuple[Entity, ...]]:
        """For each instance, the marks that a person starts from."""
        return [() for _ in chosen]

    def cells(self, question: Question) -> dict[str, str]:
        """The columns of a spreadsheet beside the id, the text and the label."""
        return {}

    def fields(self, question: Question) -> dict[str, Any]:
        """The keys of a JSON line beside the id and the text."""
        raise NotImplementedError

    def label_in_json(self, question: Question, row: SheetRow) -> Any:
        raise NotImplementedError

    def read(
        self, question: Question, row: SheetRow, label: Any, column: LabelColumn
    ) -> Record | None:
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


@runtime_checkable
class Askable(Protocol):
    """A task that `query` can ask a person about."""

    def form(self) -> Form: ...


def form_of(task: Task) -> Form:
    if not isinstance(task, Askable):
        raise SfdaError(f"A sheet cannot ask about the {task.name} task.")
    return task.form()


def within(span: Annotation, instance: Instance) -> Annotation:
    """The span on the offsets of an instance's context."""
    start, end = span.start - instance.offset, span.end - instance.offset
    return replace(span, start=start, end=min(end, len(instance.context)), fragments=())


_WIDTHS = {ITEM: 10, "id": 16, "text": 70, "label": 12, KEY: 10}
_ALWAYS = [
    "Work from the top, and stop when you like. Change no other cell.",
    "This file holds patient text.",
]

Writer = Callable[[Sequence[Question], Path], None]


def writer_for(path: Path) -> Writer:
    writers = {".xlsx": _excel, ".csv": _csv, ".jsonl": _jsonl}
    if path.suffix.lower() not in writers:
        raise SfdaError(f"{path}: a sheet's name ends in .xlsx, .csv or .jsonl. Choose one.")
    return writers[path.suffix.lower()]


def _cells(question: Question, prefix: str = "") -> dict[str, Any]:
    texts = {"id": question.id or "", "text": question.marked}
    texts |= form_of(get_task(question.task)).cells(question)
    shown = {name: text and prefix + displayed(text) for name, text in texts.items()}
    return {ITEM: question.number, **shown, "label": None, KEY: question.key}


def _csv(questions: Sequence[Question], path: Path) -> None:
    rows = [_cells(question, CSV_PREFIX) for question in questions]
    # Excel takes a file without a byte order mark for Windows-1252.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def _excel(questions: Sequence[Question], path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.worksheet.datavalidation import DataValidation

    form, rows = form_of(get_task(questions[0].task)), [_cells(question) for question in questions]
    if any(len(str(value)) > LONGEST_CELL for row in rows for value in row.values()):
        raise SfdaError("A chosen text is too long for an Excel cell. Write a .jsonl sheet.")
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = ITEMS_PAGE, "A2"
    sheet.append(list(rows[0]))
    for row in rows:
        sheet.append(list(row.values()))
    for header, *cells in sheet.columns:
        header.font = Font(bold=True)
        sheet.column_dimensions[header.column_letter].width = _WIDTHS.get(header.value, 90)
        for cell in cells:
            cell.alignment = Alignment(wrap_text=header.value != KEY, vertical="top")
            if isinstance(cell.value, str):
                cell.data_type, cell.quotePrefix = "s", True
        if header.value == "label":
            words = ",".join([*form.choices, *[WRONG_CONCEPT] * form.asks_status, "unsure"])
            choices = DataValidation(type="list", formula1=f'"{words}"', allow_blank=True)
            choices.add(f"{cells[0].coordinate}:{cells[-1].coordinate}")
            sheet.add_data_validation(choices)
    guide = book.create_sheet(GUIDE_PAGE)
    guide.column_dimensions["A"].width = 100
    other_sense = [f"{WRONG_CONCEPT}: the marked words mean something else."] * form.asks_status
    for number, line in enumerate([*form.guide, *other_sense, *_ALWAYS], start=1):
        guide.cell(number, 1, line).alignment = Alignment(wrap_text=True)
    book.save(path)


def _jsonl(questions: Sequence[Question], path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        for question in questions:
            fields: dict[str, Any] = {} if question.id is None else {"id": question.id}
            fields["text"] = question.text
            fields |= form_of(get_task(question.task)).fields(question)
            file.write(json.dumps(fields | {ITEM: question.number, KEY: question.key}) + "\n")
