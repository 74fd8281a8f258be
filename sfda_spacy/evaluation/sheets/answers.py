"""What a person wrote in a sheet. Reading never changes the file, so no label is lost."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sfda_spacy.core.errors import OnError, Place, RecordError, SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.core.task import get_task
from sfda_spacy.formats import ReadOptions
from sfda_spacy.formats.fields.checks import checked
from sfda_spacy.formats.fields.columns import key
from sfda_spacy.formats.fields.labels import LabelColumn

from ..review.figures import WRONG_CONCEPT
from .form import CSV_PREFIX, form_of
from .keys import KEY, Question, SheetRow, question_of, sheet_rows

_UNSURE = ("unsure", "?", "skip")
_ERRORS_SHOWN = 20


class Answer(NamedTuple):
    """`record` holds the label. It is None where the row is blank or the person was `unsure`.

    They count as unsure of the label too if they marked the mention as the `wrong_concept`.
    """

    question: Question
    record: Record | None
    unsure: bool = False
    wrong_concept: bool = False


def read_sheet(
    path: Path, reading: ReadOptions = ReadOptions(), on_error: OnError = None
) -> list[Answer] | None:
    """An answer for each row, or None if the file is not a sheet. Names all bad rows at once."""
    rows = sheet_rows(path)
    if rows is None:
        return None
    labels = LabelColumn(reading.zero_means)
    answers: dict[str, Answer] = {}
    errors = []
    for row in rows:
        try:
            if isinstance(row, RecordError):
                raise row
            _add(answers, _answer(row, labels))
        except RecordError as error:
            errors.append(error)
    for fault in errors:
        if on_error is None:
            raise SfdaError("\n".join(_listed(errors)))
        on_error(fault)
    labels.finish()
    return list(answers.values())


def merged(answers: Iterable[Answer], on_error: OnError) -> list[Answer]:
    """One answer to each question of several sheets."""
    kept: dict[str, Answer] = {}
    for answer in answers:
        try:
            _add(kept, answer)
        except RecordError as error:
            if on_error is None:
                raise
            on_error(error)
    return list(kept.values())


def _add(answers: dict[str, Answer], answer: Answer) -> None:
    asked = answer.question.key
    earlier = answers[asked].record if asked in answers else None
    if earlier is None:
        answers[asked] = answer
    elif answer.record is not None and answer.record != earlier:
        place = answer.record.place or Place("A sheet")
        raise RecordError(place, f"repeats {earlier.place} with another label. Keep one.")


def _listed(errors: Sequence[RecordError]) -> Iterator[str]:
    yield from map(str, errors[:_ERRORS_SHOWN])
    if len(errors) > _ERRORS_SHOWN:
        yield f"{len(errors) - _ERRORS_SHOWN:,} more rows are damaged."
    yield "The sheet is unchanged, with all its labels."


def _answer(row: SheetRow, labels: LabelColumn) -> Answer:
    place, fields = row.place, row.fields
    text = str(fields.get("text") or "")
    texts = [text] if row.is_json else _unprefixed(text)
    question = question_of(fields.get(KEY), texts, place, exact=row.is_json)
    form = form_of(get_task(question.task))
    label = form.label_in_json(question, row) if row.is_json else fields["label"]
    if str(label).strip().lower() in _UNSURE:
        return Answer(question, None, unsure=True)
    if form.asks_status and key(str(label)) == key(WRONG_CONCEPT):
        return Answer(question, None, unsure=True, wrong_concept=True)
    record = form.read(question, row, label, labels)
    return Answer(question, record and checked(replace(record, place=place)))


def _unprefixed(cell: str) -> list[str]:
    return [cell, cell.lstrip().removeprefix(CSV_PREFIX)]
