"""`sfda evaluate`: a pipeline's scores on labelled data."""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NamedTuple

from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import RecordError, SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.core.task import Task, get_task, is_linked
from sfda_spacy.evaluation import resampling, scoring
from sfda_spacy.evaluation.learnt import Learnt
from sfda_spacy.evaluation.profile import by_vocabulary, known_words, words
from sfda_spacy.evaluation.scoring import (
    Comparison,
    Outcome,
    is_labelled,
    read_label_map,
    scorer_of,
)
from sfda_spacy.evaluation.sheets.form import form_of
from sfda_spacy.evaluation.sheets.keys import KEY
from sfda_spacy.evaluation.tables import mistakes
from sfda_spacy.formats import ReadOptions, read_records, with_label_files
from sfda_spacy.formats.rows import Rows
from sfda_spacy.storage import output_path

from .audit import read_review, score_review
from .environment import prepare
from .inputs.data import check_policy, open_data, warning
from .inputs.reviews import Reviewed, tying
from .judging import Pipeline, open_pipelines, paths_among, predict, set_aside
from .query.audit import Filled, as_in_notes, audit_scores, read_filled
from .query.statuses import status_figures

_MOST_NAMED = 20


def evaluate(
    pipeline: Pipeline,
    gold: Any,
    *,
    notes: Any = None,
    compare: Pipeline | None = None,
    errors: str | Path | None = None,
    source_vocabulary: str | Path | None = None,
    label_map: str | Path | None = None,
    coarse: bool = False,
    seed: int = 0,
    reading: ReadOptions = ReadOptions(),
    on_error: str = "stop",
    force: bool = False,
    gpu_id: int = -1,
    code: Path | None = None,
) -> dict[str, Any]:
    """Score a pipeline on `gold`, and return what `sfda evaluate --json` prints.

    `gold` is a path, a table, or a list of dicts. If it is a review of what `find` found, `notes`
    may give the notes that its rows come from.
    """
    gold = open_data(gold, "gold")
    prepare(gpu_id, code)
    inputs = paths_among(pipeline, *with_label_files(gold), compare, source_vocabulary, code)
    inputs += reading.files + paths_among(label_map, notes)
    options = Comparison(
        read_label_map(label_map, Path(str(gold)).stem) if label_map else None, coarse
    )
    with output_path(errors, force=force, inputs=inputs) if errors else nullcontext() as target:
        if reviewed := read_review(gold, warning(on_error)):
            if source_vocabulary or options != Comparison():
                raise SfdaError(
                    "A review has statuses. Drop --source-vocabulary, --label-map and --coarse."
                )
            _give_notes(reviewed, notes, reading, on_error)
            result, found = score_review([pipeline, *filter(None, [compare])], reviewed, gold)
            _write(found, target)
            return result
        if notes is not None:
            raise SfdaError(f"--notes is for a table from `sfda find`, and {gold} is none.")
        nlps, tasks = open_pipelines(pipeline, compare)
        learnt = Learnt.of(nlp.meta for nlp in nlps)
        labelled, sheet, skipped = read_gold(gold, tasks, reading, on_error, learnt)
        audit = sheet.rows if sheet else []
        if audit and source_vocabulary:
            raise SfdaError(
                "An audit is too small to split by vocabulary. Drop --source-vocabulary."
            )
        if audit and options != Comparison():
            raise SfdaError("An audit has the pipeline's own types. Drop --label-map and --coarse.")
        known = _vocabulary(source_vocabulary) if source_vocabulary else None
        results, found = {}, []
        runs: dict[object, list[list[Record]]] = {}
        for task, records in labelled.items():
            job = get_task(task)
            records, seen = (
                (records, sheet.learnt) if sheet else _unseen(job, records, learnt, gold)
            )
            # One run serves all the tasks that are shown the same.
            shown = id(records), type(job).without_labels, *set_aside(nlps[0], task)
            if shown not in runs:
                runs[shown] = [predict(nlp, records, task) for nlp in nlps]
            answers = runs[shown]
            answers = as_in_notes(task, records, audit, answers) if audit else answers
            pairs = [
                scorer_of(job).comparable(records, predicted, options) for predicted in answers
            ]
            systems = [scoring.outcomes(task, *pair) for pair in pairs]
            if not any(item.gold for item in systems[0]):
                warn(
                    f"{gold}: the labels hold no {job.wording.find}, so recall and F1 say nothing. "
                    "Label more text."
                )
            if audit:
                results[task] = audit_scores(task, audit, systems, seed)
            else:
                results[task] = _scores(task, records, systems, seed)
                results[task] |= scorer_of(job).details(systems[0], answers[0])
            if sheet and audit and form_of(job).asks_status:
                results[task] |= status_figures(audit, answers[0], sheet.answers, seen)
            elif seen:
                results[task]["learnt"] = seen
                warn(f"{gold}: left out {seen:,} items that the pipeline learnt from.")
            if known is not None:
                results[task]["vocabulary"] = by_vocabulary(task, records, systems[0], known)
            found += list(mistakes(task, records, systems[0])) if target else []
        _write(found, target)
    first = next(iter(results.values())) | ({"skipped": skipped} if skipped else {})
    return first if len(results) == 1 else first | {"tasks": results}


def _give_notes(rows: Sequence[Reviewed], notes: Any, reading: ReadOptions, on_error: str) -> None:
    if notes is not None:
        data = open_data(notes, "notes")
        deque(tying(rows, read_records(data, reading, on_error=warning(on_error)), data), maxlen=0)
    elif reading != ReadOptions():
        raise SfdaError(
            "With a review, the flags for reading describe --notes. Pass it, or drop them."
        )


def _unseen(
    task: Task, records: list[Record], learnt: Learnt, name: object
) -> tuple[list[Record], int]:
    """Labels that all were learnt from can only be meant as a check of that."""
    kept, count = learnt.left_out(task, records)
    if count and not any(is_labelled(task.name, record) for record in kept):
        warn(f"{name}: the pipeline learnt from all of this, so expect lower scores on other text.")
        return records, 0
    return (kept if count else records), count


def _write(mistakes: Sequence[dict[str, Any]], target: Path | None) -> None:
    if target:
        target.write_text("".join(json.dumps(row) + "\n" for row in mistakes), encoding="utf-8")


def _scores(
    task: str, records: Sequence[Record], systems: list[list[Outcome]], seed: int
) -> dict[str, Any]:
    unit, table = resampling.cluster_counts(records, *systems)
    draws = resampling.bootstrap(task, table, seed)
    result = {
        "task": task,
        **scoring.summary(task, systems[0]),
        "intervals": resampling.intervals(draws[:, 0], len(table)),
        "resampled": {"unit": unit, "count": len(table)},
        "labels": scoring.by_label(task, systems[0]),
        "calibration_error": scoring.calibration(systems[0]),
    }
    if len(systems) > 1:
        other = scoring.summary(task, systems[1])
        result["comparison"] = {
            "other": other,
            "gain": {name: result[name] - other[name] for name in scoring.METRICS},
            "intervals": resampling.intervals(draws[:, 0] - draws[:, 1], len(table)),
            "p_value": resampling.p_value(task, table, seed),
        }
    return result


def _vocabulary(path: str | Path) -> set[str]:
    if (known := known_words(path)) is not None:
        return known
    return {word for record in read_records(path) for word in words(record.text)}


class Gold(NamedTuple):
    """The records of each task that has labels, the sheet if it is one, and what was skipped."""

    records: dict[str, list[Record]]
    sheet: Filled | None
    skipped: list[dict[str, Any]]


def read_gold(
    path: str | Path | Rows,
    tasks: Sequence[str],
    reading: ReadOptions,
    on_error: str,
    learnt: Learnt,
) -> Gold:
    check_policy(on_error)
    bad: list[RecordError] = []
    reject = bad.append if on_error == "skip" else None
    is_rows = isinstance(path, Rows)
    sheet = None if is_rows else read_filled(Path(str(path)), tasks, reading, reject, learnt)
    read = dict.fromkeys(tasks, sheet.records) if sheet else _read(path, tasks, reading, reject)
    labelled = {task: read[task] for task in read if any(is_labelled(task, r) for r in read[task])}
    # Labels of another scheme are passed over, unless they are all that there is.
    fitting = {
        t: rows for t, rows in labelled.items() if not scorer_of(get_task(t)).is_foreign(rows)
    }
    labelled = fitting or labelled
    if not labelled:
        raise SfdaError(f"{path}: has no {' or '.join(tasks)} labels. Check the pipeline.")
    bad = list({str(error): error for error in bad}.values())
    for error in bad[:_MOST_NAMED]:
        warn(f"Skipped {error}")
    if len(bad) > _MOST_NAMED:
        warn(f"Skipped {len(bad) - _MOST_NAMED:,} more. --json lists them all.")
    skipped = [{"file": e.place.file, "line": e.place.line, "cause": e.cause} for e in bad]
    return Gold(labelled, sheet, skipped)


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
