"""`sfda evaluate`: a pipeline's scores on labelled data."""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from ..errors import SfdaError
from ..evaluation import resampling, scoring
from ..evaluation.mistakes import mistakes
from ..evaluation.scoring import Outcome
from ..evaluation.vocabulary import by_vocabulary, words
from ..formats import ReadOptions, read_records, with_label_files
from ..storage import output_path
from ..types import Record
from .environment import prepare
from .evaluate_running import Pipeline, open_pipelines, paths_among, predict
from .query_answers import read_sheet
from .query_audit import as_in_notes, audit_scores, labelled_rows
from .query_keys import KEY


def evaluate(
    pipeline: Pipeline,
    gold: str | Path,
    *,
    compare: Pipeline | None = None,
    errors: str | Path | None = None,
    source_vocabulary: str | Path | None = None,
    seed: int = 0,
    reading: ReadOptions = ReadOptions(),
    force: bool = False,
    gpu_id: int = -1,
    code: Path | None = None,
) -> dict[str, Any]:
    """Score a pipeline on `gold`, and return what `sfda evaluate --json` prints."""
    prepare(gpu_id, code)
    inputs = paths_among(pipeline, *with_label_files(gold), compare, source_vocabulary, code)
    with output_path(errors, force=force, inputs=inputs) if errors else nullcontext() as target:
        nlps, tasks = open_pipelines(pipeline, compare)
        records, audit = _read_gold(gold, tasks, reading)
        if audit and source_vocabulary:
            raise SfdaError(
                "An audit is too small to split by vocabulary. Drop --source-vocabulary."
            )
        known = _vocabulary(source_vocabulary) if source_vocabulary else None
        answers = [predict(nlp, records) for nlp in nlps]
        results, found = {}, []
        for task in (task for task in tasks if any(_is_labelled(task, r) for r in records)):
            answers = as_in_notes(task, records, audit, answers) if audit else answers
            systems = [scoring.outcomes(task, records, predicted) for predicted in answers]
            if audit:
                results[task] = audit_scores(task, audit, systems, seed)
            else:
                results[task] = _scores(task, records, systems, seed)
            if known is not None:
                results[task]["vocabulary"] = by_vocabulary(task, records, systems[0], known)
            found += list(mistakes(task, records, systems[0])) if target else []
        if not results:
            raise SfdaError(f"{gold}: has no {' or '.join(tasks)} labels. Check the pipeline.")
        if target:
            target.write_text("".join(json.dumps(row) + "\n" for row in found), encoding="utf-8")
    first = next(iter(results.values()))
    return first if len(results) == 1 else first | {"tasks": results}


def _read_gold(
    gold: str | Path, tasks: Sequence[str], reading: ReadOptions
) -> tuple[list[Record], list[Any]]:
    if (answers := read_sheet(Path(gold), reading)) is not None:
        return labelled_rows(answers, gold)
    task = tasks[0] if len(tasks) == 1 else None
    records = []
    for record in read_records(gold, reading, labels=True, task=task):
        if KEY in record.extra:
            raise SfdaError(
                f"{record.place}: comes from `sfda query`, so it cannot be scored along with other "
                "data. Pass an audit sheet alone, as the file that it was written as."
            )
        records.append(record)
    return records, []


def _is_labelled(task: str, record: Record) -> bool:
    if task == "negation":
        return any(span.negated is not None for span in record.spans or ())
    return record.times is not None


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
    return {word for record in read_records(path) for word in words(record.text)}
