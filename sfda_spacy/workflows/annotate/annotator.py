"""A pipeline with its source of mentions, which answers records in this process."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from spacy.language import Language

from sfda_spacy.core.errors import RecordError
from sfda_spacy.core.pipelines import bounded_vocab, load_pipeline, tasks_of, without_transformers
from sfda_spacy.core.records import Record
from sfda_spacy.core.task import declared_layers
from sfda_spacy.formats import ReadOptions, read_records
from sfda_spacy.formats.options import Item
from sfda_spacy.inference import annotate_records

from ..inputs.data import Data
from ..inputs.mentions import fill_mentions, mention_finder
from ..inputs.rejects import OnError
from .chunks import chunks
from .tasks import check_takes_mentions, needing, reading_task


class Annotator:
    def __init__(
        self, pipeline: str | Path | Language, terms: Any = None, mentions: str | None = None
    ) -> None:
        self.find = mention_finder(terms, mentions)
        if isinstance(pipeline, Language):
            self.nlp, self.name = pipeline, "The pipeline"
        else:
            with without_transformers(pipeline):
                self.nlp, self.name = load_pipeline(pipeline), str(pipeline)
        self.tasks = tasks_of(self.nlp, self.name, or_layer=True)
        # Asking the registry anew took a fifth of a request's time.
        self._reading_task = cache(partial(reading_task, self.tasks, self.name))
        if self.find is not None:
            check_takes_mentions(self.tasks, self.name)
        # The spans that a task relates, unless a component finds them. A span ruler's key will do.
        groups = {getattr(pipe, "key", None) for _, pipe in self.nlp.pipeline}
        groups |= {task.layer.group for task in self.tasks}
        found = {layer.name for layer in declared_layers() if layer.group in groups}
        self.lacking = {task.layer.links for task in self.tasks if task.layer.links} - found

    def read(
        self, data: Data, reading: ReadOptions = ReadOptions(), reject: OnError = None
    ) -> Iterator[Record]:
        """The records, read as this pipeline's tasks need them."""
        task = self._reading_task(reading)
        name = task.name if task else None
        records = read_records(data, reading, task=name, on_error=reject, passes_labels=True)
        for layer in self.lacking:
            records = needing(layer, records, data)
        return records

    def label(self, records: Sequence[Record]) -> list[Record]:
        if self.find is not None:
            records = fill_mentions(records, self.find)
        with bounded_vocab(self.nlp):
            return list(annotate_records(self.nlp, records))

    def attempt(self, records: Sequence[Record]) -> list[Item]:
        """Like `label`, with an error in the place of each record that the pipeline refuses."""
        try:
            return list(self.label(records))
        except RecordError as error:
            if len(records) == 1:
                return [RecordError(records[0].place or error.place, error.cause)]
        # A component that is given documents cannot say which record it refused.
        return [answer for record in records for answer in self.attempt([record])]

    def stream(self, records: Iterable[Record], reject: OnError = None) -> Iterator[Record]:
        for item in (item for chunk in chunks(records) for item in self.attempt(chunk)):
            if isinstance(item, Record):
                yield item
            elif reject is None:
                raise item
            else:
                reject(item)

    def finishers(self, format: str) -> list[Callable[[Record], Record]]:
        """What shapes the answers for an output format."""
        found = (task.finisher(self.nlp, format.removesuffix(".gz")) for task in self.tasks)
        return [finish for finish in found if finish]

    def warm_up(self) -> None:
        """Compile the rules now, so that the first request does not wait for that."""
        for _, component in self.nlp.pipeline:
            getattr(component, "labeller", None)
