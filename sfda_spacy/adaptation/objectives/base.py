"""Losses: cross-entropy, and the mean teacher (Tarvainen and Valpola 2017)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Protocol, runtime_checkable

import numpy as np
import torch

from sfda_spacy.core import registry
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Instance, Predictor
from sfda_spacy.models.batching import Window
from sfda_spacy.models.transformer import Transformer

from ..run import Run


@runtime_checkable
class Objective(Protocol):
    """What training minimises: a mean over the units of a batch."""

    def loss(self, model: Transformer, batch: Sequence[Window]) -> torch.Tensor: ...


class Learner(torch.nn.Module):
    """An objective with weights of its own, such as another head, for one round of training.

    Its weights are trained and snapshotted with the model's, and the pipeline holds none of them.
    """

    def __init__(self) -> None:
        """Takes no settings, where a torch module's signature would seem to take any."""
        super().__init__()

    def start(self, model: Transformer, run: Any) -> None:
        """Make the weights anew for a round that will train `model`."""

    def windows(self, model: Transformer, instances: Sequence[Instance]) -> list[Window]:
        return model.windows(instances)

    def loss(self, model: Transformer, batch: Sequence[Window]) -> torch.Tensor:
        raise NotImplementedError

    def after_step(self, model: Transformer) -> None:
        """Called when the optimiser has moved the weights."""

    def result(self, model: Transformer) -> Predictor:
        """What the round gives, from the trained model."""
        return model


class _Plain(Learner):
    def __init__(self, objective: Objective) -> None:
        super().__init__()
        self.objective = objective

    def loss(self, model: Transformer, batch: Sequence[Window]) -> torch.Tensor:
        return self.objective.loss(model, batch)


def as_learner(objective: Objective) -> Learner:
    return objective if isinstance(objective, Learner) else _Plain(objective)


def weighted_loss(
    logits: torch.Tensor, batch: Sequence[Window], targets: torch.Tensor | None = None
) -> torch.Tensor:
    """The mean cross-entropy of the batch's units, with their own targets unless given others."""
    if targets is None:
        targets = logits.new_tensor(np.concatenate([window.targets for window in batch]))
    weights = logits.new_tensor(np.concatenate([window.weights for window in batch]))
    losses = torch.nn.functional.cross_entropy(logits, targets, reduction="none")
    return (losses * weights).sum() / (weights > 0).sum()


def unlabelled_windows(model: Transformer, instances: Sequence[Instance]) -> list[Window]:
    """Windows whose targets are all zero, so that they add nothing to a cross-entropy."""
    windows = []
    for instance, item in zip(instances, model.encoder.encode(instances), strict=True):
        for window in item.windows:
            if rows := 1 if window.positions is None else len(window.positions):
                targets = np.zeros((rows, len(model.labels)), dtype=np.float32)
                weights = np.ones(rows, dtype=np.float32)
                windows.append(
                    Window(window.ids, window.positions, targets, weights, instance.domain)
                )
    return windows


class CrossEntropy:
    """Weighted cross-entropy with hard or soft targets."""

    def loss(self, model: Transformer, batch: Sequence[Window]) -> torch.Tensor:
        return weighted_loss(model.logits(batch), batch)


@registry.objectives("sfda.CrossEntropy.v1")
def cross_entropy() -> Objective:
    return CrossEntropy()


@registry.objectives("sfda.MeanTeacher.v1")
class MeanTeacher(Learner):
    """The model, with dropout, fits the probabilities of its own moving average.

    It reads no targets, and the round gives the teacher.
    """

    def __init__(self, decay: float = 0.99) -> None:
        super().__init__()
        if not 0 <= decay < 1:
            raise SfdaError(f"decay is {decay}, but must be at least 0 and below 1.")
        self.decay = decay

    def start(self, model: Transformer, run: Run) -> None:
        self.teacher = model.copy()
        self.average = self.teacher.module.requires_grad_(False)

    def windows(self, model: Transformer, instances: Sequence[Instance]) -> list[Window]:
        return unlabelled_windows(model, instances)

    def loss(self, model: Transformer, batch: Sequence[Window]) -> torch.Tensor:
        with torch.no_grad():
            targets = self.teacher.logits(batch).softmax(dim=1)
        return weighted_loss(model.logits(batch), batch, targets)

    def after_step(self, model: Transformer) -> None:
        for mean, weight in zip(self.average.parameters(), model.module.parameters(), strict=True):
            if weight.requires_grad:
                mean.lerp_(weight.detach(), 1 - self.decay)

    def result(self, model: Transformer) -> Transformer:
        return self.teacher
