"""The items that an audit draws from, and what sorts them into strata."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence

from sfda_spacy.core.records import Annotation, Instance, Record
from sfda_spacy.core.task import get_task


def field_of(task: str) -> str:
    """Where a record, and a line of JSONL, keep a task's annotations."""
    return get_task(task).layer.name


def tagged(task: str, record: Record) -> tuple[Annotation, ...]:
    return record.layers.get(field_of(task), ())


def with_tagged(task: str, record: Record, items: Iterable[Annotation]) -> Record:
    return record.with_layer(field_of(task), items)


def items_of(
    task: str, instances: Sequence[Sequence[Instance]], records: Sequence[Record]
) -> list[Record]:
    """A record for each instance of each record, with the answers that fall into it."""
    form = get_task(task).form()
    return [item for pair in zip(instances, records, strict=True) for item in form.items(*pair)]


def decisions_of(
    task: str, systems: Sequence[Sequence[Record]]
) -> tuple[list[Hashable], list[float]]:
    """For each item, what the systems decided, and how sure the first one was."""
    described = list(map(get_task(task).form().stratum, zip(*systems, strict=True)))
    return [decision for decision, _ in described], [sureness for _, sureness in described]
