"""Reading the labels that a pipeline is judged on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import RecordError, SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.core.task import get_task, is_linked
from sfda_spacy.evaluation.scoring import is_labelled
from sfda_spacy.evaluation.sheets.answers import read_sheet
from sfda_spacy.evaluation.sheets.keys import KEY
from sfda_spacy.formats import ReadOptions, read_records
from sfda_spacy.formats.rows import Rows

from ..inputs.rejects import check_policy
from ..query.audit import labelled_rows

_MOST_NAMED = 20


class Gold(NamedTuple):
    """The records of each task that has labels, an audit's rows, and what was skipped."""

    records: dict[str, list[Record]]
    audit: list[Any]
    skipped: list[dict[str, Any]]


def read_gold(
    path: str | Path | Rows, tasks: Sequence[str], reading: ReadOptions, on_error: str
) -> Gold:
    check_policy(on_error)
    bad: list[RecordError] = []
    audit: list[Any] = []
    reject = bad.append if on_error == "skip" else None
    answers = None if isinstance(path, Rows) else read_sheet(Path(path), reading, reject)
    if answers is not None:
        for other in {answer.question.task for answer in answers} - set(tasks):
            raise SfdaError(
                f"{path}: this sheet is for the {other} task, which the pipeline does not do. "
                "Pass the pipeline that it was drawn with."
            )
        records, audit = labelled_rows(answers, path)
        read = dict.fromkeys(tasks, records)
    else:
        read = _read(path, tasks, reading, reject)
    labelled = {task: read[task] for task in read if any(is_labelled(task, r) for r in read[task])}
    # Labels of another scheme are passed over, unless they are all that there is.
    fitting = {t: rows for t, rows in labelled.items() if not get_task(t).scorer().is_foreign(rows)}
    labelled = fitting or labelled
    if not labelled:
        raise SfdaError(f"{path}: has no {' or '.join(tasks)} labels. Check the pipeline.")
    bad = list({str(error): error for error in bad}.values())
    for error in bad[:_MOST_NAMED]:
        warn(f"Skipped {error}")
    if len(bad) > _MOST_NAMED:
        warn(f"Skipped {len(bad) - _MOST_NAMED:,} more. --json lists them all.")
    skipped = [{"file": e.place.file, "line": e.place.line, "cause": e.cause} for e in bad]
    return Gold(labelled, audit, skipped)


def _read(
    path: str | Path | Rows,
    tasks: Sequence[str],
    reading: ReadOptions,
    reject: Callable[[RecordError], None] | None,
) -> dict[str, list[Record]]:
    """One file's spans can be events or mentions, so it is read once for each of the two views."""
    relating = next((task for task in tasks if get_task(task).layer.links), None)
    if reading.links is not None and not relating:
        raise SfdaError("--links is for ordering, which the pipeline does not do. Leave it out.")
    views: dict[str | None, list[str]] = {}
    for task in tasks:
        if is_linked(get_task(task).layer):
            views.setdefault(relating or task, []).append(task)
        elif reading.links is None:
            views.setdefault(task if len(tasks) == 1 else None, []).append(task)
    if len(views) > 1 and str(path) == "-":
        raise SfdaError("A pipeline with these tasks reads its labels twice. Pass them as a file.")
    required = True if len(tasks) == 1 or list(views) == [None] else None
    read: dict[str, list[Record]] = {}
    for view, served in views.items():
        found = read_records(path, reading, labels=required, task=view, on_error=reject)
        read |= dict.fromkeys(served, list(map(_not_from_sheet, found)))
    return read


def _not_from_sheet(record: Record) -> Record:
    if KEY in record.extra:
        raise SfdaError(
            f"{record.place}: comes from `sfda query`, so it cannot be scored along with other "
            "data. Pass an audit sheet alone, as the file that it was written as."
        )
    return record
