"""Reading the labels that a pipeline is judged on."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..console import warn
from ..errors import RecordError, SfdaError, suggest
from ..evaluation.scoring import is_labelled
from ..formats import ReadOptions, read_records
from ..types import Record
from .query_answers import read_sheet
from .query_audit import labelled_rows
from .query_keys import KEY
from .rejects import POLICIES

_MOST_NAMED = 20


class Gold(NamedTuple):
    """The records of each task that has labels, an audit's rows, and what was skipped."""

    records: dict[str, list[Record]]
    audit: list[Any]
    skipped: list[dict[str, Any]]


def read_gold(path: str | Path, tasks: Sequence[str], reading: ReadOptions, on_error: str) -> Gold:
    if on_error not in POLICIES:
        raise SfdaError(f'--on-error cannot be "{on_error}". {suggest(on_error, POLICIES)}')
    bad: list[RecordError] = []
    audit: list[Any] = []
    if (answers := read_sheet(Path(path), reading)) is not None:
        records, audit = labelled_rows(answers, path)
    else:
        task = tasks[0] if len(tasks) == 1 else None
        reject = bad.append if on_error == "skip" else None
        found = read_records(path, reading, labels=True, task=task, on_error=reject)
        records = list(map(_not_from_sheet, found))
    labelled = {task: records for task in tasks if any(is_labelled(task, r) for r in records)}
    if not labelled:
        raise SfdaError(f"{path}: has no {' or '.join(tasks)} labels. Check the pipeline.")
    for error in bad[:_MOST_NAMED]:
        warn(f"Skipped {error}")
    if len(bad) > _MOST_NAMED:
        warn(f"Skipped {len(bad) - _MOST_NAMED:,} more. --json lists them all.")
    skipped = [{"file": e.place.file, "line": e.place.line, "cause": e.cause} for e in bad]
    return Gold(labelled, audit, skipped)


def _not_from_sheet(record: Record) -> Record:
    if KEY in record.extra:
        raise SfdaError(
            f"{record.place}: comes from `sfda query`, so it cannot be scored along with other "
            "data. Pass an audit sheet alone, as the file that it was written as."
        )
    return record
