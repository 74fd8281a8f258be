"""Running a pipeline that is to be judged, so that it cannot see a label."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from spacy.language import Language

from sfda_spacy.core.console import progress
from sfda_spacy.core.docs import TASK_OF_FACTORY, annotate_records, components_of
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Annotation, Record, Relation

from ..annotate.chunks import chunks
from ..environment import load_pipeline

Pipeline = str | Path | Language

# The order of tasks in a result, whose top is the first of them.
_TASKS = ("ordering", "events", "negation", "time")


def open_pipelines(pipeline: Pipeline, other: Pipeline | None) -> tuple[list[Language], list[str]]:
    """The one or two pipelines, and the tasks that they share."""
    nlps = [_open(item) for item in (pipeline, other) if item is not None]
    tasks = [task for task in _TASKS if all(task in components_of(nlp) for nlp in nlps)]
    if not tasks:
        raise SfdaError("--compare names a pipeline for another task. Pass one for the same task.")
    return nlps, tasks


def predict(nlp: Language, records: Sequence[Record], task: str | None = None) -> list[Record]:
    """The pipeline's answers. It is shown what `without_labels` leaves, and no more."""
    answers: list[Record] = []
    with (
        nlp.select_pipes(disable=_set_aside(nlp, task)),
        progress("Labelling", sum(len(record.text) for record in records)) as advance,
    ):
        for chunk in chunks(without_labels(record, task) for record in records):
            answers += annotate_records(nlp, chunk)
            advance(sum(len(record.text) for record in chunk))
    return answers


def without_labels(record: Record, task: str | None = None) -> Record:
    """The text, its date and its mentions. For ordering, the events and the pairs asked about."""
    bare = Record(
        record.text, record.id, excerpt=record.excerpt, place=record.place, date=record.date
    )
    if task == "events":
        # In some corpora the mentions are the events.
        return bare
    if task != "ordering":
        return replace(bare, spans=_places(record.spans))
    # A link's direction can give its label away, as in a corpus that only ever says "before".
    pairs = sorted({(min(r.head, r.tail), max(r.head, r.tail)) for r in record.relations or ()})
    asked = None if record.relations is None else tuple(Relation(*pair) for pair in pairs)
    return replace(bare, events=_places(record.events), relations=asked)


def paths_among(*items: object) -> list[Path]:
    return [Path(item) for item in items if isinstance(item, str | Path)]


def _places(spans: tuple[Annotation, ...] | None) -> tuple[Annotation, ...] | None:
    return spans and tuple(Annotation(span.start, span.end, span.label) for span in spans)


def _set_aside(nlp: Language, task: str | None) -> list[str]:
    """Ordering is judged on the gold events. No other task needs it, and it is slow."""
    idle = {"events", "negation"} if task == "ordering" else {"ordering"}
    if components_of(nlp).keys() <= idle:
        return []
    factories = {name: nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
    return [name for name, factory in factories.items() if TASK_OF_FACTORY.get(factory) in idle]


def _open(pipeline: Pipeline) -> Language:
    nlp = pipeline if isinstance(pipeline, Language) else load_pipeline(pipeline)
    if not components_of(nlp):
        name = "The pipeline" if nlp is pipeline else pipeline
        raise SfdaError(
            f"{name} has no negation or time component, and none for events or ordering. "
            'Pass the "model" that `sfda adapt` wrote.'
        )
    return nlp
