"""What `sfda adapt` reads: the user's text, their labels, and source data."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random
from typing import Any

from sfda_spacy.adaptation.run import Run
from sfda_spacy.core.console import say
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Instance, Record
from sfda_spacy.core.task import Task
from sfda_spacy.evaluation.sheets.answers import OnError
from sfda_spacy.formats import ReadOptions, read_records
from sfda_spacy.workflows.inputs.mentions import with_some_mentions

from ..inputs.data import Data
from ..inputs.labelled import for_labels, read_answers
from ..inputs.sampling import sample_instances, sample_records


@dataclass(frozen=True)
class Target:
    """The sample of the user's text. `count` is the number of records that it was drawn from."""

    texts: list[str]
    instances: list[Instance]
    count: int


@dataclass(frozen=True)
class Labelled:
    """Records with labels. `answered` are those among them that a sheet had asked about."""

    path: Data
    records: list[Record]
    answered: list[Record] = field(default_factory=list)

    def instances(self, task: Task, labels: Sequence[str]) -> list[Instance]:
        if instances := _gold(task, self.records, labels):
            return instances
        raise SfdaError(f"{self.path}: no item has a label yet.")


@dataclass(frozen=True)
class Inputs:
    """`limits` is the recipe's [data] section."""

    task: Task
    reading: ReadOptions
    reject: OnError
    limits: Mapping[str, int]
    seed: int

    def target(self, path: Data, terms: Path | None, mentions: str | None) -> Target:
        records, count = self._sample(path, self.reading, labels=False)
        if not any(record.text.strip() for record in records):
            raise SfdaError(f"{path}: every note is empty, so there is no text to adapt to.")
        if self.task.takes_mentions:
            records = with_some_mentions(records, terms, mentions)
        instances = sample_instances(self.task, records, self.limits["max_instances"], self.seed)
        if not instances:
            raise SfdaError(f"{path}: {self.task.wording.nothing}")
        say(f"Read {count:,} records, and took {len(instances):,} distinct instances from them.")
        return Target([record.text for record in records], instances, count)

    def labelled(self, path: Data) -> Labelled:
        answers, others = read_answers(path, self.task.name, self.reading, self.reject)
        answered = [answer.record for answer in answers if answer.record]
        return Labelled(path, answered + others, answered)

    def source(self, path: Data) -> Labelled:
        return Labelled(path, self._sample(path, for_labels(self.reading), labels=True)[0])

    def _sample(
        self, path: Data, reading: ReadOptions, *, labels: bool
    ) -> tuple[list[Record], int]:
        task = self.task.name
        records = read_records(path, reading, labels=labels, task=task, on_error=self.reject)
        return sample_records(records, self.limits["max_characters"], self.seed)


def add_labels(run: Run, labelled: Labelled) -> None:
    labels = run.labeller(run.source).labels
    run.labelled = labelled.instances(run.task, labels)
    run.answered = {item.key for item in _gold(run.task, labelled.answered, labels)}


def add_induced(run: Run, name: str, data: Mapping[str, Any]) -> None:
    run.check_takes_induced()
    induced = run.task.induced_from_data(data, run.labeller(run.source).labels, name)
    if run.source is None and not hasattr(induced, "predict"):
        raise SfdaError(
            f"{name}: these words weigh on a model's tags, and the recipe has no model."
        )
    run.induced, run.induced_given = induced, True


def add_source_data(run: Run, source: Labelled, most: int) -> None:
    found = source.instances(run.task, run.source.labels)
    chosen = Random(run.seed).sample(found, min(len(found), most))
    run.source_data = [replace(item, domain="source", document=None) for item in chosen]


def _gold(task: Task, records: Iterable[Record], labels: Sequence[str]) -> list[Instance]:
    return [instance for record in records for instance in task.gold(record, labels)]
