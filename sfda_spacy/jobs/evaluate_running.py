"""Running a pipeline that is to be judged, so that it cannot see a label."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from spacy.language import Language

from ..console import progress
from ..docs import annotate_records, components_of
from ..errors import SfdaError
from ..types import Annotation, Record
from .annotate_chunks import chunks
from .environment import load_pipeline

Pipeline = str | Path | Language


def open_pipelines(pipeline: Pipeline, other: Pipeline | None) -> tuple[list[Language], list[str]]:
    """The one or two pipelines, and the tasks that they share."""
    nlps = [_open(item) for item in (pipeline, other) if item is not None]
    tasks = sorted(components_of(nlps[0]).keys() & components_of(nlps[-1]).keys())
    if not tasks:
        raise SfdaError("--compare names a pipeline for another task. Pass one for the same task.")
    return nlps, tasks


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


def paths_among(*items: object) -> list[Path]:
    return [Path(item) for item in items if isinstance(item, str | Path)]


def _open(pipeline: Pipeline) -> Language:
    nlp = pipeline if isinstance(pipeline, Language) else load_pipeline(pipeline)
    if not components_of(nlp):
        name = "The pipeline" if nlp is pipeline else pipeline
        raise SfdaError(
            f'{name} has no negation or time component. Pass the "model" that `sfda adapt` wrote.'
        )
    return nlp
