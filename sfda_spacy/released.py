"""Names of release 0.1 that the package no longer uses. `moved.txt` leads their imports here."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from .core import registry
from .core.docs import EVENT_NEGATION_SCORE
from .core.errors import SfdaError
from .core.records import Annotation, Instance, Record, Scores
from .core.task import get_task
from .evaluation.stress import Example, Mark
from .formats import ReadOptions
from .formats.fields import dating
from .formats.fields.columns import as_string
from .formats.files import sources, targets
from .formats.options import Request
from .formats.tabular.results import LONGEST_CELL
from .rules import schema
from .workflows.annotate import tasks as annotating

TASKS = ("negation", "time", "events", "ordering")
GATED_TASKS = RULED_TASKS = TASKS[:2]
EVENT_TASKS = TASKS[2:]
TASK_OF_FACTORY = {
    factory: task.name
    for task in map(get_task, TASKS)
    for factory in (task.factory, task.rules_factory)
    if factory
}
NEGATED, AFFIRMED = "negated", "affirmed"
TIME, EVENT = "sfda_time", "sfda_event"
CASES = ("lower", "capital", "upper")
Layer = tuple[Annotation, ...] | None

negation_rules, time_rules, event_rules = (
    partial(registry.rules.get(f"sfda.{task}.v1")) for task in TASKS[:3]
)


def probes(run: Any, labels: Sequence[str]) -> list[Instance]:
    return run.task.probes(run, labels)


def ordering_report(model: Any, run: Any, metrics: Mapping[str, Any]) -> Any:
    return run.task.subject().report(model, run, metrics)


def question(instance: Instance) -> Example:
    return get_task("negation").subject().question(instance)


def example_of(record: Record) -> Example:
    marks = [Mark(s.start, s.end, NEGATED if s.negated else AFFIRMED) for s in record.spans or ()]
    marks += [Mark(s.start, s.end, s.label) for s in (record.times or ()) + (record.events or ())]
    return Example(record.text, tuple(marks))


def markup_of(task: str) -> Any:
    form: Any = get_task("events" if task == "events" else "time").form()
    return form.markup


def unlabelled(question: Any) -> Record:
    if question.span is None:
        return Record(question.text)
    return Record(question.text, spans=(Annotation(*question.span),), excerpt=True)


def with_negation(event: Annotation, answer: Annotation) -> Annotation:
    score = {} if answer.score is None else {EVENT_NEGATION_SCORE: answer.score}
    changes: Any = {"negated": answer.negated, "cue": answer.cue}
    return replace(event, **changes, extra={**event.extra, **score})


def confidence(scores: Scores) -> float:
    return float(scores.probs.max(axis=1).min(initial=1.0))


def check_version(version: object) -> None:
    if str(version) != str(schema.VERSION):
        raise SfdaError(f"these time rules are of version {version}. Upgrade sfda_spacy.")


def check_label(label: Any) -> str:
    from .tasks.time.rules.schema import LABELS

    if label not in LABELS:
        raise SfdaError(f'"{label}" is no label of a time rule.')
    return label


def dated(record: Record, column: str | None) -> Record:
    request = Request(ReadOptions(date_column=column), False, False, None)
    (item,) = dating.dated([record], request)
    if isinstance(item, Record):
        return item
    raise item


def has_unread_date(record: Record) -> bool:
    cells = (value for name, value in record.extra.items() if name.strip().casefold() == "date")
    return record.date is None and any(as_string(cell).strip() for cell in cells)


def decoded_lines(stream: Any, start: bytes, name: str, encoding: str | None) -> Iterator[str]:
    return sources.Source(None, None, sources._Replay(stream, name), encoding).lines()


def fitting(records: Iterable[Record]) -> Iterator[Record]:
    for record in records:
        if len(record.text) > LONGEST_CELL:
            raise SfdaError(f"{record.place or 'A note'}: is too long for one cell of Excel.")
        yield record


def write_document(folder: Path, id: str, text: str, ending: str | None) -> Path:
    return targets.write_document(folder, Record(text, id or "_"), 0, ending)


def needing_events(records: Iterable[Record], input: Path) -> Iterator[Record]:
    return annotating.needing("events", records, input)


def reading_task(tasks: set[str], setup: Any, reading: ReadOptions, format: str) -> str | None:
    known = [get_task(name) for name in sorted(tasks)]
    annotating.check_format(known, setup.pipeline, format)
    if setup.terms or setup.mentions:
        annotating.check_takes_mentions(known, setup.pipeline)
    task = annotating.reading_task(known, setup.pipeline, reading)
    return task.name if task else None
