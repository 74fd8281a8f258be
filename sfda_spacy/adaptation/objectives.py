"""Losses."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

import numpy as np
import torch

from .. import registry
from ..models.batching import Window
from ..models.transformer import Transformer


@runtime_checkable
class Objective(Protocol):
    """What training minimises: a mean over the units of a batch."""

    def loss(self, model: Transformer, batch: Sequence[Window]) -> torch.Tensor: ...


class CrossEntropy:
    """Weighted cross-entropy with hard or soft targets."""

    def loss(self, model: Transformer, batch: Sequence[Window]) -> torch.Tensor:
        logits = model.logits(batch)
        targets = logits.new_tensor(np.concatenate([window.targets for window in batch]))
        weights = logits.new_tensor(np.concatenate([window.weights for window in batch]))
        losses = torch.nn.functional.cross_entropy(logits, targets, reduction="none")
        return (losses * weights).sum() / (weights > 0).sum()


@registry.objectives("sfda.CrossEntropy.v1")
def cross_entropy() -> Objective:
    return CrossEntropy()
