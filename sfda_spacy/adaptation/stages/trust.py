"""Estimating how far the model and each kind of rule can be trusted."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from sfda_spacy.core import registry

from ..run import Run

# A prior rate counts as this many labels.
PRIOR_LABELS = 10


@registry.stages("sfda.EstimateTrust.v1")
@dataclass
class EstimateTrust:
    """Sets the weights with which the pipeline joins model and rules."""

    per_group: int = 100

    def __call__(self, model: Any, run: Run) -> Any:
        if run.rules is not None and (trust := run.task.estimate_trust(model, run, self.per_group)):
            run.trust = {name: round(float(value), 4) for name, value in trust.items()}
        return model


def ramp(agreement: float, start: float) -> float:
    """0 up to `start`, rising to 1 a tenth above it."""
    return float(np.clip((agreement - start) * 10, 0, 1))


def updated_rate(prior: float, hits: int, count: int) -> float:
    return (prior * PRIOR_LABELS + hits) / (PRIOR_LABELS + count)
