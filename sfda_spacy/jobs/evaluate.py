"""`sfda evaluate`: a pipeline's scores on labelled data."""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..console import progress
from ..docs import annotate_records, components_of
from ..errors import SfdaError
from ..evaluation import resampling, scoring
from ..evaluation.mistakes import mistakes
from ..evaluation.scoring import Outcome
from ..evaluation.vocabulary import by_vocabulary, words
from ..formats import ReadOptions, read_records
from ..storage import output_path
from ..types import Annotation, Record
from .annotate_chunks import chunks
from .environment import load_pipeline, prepare

Pipeline = str | Path | Language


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
    named = (pipeline, gold, compare, source_vocabulary, code)
    inputs = [Path(item) for item in named if isinstance(item, str | Path)]
    with output_path(errors, force=force, inputs=inputs) if errors else nullcontext() as target:
        nlps = [open_pipeline(item) for item in (pipeline, compare) if item is not None]
        tasks = [task for task in components_of(nlps[0]) if task in components_of(nlps[-1])]
        if not tasks:
            raise SfdaError(f"{compare}: is for another task, so there is nothing to compare.")
        only = tasks[0] if len(tasks) == 1 else None
        records = list(read_records(gold, reading, labels=True, task=only))
        known = _vocabulary(source_vocabulary) if source_vocabulary else None
        answers = [predict(nlp, records) for nlp in nlps]
        results, found = {}, []
        for task in tasks:
            systems = [scoring.outcomes(task, records, predicted) for predicted in answers]
            if only or systems[0]:
                results[task] = _scores(task, records, systems, seed)
                if known is not None:
                    results[task]["vocabulary"] = by_vocabulary(task, records, systems[0], known)
                found += mistakes(task, records, systems[0]) if target else []
        if target:
            target.write_text("".join(json.dumps(row) + "\n" for row in found), encoding="utf-8")
    first = next(iter(results.values()))
    return first if len(results) == 1 else first | {"tasks": results}


def open_pipeline(pipeline: Pipeline) -> Language:
    nlp = pipeline if isinstance(pipeline, Language) else load_pipeline(pipeline)
    if not components_of(nlp):
        name = "The pipeline" if nlp is pipeline else pipeline
        raise SfdaError(
            f'{name} has no negation or time component. Pass the "model" that `sfda adapt` wrote.'
        )
    return nlp


def predict(nlp: Language, records: Sequence[Record]) -> list[Record]:
    """The pipeline's answers. It is shown the text and where the mentions are, and no more."""
    answers: list[Record] = []
    with progress("Labelling", sum(len(record.text) for record in records)) as advance:
        for chunk in chunks(map(without_labels, records)):
            answers += annotate_records(nlp, chunk)
            advance(sum(len(record.text) for record in chunk))
    return answers


def without_labels(record: Record) -> Record:
    spans = record.spans and tuple(Annotation(s.start, s.end, s.label) for s in record.spans)
    return Record(record.text, record.id, spans, excerpt=record.excerpt, place=record.place)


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
