"""Stages: from one model to the next. They nest, and a recipe is the outermost one."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

import numpy as np
import torch

from .. import registry
from ..errors import SfdaError, suggest
from .balancing import positive_rate
from .criteria import confidence_of
from .feeds import Feed
from .objectives import CrossEntropy, Objective
from .run import Round, Run
from .training import Schedule, fit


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
    stage: Stage
    rounds: int = 2

    def __call__(self, model: Any, run: Run) -> Any:
        for _ in range(self.rounds):
            model = self.stage(model, run)
        return model


@registry.stages("sfda.Fit.v1")
@dataclass(frozen=True, kw_only=True)
class Fit(Schedule):
    """One round: trains a copy of the model on what the feed gives."""

    feed: Feed
    objective: Objective | None = None

    def __call__(self, model: Any, run: Run) -> Any:
        number = len(run.rounds) + 1
        instances = list(self.feed(needed(model), run))
        student = model.copy()
        steps = fit(
            student,
            instances,
            self.objective or CrossEntropy(),
            self,
            seed=int(run.random.integers(2**31)),
            title=f"Round {number}",
            snapshot=run.folder and run.folder / f"round-{number}.safetensors",
        )
        if not steps:
            run.warn(f"Round {number} had nothing to train on, and left the model as it was.")
        run.rounds.append(Round(instances, steps, *describe(student, run)))
        return student


@registry.stages("sfda.Average.v1")
@dataclass
class Average:
    """Moves the weights back towards the source model's, which keep `source_share` (WiSE-FT)."""

    source_share: float = 0.5

    def __call__(self, model: Any, run: Run) -> Any:
        if needed(model) is run.source:
            return model
        mixed = model.copy()
        pairs = zip(mixed.module.parameters(), run.source.module.parameters(), strict=True)
        with torch.no_grad():
            for weight, original in pairs:
                weight.lerp_(original, self.source_share)
        return mixed


def needed(model: Any) -> Any:
    if model is None:
        raise SfdaError("This recipe needs a model, but checkpoint.use is false.")
    return model


def describe(model: Any, run: Run) -> tuple[float, float]:
    """A model's predicted rate and its mean confidence, on the watched sample."""
    scores = run.remembering(model).predict(run.watched)
    return positive_rate(scores, model.labels), float(np.mean([confidence_of(s) for s in scores]))
