"""`sfda evaluate`: a pipeline's scores on labelled data."""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.core.task import get_task
from sfda_spacy.evaluation import resampling, scoring
from sfda_spacy.evaluation.profile import by_vocabulary, known_words, words
from sfda_spacy.evaluation.scoring import Comparison, Outcome, read_label_map
from sfda_spacy.evaluation.tables import mistakes
from sfda_spacy.formats import ReadOptions, read_records, with_label_files
from sfda_spacy.storage import output_path

from ..environment import prepare
from ..inputs.data import open_data
from ..query.audit import as_in_notes, audit_scores
from .gold import read_gold
from .running import Pipeline, open_pipelines, paths_among, predict, set_aside


def evaluate(
    pipeline: Pipeline,
    gold: Any,
    *,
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

    `gold` is a path, a table, or a list of dicts.
    """
    gold = open_data(gold, "gold")
    prepare(gpu_id, code)
    inputs = paths_among(pipeline, *with_label_files(gold), compare, source_vocabulary, code)
    inputs += reading.files + paths_among(label_map)
    options = Comparison(
        read_label_map(label_map, Path(str(gold)).stem) if label_map else None, coarse
    )
    with output_path(errors, force=force, inputs=inputs) if errors else nullcontext() as target:
        nlps, tasks = open_pipelines(pipeline, compare)
        labelled, audit, skipped = read_gold(gold, tasks, reading, on_error)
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
            # One run serves all the tasks that are shown the same.
            shown = id(records), type(job).without_labels, *set_aside(nlps[0], task)
            if shown not in runs:
                runs[shown] = [predict(nlp, records, task) for nlp in nlps]
            answers = runs[shown]
            answers = as_in_notes(task, records, audit, answers) if audit else answers
            pairs = [job.scorer().comparable(records, predicted, options) for predicted in answers]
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
                results[task] |= job.scorer().details(systems[0], answers[0])
            if known is not None:
                results[task]["vocabulary"] = by_vocabulary(task, records, systems[0], known)
            found += list(mistakes(task, records, systems[0])) if target else []
        if target:
            target.write_text("".join(json.dumps(row) + "\n" for row in found), encoding="utf-8")
    first = next(iter(results.values())) | ({"skipped": skipped} if skipped else {})
    return first if len(results) == 1 else first | {"tasks": results}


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
