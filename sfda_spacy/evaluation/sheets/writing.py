"""Writing a sheet for a person to fill in."""

from __future__ import annotations

import csv
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.formats.jsonl import EXCERPT
from sfda_spacy.formats.results import LONGEST_CELL
from sfda_spacy.tasks.time.labeller import SCATE_TYPES

from ..strata import field_of
from .keys import CLOSE, GUIDE_PAGE, ITEM, ITEMS_PAGE, KEY, OPEN, Question, displayed
from .markup import mark, markup_of

# Excel would run a CSV cell that starts with "=", and turn "May 2019" into a date.
CSV_PREFIX = "> "
_WIDTHS = {ITEM: 10, "id": 16, "text": 70, "entities": 90, "events": 90, "label": 12, KEY: 10}
_CHOICES = {"negation": "negated,affirmed,unsure", "time": "done,unsure", "events": "done,unsure"}
_GUIDES = {
    "negation": [
        f"Is the mention between {OPEN} and {CLOSE} negated in its text?",
        "In the label column, choose negated, affirmed or unsure.",
    ],
    "time": [
        "In the entities column, mark every time entity as {words|Type}, and correct wrong marks.",
        "Then choose done in the label column, also where there is no entity, or else unsure.",
        f"The types are: {', '.join(SCATE_TYPES)}.",
    ],
    "events": [
        "In the events column, mark every word that names an event as {word}, and correct wrong "
        "marks.",
        "Then choose done in the label column, also where there is no event, or else unsure.",
    ],
}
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
    if question.span is None:
        markup = markup_of(question.task)
        texts[markup.column] = mark(question.text, question.suggestion, markup)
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

    task, rows = questions[0].task, [_cells(question) for question in questions]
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
        sheet.column_dimensions[header.column_letter].width = _WIDTHS[header.value]
        for cell in cells:
            cell.alignment = Alignment(wrap_text=header.value != KEY, vertical="top")
            if isinstance(cell.value, str):
                cell.data_type, cell.quotePrefix = "s", True
        if header.value == "label":
            choices = DataValidation(type="list", formula1=f'"{_CHOICES[task]}"', allow_blank=True)
            choices.add(f"{cells[0].coordinate}:{cells[-1].coordinate}")
            sheet.add_data_validation(choices)
    guide = book.create_sheet(GUIDE_PAGE)
    guide.column_dimensions["A"].width = 100
    for number, line in enumerate([*_GUIDES[task], *_ALWAYS], start=1):
        guide.cell(number, 1, line).alignment = Alignment(wrap_text=True)
    book.save(path)


def _jsonl(questions: Sequence[Question], path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        for question in questions:
            fields: dict[str, Any] = {} if question.id is None else {"id": question.id}
            fields["text"] = question.text
            if question.span:
                start, end = question.span
                span = {"start": start, "end": end, "text": question.text[start:end]}
                fields |= {"spans": [span | {"negated": None}], EXCERPT: True}
            else:
                names = ("start", "end", "label")
                suggestion = [dict(zip(names, item, strict=True)) for item in question.suggestion]
                fields |= {field_of(question.task): None, "suggestion": suggestion}
            file.write(json.dumps(fields | {ITEM: question.number, KEY: question.key}) + "\n")
