"""Whatever a user passes as `--labelled`: sheets, reviews of what `find` found, and other data."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from sfda_spacy.context.flags import FLAGS, STATUSES, flags_of
from sfda_spacy.core.console import say, warn
from sfda_spacy.core.errors import OnError, SfdaError
from sfda_spacy.core.records import Annotation, Instance, Record
from sfda_spacy.core.task import Task
from sfda_spacy.evaluation.learnt import fingerprints
from sfda_spacy.evaluation.review.figures import UNSURE, WRONG_CONCEPT
from sfda_spacy.evaluation.sheets.answers import Answer, merged, read_sheet
from sfda_spacy.formats import ReadOptions, read_records
from sfda_spacy.formats.files.folders import files_in

from .data import Data
from .reviews import Reviewed, by_row, mention_of, read_reviewed, tying
from .sampling import for_labels


@dataclass(frozen=True)
class Labelled:
    """The `answers` of sheets, the `reviewed` rows of `find`, and the records of `other` data."""

    path: Data
    other: list[Record]
    answers: list[Answer] = field(default_factory=list)
    reviewed: list[Reviewed] = field(default_factory=list)

    @property
    def answered(self) -> list[Record]:
        """The records that a person was asked about. A note has all its reviewed mentions."""
        sheets = [answer.record for answer in self.answers if answer.record]
        return sheets + _as_records(row for row in self.reviewed if row.answer in STATUSES)

    @property
    def records(self) -> list[Record]:
        return self.answered + self.other

    def instances(self, task: Task, labels: Sequence[str]) -> list[Instance]:
        """An instance's document is the first of `records` that has its record's id."""
        firsts: dict[object, int] = {}
        found = [
            replace(instance, document=firsts.setdefault(record.id or number, number))
            for number, record in enumerate(self.records)
            for instance in task.gold(record, labels)
        ]
        marks = [row.answer == WRONG_CONCEPT for row in self.reviewed]
        if not (found or any(marks) or any(answer.wrong_concept for answer in self.answers)):
            raise SfdaError(f"{self.path}: no item has a label yet.")
        return found

    def fingerprints(self, task: Task, labels: Sequence[str]) -> dict[str, str]:
        """A reviewed row may come back with its note or without, so both forms are kept."""
        rows = [(r.id, instance) for r in self.records for instance in task.gold(r, labels)]
        forms = (form for row in self.reviewed for form in (row.passage, row.record))
        return fingerprints(task.name, rows + [(r.id, task.instances(r)[0]) for r in forms])

    def tying(self, notes: Iterable[Record], name: object) -> Iterator[Record]:
        return tying(self.reviewed, notes, name)

    def for_training(self) -> Labelled:
        """Without any row of an audit, and with one answer to each reviewed row."""
        groups = by_row(self.reviewed)
        free = [copies for copies in groups if not any(row.draws for row in copies)]
        answers = [answer for answer in self.answers if not answer.question.audit]
        audited = len(groups) - len(free) + len(self.answers) - len(answers)
        if audited and not (free or answers or self.other):
            raise SfdaError(
                f"{self.path}: holds only an audit, which is for `sfda evaluate` and never trains. "
                "Answer rows under Correct in the page, or a sheet of another --strategy."
            )
        if audited:
            say(f"{self.path}: left out the {audited:,} rows of an audit, which never train.")
        sure = [[row for row in copies if row.answer != UNSURE] for copies in free]
        rows = [copies[0] for copies in sure if len({row.answer for row in copies}) == 1]
        if disputed := sum(map(bool, sure)) - len(rows):
            warn(f"{self.path}: left out {disputed:,} rows on which the reviewers differ.")
        if rows:
            wrong = sum(row.answer == WRONG_CONCEPT for row in rows)
            same = sum(row.answer == row.found for row in rows)
            say(
                f"{self.path}: rows corrected: {len(rows) - wrong - same:,}, confirmed: {same:,}, "
                f"marked as the wrong concept: {wrong:,}. No other row counts as a label."
            )
        return replace(self, answers=answers, reviewed=rows)


def files_of(path: Data) -> list[Data]:
    return list(files_in(path, None)) if isinstance(path, Path) and path.is_dir() else [path]


def read_labelled(path: Data, task: Task, reading: ReadOptions, on_error: OnError) -> Labelled:
    """A file, rows, or a folder with any mixture of files."""
    options, files = for_labels(reading), files_of(path)
    answers, reviewed, ordinary = list[Answer](), list[Reviewed](), list[Data]()
    for file in files:
        sheet = read_sheet(file, options, on_error) if isinstance(file, Path) else None
        rows = read_reviewed(file, on_error) if sheet is None else None
        answers += sheet or ()
        reviewed += rows or ()
        ordinary += [file] if sheet is None and rows is None else []
    for other in {answer.question.task for answer in answers} - {task.name}:
        raise SfdaError(f"{path}: holds a sheet for the {other} task, not for {task.name}.")
    if reviewed and task.layer.attributes.keys().isdisjoint(FLAGS):
        raise SfdaError(f"{path}: holds statuses from `sfda find`, which {task.name} has none of.")
    records = [
        record
        for source in (ordinary if len(ordinary) < len(files) else [path])
        for record in read_records(source, options, labels=True, task=task.name, on_error=on_error)
    ]
    return Labelled(path, records, merged(answers, on_error), reviewed)


def _as_records(rows: Iterable[Reviewed]) -> list[Record]:
    records: dict[object, Record] = {}
    spans: dict[object, dict[int, Annotation]] = defaultdict(dict)
    for row in rows:
        note = (row.note.id, row.note.text) if row.note else id(row)
        span, status = mention_of(row.record), str(row.answer)
        records[note] = row.record
        # By its place, since a term of two concepts gives two rows for the same words.
        spans[note][span.start] = replace(
            span,
            extra={"concept": row.concept, "found_status": row.found},
            attributes={"status": status, **flags_of(status)},
        )
    return [
        record.with_layer("spans", map(spans[note].get, sorted(spans[note])))
        for note, record in records.items()
    ]
