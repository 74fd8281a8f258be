"""What a pipeline's tasks ask of the input and options of `annotate`, and what they found."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from sfda_spacy.core.console import say, warn
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.formats import ReadOptions

from .workers import Setup

_TASK_OF_FORMAT = {
    "semeval": "negation",
    "marked": "negation",
    "anafora": "time",
    "conll": "events",
}


def reading_task(tasks: set[str], setup: Setup, reading: ReadOptions, format: str) -> str | None:
    """The task to read the input for. Refuses options that the pipeline cannot serve."""
    needed = _TASK_OF_FORMAT.get(format.removesuffix(".gz"))
    if needed and needed not in tasks:
        raise SfdaError(
            f"{setup.pipeline}: has no {needed} component, and the {format} format holds nothing "
            "else. Write another format, such as jsonl."
        )
    if (setup.terms or setup.mentions) and "negation" not in tasks:
        raise SfdaError(
            f"{setup.pipeline}: has no negation component, so it takes no mentions. "
            "Leave out --terms and --mentions."
        )
    if reading.links is not None:
        if "ordering" not in tasks:
            raise SfdaError(
                f"{setup.pipeline}: has no ordering component, so it takes no links. "
                "Leave out --links."
            )
        return "ordering"
    if task := next((task for task in ("events", "ordering") if task in tasks), None):
        return task
    return next(iter(tasks)) if len(tasks) == 1 else None


def needing_events(records: Iterable[Record], input: Path) -> Iterator[Record]:
    """The records, and after them an error if none said where its events are."""
    given = False
    for record in records:
        given = given or record.events is not None
        yield record
    if not given:
        raise SfdaError(
            f"{input}: has no events to put in order, and the pipeline has no component that finds "
            'them. Give TimeML files or "events" in each JSON line, or add sfda_events to the '
            "pipeline."
        )


def counts(records: Iterable[Record]) -> Counter[str]:
    found: Counter[str] = Counter()
    for record in records:
        found["records"] += 1
        found["mentions"] += len(record.spans or ())
        found["negated"] += sum(bool(span.negated) for span in record.spans or ())
        found["time entities"] += len(record.times or ())
        found["events"] += len(record.events or ())
        found["negated events"] += sum(bool(event.negated) for event in record.events or ())
        found["relations"] += len(record.relations or ())
    return found


def report(found: Counter[str], tasks: set[str], output: Path) -> None:
    negation, events = "negation" in tasks, bool(tasks & {"events", "ordering"})
    mentions = negation and (bool(found["mentions"]) or not events)
    shown = {
        "records": True,
        "mentions": mentions,
        "negated": mentions,
        "time entities": "time" in tasks,
        "events": events,
        "negated events": events and negation,
        "relations": "ordering" in tasks,
    }
    parts = [f"{name}: {found[name]:,}" for name, is_shown in shown.items() if is_shown]
    say(f"Wrote {output} ({', '.join(parts)}).")
    if mentions and not found["mentions"] and not found["events"]:
        warn(
            "No mention was found in the whole input, so nothing was judged for negation. Give "
            '"spans" in the input, a term list with --terms, or a pipeline with --mentions.'
        )
