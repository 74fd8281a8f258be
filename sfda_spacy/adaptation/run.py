"""The state of one adaptation, which every stage and feed is handed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol, runtime_checkable
from weakref import WeakKeyDictionary

import numpy as np

from sfda_spacy.core.console import progress, warn
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.language import ENGLISH, languages_of
from sfda_spacy.core.records import Annotation, Instance, Predictor, Record, Scores
from sfda_spacy.core.task import Labeller, Task

_INSTANCES_IN_STEP = 512


@dataclass
class Round:
    """One call of the training loop. `rate` and `confidence` describe the model that it gave.

    Instances of the source data are only counted, in `from_source`.
    """

    instances: list[Instance]
    steps: int
    rate: float
    confidence: float
    from_source: int = 0


@dataclass(frozen=True)
class Budget:
    """Caps that shrink any recipe to the time at hand."""

    max_examples: int | None = None
    max_rounds: int | None = None
    max_members: int | None = None


@dataclass
class Run:
    """`instances` are the user's unlabelled ones, in random order, and `texts` their documents.

    A stage may replace `rules` and `trust`, which end up in the pipeline. `labelled` is empty
    unless the user passed labels, and `answered` holds the keys of those that came from sheets.
    `records` and `labelled_records` are the whole records that the two were cut from, if known.
    `source_data` is empty unless the recipe declares that it needs it and the user passed it.
    `files` are texts by name, which are written beside the pipeline for a person to read.

    `induced` are the rules learnt from the text, which the pipeline also gets, and `teacher` is the
    model passed with `--teacher`, which it does not. `consensus` holds instances as the label model
    labelled them, and `witnesses` who voted. `conventions` are those of `induced` that this run's
    labels taught.

    `repetition` is the innermost Repeat's number and count of rounds, and a feed ends that Repeat
    by setting `converged`. A part keeps what it must remember in `state`, under its own `id`.
    """

    task: Task
    source: Any
    rules: Any
    instances: list[Instance]
    texts: list[str] = field(default_factory=list)
    labelled: list[Instance] = field(default_factory=list)
    seed: int = 0
    folder: Path | None = None
    trust: dict[str, float] = field(default_factory=dict)
    rounds: list[Round] = field(default_factory=list)
    terms: list[Any] = field(default_factory=list)
    checks: list[dict[str, Any]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    answered: set[Any] = field(default_factory=set, kw_only=True)
    files: dict[str, str] = field(default_factory=dict, kw_only=True)
    records: list[Record] = field(default_factory=list, kw_only=True)
    labelled_records: list[Record] = field(default_factory=list, kw_only=True)
    source_data: list[Instance] = field(default_factory=list, kw_only=True)
    base: str | None = field(default=None, kw_only=True)
    budget: Budget = field(default=Budget(), kw_only=True)
    monitor_size: int = field(default=500, kw_only=True)
    own_rules: bool = field(default=False, kw_only=True)
    threshold: float | None = field(default=None, kw_only=True)
    teacher: Any = field(default=None, kw_only=True)
    induced: Any = field(default=None, kw_only=True)
    induced_given: bool = field(default=False, kw_only=True)
    consensus: list[Instance] = field(default_factory=list, init=False)
    witnesses: list[dict[str, Any]] = field(default_factory=list, init=False)
    conventions: list[Any] = field(default_factory=list, init=False)
    learnt_from: set[Any] = field(default_factory=set, init=False)
    fell_back: bool = field(default=False, init=False)
    repetition: tuple[int, int] = field(default=(0, 1), init=False)
    seen: set[Any] = field(default_factory=set, init=False)
    converged: bool = field(default=False, init=False)
    state: dict[int, Any] = field(default_factory=dict, init=False)
    random: np.random.Generator = field(init=False)
    _memory: WeakKeyDictionary[Any, dict[Any, Scores]] = field(default_factory=WeakKeyDictionary)

    def __post_init__(self) -> None:
        self.random = np.random.default_rng(self.seed)

    @property
    def monitor_sample(self) -> list[Instance]:
        """The sample on which models are compared."""
        return self.instances[: self.monitor_size]

    @cached_property
    def languages(self) -> list[str]:
        """Those of the text, the commonest first."""
        return languages_of(self.texts or (item.context for item in self.instances)) or [ENGLISH]

    @property
    def english(self) -> bool:
        return self.languages[0] == ENGLISH

    @property
    def labels_used(self) -> int:
        """How many of the labelled instances a round was given, or rules were learnt from."""
        return len(self._labels_given() | self.learnt_from)

    @property
    def labels_seen(self) -> int:
        """How many of those a step trained on. A round that is cut short reaches fewer."""
        # The windows of some models and objectives do not say where they came from.
        given = self._labels_given()
        return len((given if None in self.seen else given & self.seen) | self.learnt_from)

    def _labels_given(self) -> set[Any]:
        given = (item for done in self.rounds for item in done.instances)
        return {item.key for item in given if item.origin == "gold"}

    def cached(self, model: Predictor) -> Predictor:
        """The model, computing each instance once in this run. So no stage may change a model."""
        return _Cached(model, self._memory.setdefault(model, {}))

    def labeller(self, model: Predictor | None) -> Labeller:
        """The model, if any, joined with the rules as they stand. It has the source's labels."""
        labeller: Any = self.task.labeller(model and self.cached(model), self.rules)
        labeller.induced = self.induced
        if self.source is not None:
            labeller.labels = self.source.labels
        labeller.trust = dict(self.trust)
        return labeller

    def check_takes_induced(self) -> None:
        if not hasattr(self.task.labeller(self.source, self.rules), "induced"):
            raise SfdaError(f"A pipeline for the {self.task.name} task takes no induced rules.")

    def stratified(self, per_group: int) -> list[Instance]:
        """The first instances of each of the rules' groups: rare cases, found without the model."""
        seen: Counter[str] = Counter()
        groups = self.labeller(None).groups(self.instances)
        chosen = []
        for instance, group in zip(self.instances, groups, strict=True):
            seen[group] += 1
            if seen[group] <= per_group:
                chosen.append(instance)
        return chosen

    def in_notes(self, mentions: Sequence[Instance]) -> list[Record]:
        """The records of some of `instances`, with those mentions alone and without labels."""
        notes: dict[object, tuple[Record, list[Annotation]]] = {}
        for item in mentions:
            if self.records and item.document is not None:
                record, offset = self.records[item.document], item.offset
            else:
                record, offset = Record(item.context, excerpt=True), 0
            span = Annotation(offset + item.focus[0][0], offset + item.focus[0][1])
            notes.setdefault(id(record), (record, []))[1].append(span)
        return [replace(record, spans=tuple(spans)) for record, spans in notes.values()]

    def warn(self, message: str) -> None:
        self.warnings.append(message)
        warn(message)


@dataclass
class _Cached:
    model: Predictor
    known: dict[Any, Scores]

    @property
    def labels(self) -> Sequence[str]:
        return self.model.labels

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        new = [item for item in instances if item.key not in self.known]
        new.sort(key=lambda item: len(item.context))
        if len(new) <= _INSTANCES_IN_STEP:
            self._fill_cache(new)
        else:
            with progress("Labelling", sum(len(item.context) for item in new)) as advance:
                for start in range(0, len(new), _INSTANCES_IN_STEP):
                    some = new[start : start + _INSTANCES_IN_STEP]
                    self._fill_cache(some)
                    advance(sum(len(item.context) for item in some))
        return [self.known[item.key] for item in instances]

    def _fill_cache(self, instances: list[Instance]) -> None:
        if instances:
            keys = [item.key for item in instances]
            self.known.update(zip(keys, self.model.predict(instances), strict=True))


@runtime_checkable
class Inducible(Protocol):
    """A task for which rules can be learnt from the user's text."""

    def induce(
        self, instances: Sequence[Instance], models: Sequence[Predictor], allowed: Collection[str]
    ) -> Any:
        """Rules of `allowed` words, for `labeller.induced`. The source model comes last."""

    def induced_from_data(
        self, data: Mapping[str, Any], labels: Sequence[str], name: str = "The induced rules"
    ) -> Any: ...


def inducible(task: Task) -> Inducible:
    if not isinstance(task, Inducible):
        raise SfdaError(f"The {task.name} task takes no induced rules.")
    return task
