"""Feeds: where a round's training instances come from. They nest."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from typing import Literal, Protocol, runtime_checkable

import numpy as np

from sfda_spacy.core import registry
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Instance, Predictor, Scores

from ..criteria.base import Criterion, confidence
from ..run import Run
from ..training.balancing import background_of, balance


@runtime_checkable
class Feed(Protocol):
    """Gives the instances to train on next, with their targets."""

    def __call__(self, model: Predictor, run: Run) -> Sequence[Instance]: ...


@registry.feeds("sfda.PseudoLabel.v1")
@dataclass
class PseudoLabel:
    """The user's instances, labelled by the model, the rules, both joined, or the source model.

    Those that `criterion` scores below `min_confidence` are left out. With `per_group`, it takes
    that many from each group of the rules' verdicts, so that rare kinds are not swamped.
    """

    teacher: Literal["model", "rules", "both", "source"] = "model"
    sample: int | None = None
    per_group: int | None = None
    min_confidence: float = 0.95
    criterion: Criterion | None = None
    soft: bool = False

    def __call__(self, model: Predictor, run: Run) -> list[Instance]:
        if self.teacher == "rules" and run.rules is None:
            raise SfdaError('The teacher is "rules", but component.rules is empty.')
        teacher = run.cached(run.source if self.teacher == "source" else model)
        if self.teacher in ("rules", "both"):
            teacher = run.labeller(model if self.teacher == "both" else None)
        labelled = {instance.key for instance in run.labelled}
        pool = run.instances if self.per_group is None else run.stratified(self.per_group)
        pool = [item for item in pool if item.key not in labelled][: self.sample]
        certainty = (self.criterion or confidence())(pool, teacher)
        answers = teacher.predict(pool)
        targets = answers if self.soft else map(hardened, answers)
        return [
            replace(instance, target=target, origin=self.teacher, confidence=float(sure))
            for instance, target, sure in zip(pool, targets, certainty, strict=True)
            if sure >= self.min_confidence
        ]


@registry.feeds("sfda.Gold.v1")
@dataclass
class Gold:
    """The labels passed with `--labelled`, each `repeats` times."""

    repeats: int = 1
    required: bool = True

    def __call__(self, model: Predictor, run: Run) -> list[Instance]:
        if self.required and not run.labelled:
            raise SfdaError("This recipe trains on labels. Pass some with --labelled.")
        return run.labelled * self.repeats


@registry.feeds("sfda.Source.v1")
@dataclass
class Source:
    """The labelled data passed with `--source`."""

    sample: int | None = None

    def __call__(self, model: Predictor, run: Run) -> list[Instance]:
        if not run.source_data:
            raise SfdaError(
                'sfda.Source.v1 reads source data, so the recipe must say needs = ["source"] '
                "under [meta], and be run with --source."
            )
        return run.source_data[: self.sample]


@registry.feeds("sfda.Unlabelled.v1")
@dataclass
class Unlabelled:
    """The user's instances without targets. With `beside`, that feed's and as many of these."""

    sample: int | None = None
    beside: Feed | None = None

    def __call__(self, model: Predictor, run: Run) -> list[Instance]:
        own = [replace(item, origin="unlabelled") for item in run.instances[: self.sample]]
        if self.beside is None:
            return own
        others = self.beside(model, run)
        return [*others, *islice(cycle(own), len(others))]


@registry.feeds("sfda.Mix.v1")
def mix(**feeds: Feed) -> Feed:
    """Everything from the feeds in its sub-sections."""
    return lambda model, run: [item for name in sorted(feeds) for item in feeds[name](model, run)]


@registry.feeds("sfda.Balance.v1")
@dataclass
class Balance:
    """Repeats a feed's rarer side, negated or not, until it makes up `min_share`."""

    feed: Feed
    min_share: float = 0.2

    def __call__(self, model: Predictor, run: Run) -> list[Instance]:
        instances = self.feed(model, run)
        return balance(instances, self.min_share, run.random, background_of(model.labels))


def hardened(scores: Scores) -> Scores:
    labels = np.eye(scores.probs.shape[1], dtype=np.float32)
    return replace(scores, probs=labels[scores.probs.argmax(axis=1)])
