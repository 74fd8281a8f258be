"""Stages: from one model to the next. They nest, and a recipe is the outermost one."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

import numpy as np
import torch

from sfda_spacy.core import registry
from sfda_spacy.core.errors import SfdaError, suggest
from sfda_spacy.storage.migrations import migrated_trust

from ..criteria.base import confidence_of
from ..feeds.base import Feed
from ..objectives.base import CrossEntropy, Objective, as_learner
from ..run import Round, Run
from ..training.balancing import positive_rate
from ..training.loop import Schedule, fit


@runtime_checkable
class Stage(Protocol):
    """Returns the model to go on with. It leaves the one that it was given unchanged."""

    def __call__(self, model: Any, run: Run) -> Any: ...


@registry.stages("sfda.Keep.v1")
def keep() -> Stage:
    """Changes nothing."""
    return lambda model, run: model


@registry.stages("sfda.Reset.v1")
def reset() -> Stage:
    """Goes back to the source model."""
    return lambda model, run: run.source


@registry.stages("sfda.Sequence.v1")
def sequence(steps: list[str], **stages: Stage) -> Stage:
    """Runs the sub-sections that `steps` names, in that order."""
    for name in set(steps) - set(stages):
        raise SfdaError(f'steps names "{name}", which is no sub-section. {suggest(name, stages)}')

    def run_all(model: Any, run: Run) -> Any:
        for name in steps:
            model = stages[name](model, run)
        return model

    return run_all


@registry.stages("sfda.Repeat.v1")
@dataclass
class Repeat:
    """Runs a stage `rounds` times, or until one of its feeds has nothing new."""

    stage: Stage
    rounds: int = 2

    def __call__(self, model: Any, run: Run) -> Any:
        outer = run.repetition
        rounds = min(self.rounds, run.budget.max_rounds or self.rounds)
        for number in range(rounds):
            run.repetition = number, rounds
            model = self.stage(model, run)
            if run.converged:
                break
        run.repetition, run.converged = outer, False
        return model


@registry.stages("sfda.Fit.v1")
@dataclass(frozen=True, kw_only=True)
class Fit(Schedule):
    """One round: trains a copy of the model on what the feed gives.

    With `reset`, the feed still sees the current model, but training starts from the source's.
    """

    feed: Feed
    objective: Objective | None = None
    reset: bool = False

    def __call__(self, model: Any, run: Run) -> Any:
        number = len(run.rounds) + 1
        run.converged = False
        instances = list(self.feed(needed(model), run))
        if run.converged and not instances and run.repetition[0]:
            return model
        student = trainable(run.source if self.reset else model).copy()
        seed = int(run.random.integers(2**31))
        torch.manual_seed(seed)
        learner = as_learner(self.objective or CrossEntropy())
        learner.start(student, run)
        steps = fit(
            student,
            instances,
            learner,
            self,
            seed=seed,
            title=f"Round {number}",
            snapshot=run.folder and run.folder / f"round-{number}.safetensors",
            max_examples=run.budget.max_examples,
            repetition=run.repetition,
            seen=run.seen,
        )
        if not steps:
            run.warn(f"Round {number} had nothing to train on, and left the model as it was.")
        result = learner.result(student) if steps else model
        own = [instance for instance in instances if instance.domain != "source"]
        run.rounds.append(Round(own, steps, *describe(result, run), len(instances) - len(own)))
        return result


@registry.stages("sfda.Average.v1")
@dataclass
class Average:
    """Moves the weights back towards the source model's, which keep `source_share` (WiSE-FT)."""

    source_share: float = 0.5

    def __call__(self, model: Any, run: Run) -> Any:
        if needed(model) is run.source:
            return model
        return blended(model, run.source, self.source_share)


@registry.stages("sfda.SetTrust.v1")
@dataclass
class SetTrust:
    """Fixes how model and rules are joined, where EstimateTrust would work it out."""

    values: dict[str, float]

    def __call__(self, model: Any, run: Run) -> Any:
        run.trust = run.trust | migrated_trust(self.values)
        return model


def needed(model: Any) -> Any:
    if model is None:
        raise SfdaError("This recipe needs a model, but checkpoint.use is false.")
    return model


def trainable(model: Any) -> Any:
    if reason := getattr(model, "untrainable", None):
        raise SfdaError(reason)
    if not hasattr(model, "module"):
        raise SfdaError(
            f"This recipe goes on training after a stage that gives a model of the kind "
            f'"{model.kind}". Such a stage must come last.'
        )
    return model


def blended(model: Any, other: Any, share: float) -> Any:
    """A model whose weights are `share` of the way from those of `model` to those of `other`."""
    mixed = trainable(model).copy()
    with torch.no_grad():
        for weight, end in zip(mixed.module.parameters(), other.module.parameters(), strict=True):
            weight.lerp_(end, share)
    return mixed


def describe(model: Any, run: Run) -> tuple[float, float]:
    """A model's predicted rate and its mean confidence, on the monitor sample."""
    scores = run.cached(model).predict(run.monitor_sample)
    return positive_rate(scores, model.labels), float(np.mean([confidence_of(s) for s in scores]))
