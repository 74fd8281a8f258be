"""Rules that were learnt from the user's text: cues for mentions, and a word list for taggers."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Instance, Predictor, Scores
from sfda_spacy.core.task import Task

# Conventions shift log odds that were cut off here, so that they can overturn any answer.
SUREST_ANSWER = 4.6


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


def blended(model: Any, induced: Any) -> Any:
    """The model as it is where there are no induced rules, and None without a model."""
    return Blend(model, induced) if model and induced else model


@dataclass(eq=False)
class Blend:
    model: Predictor
    induced: Any

    @property
    def labels(self) -> Sequence[str]:
        return self.model.labels

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        return self.induced.blend(instances, self.model.predict(instances))
