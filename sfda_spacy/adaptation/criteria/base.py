"""Ways to score instances by what a predictor makes of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

from sfda_spacy.core import registry
from sfda_spacy.core.records import Instance, Predictor, Scores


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
