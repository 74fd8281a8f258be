"""Running a pipeline that is to be judged, so that it cannot see a label."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from spacy.language import Language

from sfda_spacy.core import task as core_task
from sfda_spacy.core.console import progress
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.pipelines import components_of, load_pipeline, task_of, tasks_of
from sfda_spacy.core.records import Record
from sfda_spacy.core.task import get_task
from sfda_spacy.inference import annotate_records, chunks

Pipeline = str | Path | Language


def open_pipelines(pipeline: Pipeline, other: Pipeline | None) -> tuple[list[Language], list[str]]:
    """The one or two pipelines, and the tasks that they share."""
    nlps = [_open(item) for item in (pipeline, other) if item is not None]
    ranked = sorted(tasks_of(nlps[0]), key=lambda task: task.rank)
    tasks = [task.name for task in ranked if task.name in components_of(nlps[-1])]
    if not tasks:
        raise SfdaError("--compare names a pipeline for another task. Pass one for the same task.")
    return nlps, tasks


def predict(nlp: Language, records: Sequence[Record], task: str | None = None) -> list[Record]:
    """The pipeline's answers. It is shown what `without_labels` leaves, and no more."""
    answers: list[Record] = []
    with (
        nlp.select_pipes(disable=set_aside(nlp, task)),
        progress("Labelling", sum(len(record.text) for record in records)) as advance,
    ):
        for chunk in chunks(without_labels(record, task) for record in records):
            answers += annotate_records(nlp, chunk)
            advance(sum(len(record.text) for record in chunk))
    return answers


def without_labels(record: Record, task: str | None = None) -> Record:
    return get_task(task).without_labels(record) if task else core_task.without_labels(record)


def paths_among(*items: object) -> list[Path]:
    return [Path(item) for item in items if isinstance(item, str | Path)]


def set_aside(nlp: Language, task: str | None) -> list[str]:
    """Relations are judged on the gold spans. No other task needs them, and they are slow."""
    layers = {name: own.layer for name, pipe in nlp.pipeline if (own := task_of(pipe))}
    if links := task and get_task(task).layer.links:
        return [name for name, layer in layers.items() if layer.given or layer.name == links]
    idle = [name for name, layer in layers.items() if layer.links]
    return idle if len(idle) < len(layers) else []


def _open(pipeline: Pipeline) -> Language:
    nlp = pipeline if isinstance(pipeline, Language) else load_pipeline(pipeline)
    tasks_of(nlp, "The pipeline" if nlp is pipeline else pipeline)
    return nlp
