"""Records in, records out: the one inference path behind files, frames, SQL and HTTP.

Every answer comes from a component's `label`, which takes records. A Doc only carries a record
past the components that are not ours.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from spacy.language import Language

from .core.docs import batches, doc_of
from .core.pipelines import components_of, task_of, tasks_of
from .core.records import Layer, Record
from .core.task import declared_layers

_CHARACTERS_IN_BATCH = 500_000


def annotate_records(
    nlp: Language, records: Iterable[Record], *, batch_size: int = 1000
) -> Iterator[Record]:
    """Run a pipeline over records, lazily and in order, and put its answers in them.

    A component that finds spans replaces a record's own, unless their relations are asked about.
    """
    own = [task.layer for task in tasks_of(nlp, or_layer=True)]
    further = [
        step for pipe in components_of(nlp).values() for step in pipe.task.further_steps(nlp)
    ]
    declared, needs_docs = declared_layers(), _needs_docs(nlp)
    for asked, run in groupby(records, lambda record: _related(record, own)):
        found = _found_layers(own) - asked
        stale = found | {layer.name for layer in declared if layer.links in found}
        given = (_without(record, stale) for record in run)
        idle = [name for name, pipe in nlp.pipeline if _layer_name(pipe) in asked]
        steps: list[Any] = [pipe for name, pipe in nlp.pipeline if name not in idle]
        if needs_docs:
            pairs = ((doc_of(nlp, record, declared), record) for record in given)
            for doc, record in nlp.pipe(pairs, as_tuples=True, batch_size=batch_size, disable=idle):
                for step in filter(_is_ours, steps):
                    record = step.collect(doc, record)
                for step in further:
                    (record,) = step.label([record])
                yield record
        else:
            for batch in batches(given, batch_size, _CHARACTERS_IN_BATCH, lambda r: len(r.text)):
                for step in steps + further:
                    batch = step.label(batch)
                yield from batch


def _is_ours(component: object) -> bool:
    return hasattr(component, "label") and hasattr(component, "collect")


def _needs_docs(nlp: Language) -> bool:
    """Documents double the rules' time, and only other components and `doc.ents` need them."""
    passes_ents = any("doc.ents" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names[:-1])
    return passes_ents or not all(_is_ours(pipe) for _, pipe in nlp.pipeline)


def _layer_name(component: object) -> str | None:
    task = task_of(component)
    return task.layer.name if task else None


def _found_layers(layers: Sequence[Layer]) -> set[str]:
    return {layer.name for layer in layers if not (layer.given or layer.links)}


def _related(record: Record, layers: Sequence[Layer]) -> set[str]:
    """The layers between whose spans the record asks about relations."""
    return {layer.links for layer in layers if layer.links and layer.name in record.layers}


def _without(record: Record, names: set[str]) -> Record:
    for name in names & record.layers.keys():
        record = record.with_layer(name, None)
    return record
