"""A pipeline with its source of mentions: what it asks of the input, and what it found."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from sfda_spacy.context.flags import UNKNOWN
from sfda_spacy.core.console import say, warn
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.pipelines import tasks_of
from sfda_spacy.core.records import Record
from sfda_spacy.core.task import Task, all_tasks, declared_layers, is_linked
from sfda_spacy.formats import ReadOptions, read_records
from sfda_spacy.formats.history import History
from sfda_spacy.inference import Chain, Sources, Step

from ..inputs.data import Data, OnError, is_unknown, warn_of_unknown


@runtime_checkable
class Finishing(Protocol):
    """A task that puts its answers into the shape that an output format can hold."""

    def finisher(self, nlp: Any, format: str) -> Callable[[Record], Record]: ...


if TYPE_CHECKING:
    from spacy.language import Language


def steps(sources: Sources) -> list[Step]:
    """The chain of `annotate` and `serve`."""
    found = [sources.mentions(), sources.answers()]
    if sources.has_clinical or sources.sets_every_flag:
        found.append(sources.values())
    return [*found, sources.unknown()] if _judges(sources) else found


def _judges(sources: Sources) -> bool:
    return sources.has_clinical or bool(sources.judges)


class Annotator:
    def __init__(
        self, pipeline: str | Path | Language, terms: Any = None, mentions: str | None = None
    ) -> None:
        self.sources = sources = Sources(pipeline, terms=terms, mentions=mentions)
        self.name, self.nlp = sources.whole_pipeline
        self.tasks = tasks_of(self.nlp, self.name, or_layer=True)
        # Asking the registry anew took a fifth of a request's time.
        self._reading_task = cache(partial(reading_task, self.tasks, self.name))
        if sources.finds_mentions:
            check_takes_mentions(self.tasks, self.name)
        # The spans that a task relates, unless a component finds them. A span ruler's key will do.
        groups = {getattr(pipe, "key", None) for _, pipe in self.nlp.pipeline}
        groups |= {task.layer.group for task in self.tasks}
        found = {layer.name for layer in declared_layers() if layer.group in groups}
        self.lacking = {task.layer.links for task in self.tasks if task.layer.links} - found
        self.languages = sources.languages if _judges(sources) else []
        chain = Chain(steps(sources))
        self.label, self.stream = chain.label, chain.stream

    def read(
        self,
        data: Data,
        reading: ReadOptions = ReadOptions(),
        reject: OnError = None,
        history: History | None = None,
    ) -> Iterator[Record]:
        """The records, read as this pipeline's tasks need them."""
        task = self._reading_task(reading)
        name = task.name if task else None
        records = read_records(
            data, reading, task=name, on_error=reject, passes_labels=True, history=history
        )
        for layer in self.lacking:
            records = needing(layer, records, data)
        return records

    def finishers(self, format: str) -> list[Callable[[Record], Record]]:
        """What shapes the answers for an output format."""
        tasks = (task for task in self.tasks if isinstance(task, Finishing))
        return [task.finisher(self.nlp, format.removesuffix(".gz")) for task in tasks]

    def warm_up(self) -> None:
        """Compile the rules now, so that the first request does not wait for that."""
        for _, component in self.nlp.pipeline:
            getattr(component, "labeller", None)


def check_format(tasks: Sequence[Task], pipeline: str, format: str) -> None:
    needed = [task.name for task in all_tasks() if format.removesuffix(".gz") in task.formats]
    if needed and not any(task.name in needed for task in tasks):
        raise SfdaError(
            f"{pipeline}: has no {' or '.join(needed)} component, and the {format} format holds "
            "nothing else. Write another format, such as jsonl."
        )


def check_takes_mentions(tasks: Sequence[Task], pipeline: str) -> None:
    if not any(task.takes_mentions for task in tasks):
        raise SfdaError(
            f"{pipeline}: has no component that asks about mentions, so it takes no mentions. "
            "Leave out --terms and --mentions."
        )


def reading_task(tasks: Sequence[Task], pipeline: str, reading: ReadOptions) -> Task | None:
    """The task to read the input for."""
    relating = [task for task in tasks if task.layer.links]
    if reading.links is not None:
        if not relating:
            raise SfdaError(
                f"{pipeline}: has no component for relations, so it takes no links. "
                "Leave out --links."
            )
        return relating[0]
    # Formats with one layer of spans are read as those that relations join.
    linked = [task for task in tasks if is_linked(task.layer) and not task.layer.links] + relating
    return linked[0] if linked else tasks[0] if len(tasks) == 1 else None


def needing(layer: str, records: Iterable[Record], input: object) -> Iterator[Record]:
    """The records, and after them an error if none had the spans that are to be related."""
    given = False
    for record in records:
        given = given or layer in record.layers
        yield record
    if not given:
        raise SfdaError(
            f"{input}: has no {layer} to put in order, and the pipeline has no component that "
            f'finds them. Give TimeML files or "{layer}" in each JSON line, or add sfda_{layer} to '
            "the pipeline."
        )


def counts(records: Iterable[Record]) -> Counter[str]:
    """Records, each layer's annotations, and as "layer.attribute" those where it is true."""
    found: Counter[str] = Counter()
    for record in records:
        found["records"] += 1
        found[UNKNOWN] += is_unknown(record)
        for name, items in record.layers.items():
            found[name] += len(items)
            attributes = (
                pair for item in items for pair in getattr(item, "attributes", {}).items()
            )
            found.update(f"{name}.{key}" for key, value in attributes if value is True)
    return found


def report(found: Counter[str], tasks: Sequence[Task], output: object) -> None:
    given = [task for task in tasks if task.takes_mentions]
    # An attribute without an extension is one that only gold data has.
    layers = [task.layer for task in given]
    flags = [key for one in layers for key in one.extensions if one.attributes.get(key) is bool]
    linked = {t.layer.links or t.layer.name for t in tasks if is_linked(t.layer)}
    shown = {"records": "records"}
    if given and (found["spans"] or not linked):
        shown |= {"mentions": "spans"} | {flag: f"spans.{flag}" for flag in flags}
    for task in sorted(tasks, key=lambda task: -task.rank):
        if (name := task.layer.links or task.layer.name) in linked:
            shown |= {name: name} | {f"{flag} {name}": f"{name}.{flag}" for flag in flags}
        if not task.layer.given:
            shown[task.wording.finds] = task.layer.name
    say(
        f"Wrote {output} ({', '.join(f'{title}: {found[key]:,}' for title, key in shown.items())})."
    )
    warn_of_unknown(found[UNKNOWN])
    if "mentions" in shown and not found["spans"]:
        warn(
            f"No mention was found in the whole input, so nothing was judged for {given[0].name}. "
            'Give "spans" in the input, a term list with --terms, or a pipeline with --mentions.'
        )
