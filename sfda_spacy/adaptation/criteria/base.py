"""Ways to score instances by what a predictor, or the parts of a pipeline, make of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, is_dataclass, replace
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

from sfda_spacy.core import registry
from sfda_spacy.core.records import Instance, Predictor, Scores
from sfda_spacy.models import bio


@runtime_checkable
class Criterion(Protocol):
    """Gives each instance one number."""

    def __call__(
        self, instances: Sequence[Instance], predictor: Predictor
    ) -> NDArray[np.floating]: ...


def confidence_of(scores: Scores) -> float:
    """The mean probability of each unit's best label."""
    return float(scores.probs[scores.mask].max(axis=1).mean()) if scores.mask.any() else 0.0


def _confidence(instances: Sequence[Instance], predictor: Predictor) -> NDArray[np.floating]:
    return np.array([confidence_of(scores) for scores in predictor.predict(instances)])


@registry.criteria("sfda.Confidence.v1")
def confidence() -> Criterion:
    return _confidence


def unit_entropies(scores: Scores) -> NDArray[np.floating]:
    """Each unit's entropy, divided by the largest that its number of labels allows."""
    return entr(scores.probs).sum(axis=1) / np.log(scores.probs.shape[1])


@registry.criteria("sfda.Certainty.v1")
def certainty() -> Criterion:
    """One minus the entropy of the least sure unit."""
    return lambda instances, predictor: np.array(
        [1 - unit_entropies(scores).max(initial=0) for scores in predictor.predict(instances)]
    )


@dataclass(frozen=True, eq=False)
class SourceDomain:
    """What is known of the source domain: instances of it, or their `mean` in an encoder."""

    instances: Sequence[Instance] = ()
    mean: NDArray[np.float32] | None = None
    encoder: Any = None
    layer: int | None = None


@dataclass(frozen=True)
class Panel:
    """Predicts as the pipeline does. `model` and `rules` answer alone, and either may be None."""

    pipeline: Predictor
    model: Predictor | None
    rules: Predictor | None
    others: Sequence[Predictor] = ()
    source: SourceDomain | None = None

    @classmethod
    def of(cls, predictor: Any, others: Sequence[Predictor] = ()) -> Panel:
        if isinstance(predictor, Panel):
            return predictor
        labeller: Any = predictor
        if not (is_dataclass(predictor) and hasattr(predictor, "rules")):
            return cls(labeller, labeller, None, others)
        # The opinion of rules that only shift a model's odds is the shifted answer.
        shifts = getattr(labeller, "rules_shift_odds", False)
        rules = labeller if shifts else replace(labeller, model=None)
        return cls(labeller, labeller.model, None if labeller.rules is None else rules, others)

    @property
    def labels(self) -> Sequence[str]:
        return self.pipeline.labels

    @property
    def members(self) -> list[Predictor]:
        return [member for member in (self.model, self.rules, *self.others) if member is not None]

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        return self.pipeline.predict(instances)


def opinions(
    members: Sequence[Predictor], instances: Sequence[Instance]
) -> Iterator[NDArray[np.float32]]:
    """For each instance, probabilities by member, unit and label, on the first member's units."""
    labels = list(dict.fromkeys(label for member in members for label in member.labels))
    columns = [[labels.index(label) for label in member.labels] for member in members]
    for answers in zip(*(member.predict(instances) for member in members), strict=True):
        units = answers[0].units
        table = np.zeros((len(members), len(units), len(labels)), dtype=np.float32)
        counted = np.ones(len(units), dtype=bool)
        for number, scores in enumerate(answers):
            if not np.array_equal(scores.units, units):
                scores = bio.align(scores, units, members[number].labels)
            table[number][:, columns[number]] = scores.probs
            counted &= scores.mask
        yield table[:, counted]
