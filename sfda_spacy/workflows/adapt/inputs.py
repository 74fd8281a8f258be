"""The text, labels, source data and rules that one adaptation is given."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

from sfda_spacy.adaptation.run import Run, inducible
from sfda_spacy.core.console import say
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Instance, Record
from sfda_spacy.core.task import Task
from sfda_spacy.evaluation.learnt import LEARNT
from sfda_spacy.evaluation.sheets.answers import OnError
from sfda_spacy.formats import ReadOptions, read_records
from sfda_spacy.formats.terms import TermSource
from sfda_spacy.terms.exclusions import EXCLUSIONS, Exclusion

from ..inputs.data import Data
from ..inputs.labelled import Labelled, read_labelled
from ..inputs.mentions import with_some_mentions
from ..inputs.sampling import for_labels, sample_instances, sample_records


@dataclass(frozen=True)
class Target:
    """The sample of the user's text. `count` is the number of records that it was drawn from."""

    instances: list[Instance]
    count: int
    records: list[Record]


@dataclass(frozen=True)
class Inputs:
    """`limits` is the recipe's [data] section."""

    task: Task
    reading: ReadOptions
    reject: OnError
    limits: Mapping[str, int]
    seed: int

    def target(
        self, path: Data, terms: TermSource, mentions: str | None, labelled: Labelled | None = None
    ) -> Target:
        """The rows of a review are given their notes on the way."""
        notes = self._read(path, self.reading, labels=False)
        records, count = self._sample(labelled.tying(notes, path) if labelled else notes)
        if not any(record.text.strip() for record in records):
            raise SfdaError(f"{path}: every note is empty, so there is no text to adapt to.")
        if self.task.takes_mentions:
            records = with_some_mentions(records, terms, mentions)
        instances = sample_instances(self.task, records, self.limits["max_instances"], self.seed)
        if not instances:
            raise SfdaError(f"{path}: {self.task.wording.nothing}")
        say(f"Read {count:,} records, and took {len(instances):,} distinct instances from them.")
        return Target(instances, count, records)

    def labelled(self, path: Data) -> Labelled:
        return read_labelled(path, self.task, self.reading, self.reject).for_training()

    def source(self, path: Data) -> Labelled:
        records = self._read(path, for_labels(self.reading), labels=True)
        return Labelled(path, self._sample(records)[0])

    def _read(self, path: Data, reading: ReadOptions, *, labels: bool) -> Iterable[Record]:
        return read_records(path, reading, labels=labels, task=self.task.name, on_error=self.reject)

    def _sample(self, records: Iterable[Record]) -> tuple[list[Record], int]:
        return sample_records(records, self.limits["max_characters"], self.seed)


def add_labels(run: Run, labelled: Labelled) -> None:
    labels = run.labeller(run.source).labels
    run.labelled = labelled.instances(run.task, labels)
    run.labelled_records = labelled.records
    run.answered = {item.key for one in labelled.answered for item in run.task.gold(one, labels)}


def add_induced(run: Run, name: str, data: Mapping[str, Any]) -> None:
    run.check_takes_induced()
    induced = inducible(run.task).induced_from_data(data, run.labeller(run.source).labels, name)
    if run.source is None and not hasattr(induced, "predict"):
        raise SfdaError(
            f"{name}: these words weigh on a model's tags, and the recipe has no model."
        )
    run.induced, run.induced_given = induced, True


def add_source_data(run: Run, source: Labelled, most: int) -> None:
    found = source.instances(run.task, run.source.labels)
    chosen = Random(run.seed).sample(found, min(len(found), most))
    run.source_data = [replace(item, domain="source", document=None) for item in chosen]


def inherited(*parents: str | Path | None) -> tuple[list[dict[str, str]], list[Exclusion]]:
    """The hashes and exclusions of those that are an earlier run's folder or pipeline."""
    folders = dict.fromkeys(Path(one) / part for one in parents if one for part in ("", "model"))
    saved = [folder / "meta.json" for folder in folders if (folder / "config.cfg").is_file()]
    metas = [json.loads(file.read_bytes()) for file in saved if file.is_file()]
    exclusions = [Exclusion(*one) for meta in metas for one in meta.get(EXCLUSIONS, ())]
    return [one for meta in metas for one in meta.get(LEARNT, ())], exclusions
