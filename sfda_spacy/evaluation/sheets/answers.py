"""What a person wrote in a sheet. Reading never changes the file, so no label is lost."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.formats import ReadOptions, jsonl
from sfda_spacy.formats.checks import checked
from sfda_spacy.formats.labels import LabelColumn
from sfda_spacy.formats.options import Request

from ..strata import field_of, tagged, with_tagged
from .keys import KEY, Question, displayed, question_of
from .markup import known_type, markup_of, unmark
from .rows import Row, sheet_rows
from .writing import CSV_PREFIX

_UNSURE = ("unsure", "?", "skip")
_DONE = ("done", "ok", "yes", "true", "x", "1")
_ERRORS_SHOWN = 20

OnError = Callable[[RecordError], None] | None


class Answer(NamedTuple):
    """`record` holds the label. It is None where the row is blank or the person was `unsure`."""

    question: Question
    record: Record | None
    unsure: bool = False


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


def unlabelled(question: Question) -> Record:
    if question.span is None:
        return Record(question.text)
    return Record(question.text, spans=(Annotation(*question.span),), excerpt=True)


def _add(answers: dict[str, Answer], answer: Answer) -> None:
    key = answer.question.key
    earlier = answers[key].record if key in answers else None
    if earlier is None:
        answers[key] = answer
    elif answer.record is not None and answer.record != earlier:
        place = answer.record.place or Place("A sheet")
        raise RecordError(place, f"repeats {earlier.place} with another label. Keep one.")


def _listed(errors: Sequence[RecordError]) -> Iterator[str]:
    yield from map(str, errors[:_ERRORS_SHOWN])
    if len(errors) > _ERRORS_SHOWN:
        yield f"{len(errors) - _ERRORS_SHOWN:,} more rows are damaged."
    yield "The sheet is unchanged, with all its labels."


def _answer(row: Row, labels: LabelColumn) -> Answer:
    place, fields = row.place, row.fields
    text = str(fields.get("text") or "")
    texts = [text] if row.is_json else _unprefixed(text)
    question = question_of(fields.get(KEY), texts, place, exact=row.is_json)
    value = _json_label(question, row) if row.is_json else fields["label"]
    word = "" if value is None else str(value).strip().lower()
    if word in _UNSURE:
        return Answer(question, None, unsure=True)
    record = replace(unlabelled(question), place=place)
    if question.span is None:
        found = _marked(question, row, value, word, labels)
        if found is None:
            return Answer(question, None)
        return Answer(question, checked(with_tagged(question.task, record, found)))
    try:
        negated = labels.read(value, place)
    except RecordError:
        raise RecordError(place, "the label is none of negated, affirmed and unsure.") from None
    spans = (Annotation(*question.span, negated=negated),)
    return Answer(question, None if negated is None else replace(record, spans=spans))


def _unprefixed(cell: str) -> list[str]:
    return [cell, cell.lstrip().removeprefix(CSV_PREFIX)]


def _json_label(question: Question, row: Row) -> Any:
    if question.span is None:
        return row.fields.get(field_of(question.task))
    match row.fields.get("spans"):
        case [{"start": start, "end": end} as span] if (start, end) == question.span:
            # A label one level too high is still a label.
            given = span.get("negated"), row.fields.get("negated"), row.fields.get("label")
            return next((value for value in given if value is not None), None)
    raise RecordError(row.place, '"spans" was edited. Change only its "negated".')


def _marked(
    question: Question, row: Row, value: Any, word: str, labels: LabelColumn
) -> tuple[Annotation, ...] | None:
    place, markup = row.place, markup_of(question.task)
    if word and word not in _DONE and not isinstance(value, list):
        raise RecordError(place, "the label is neither done nor unsure.")
    if row.is_json:
        given = value if isinstance(value, list) else row.fields.get("suggestion", "missing")
        request = Request(ReadOptions(), True, False, question.task)
        fields = {"text": question.text, field_of(question.task): given}
        found = tagged(question.task, jsonl.from_fields(fields, place, request, labels))
    elif markup.column not in row.fields:
        raise RecordError(place, f'the column "{markup.column}" is missing. Put it back.')
    else:
        cell = str(row.fields[markup.column] or "").lstrip()
        if displayed(str(row.fields["text"])) != displayed(question.text):
            cell = cell.removeprefix(CSV_PREFIX)
        found = tuple(Annotation(*item) for item in unmark(cell, question.text, markup, place))
    types = [*markup.types, *(label for _, _, label in question.suggestion)]
    items = tuple(
        replace(item, label=known_type(item.label or markup.implied or "", types, place))
        for item in sorted(found, key=lambda item: item.start)
    )
    # Corrected marks are a label even where "done" was forgotten.
    edited = tuple((item.start, item.end, item.label) for item in items) != question.suggestion
    return items if word or edited else None
