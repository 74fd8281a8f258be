"""The mean teacher (Tarvainen and Valpola 2017)."""

from __future__ import annotations

from collections.abc import Sequence

import torch

from sfda_spacy.core import registry
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Instance
from sfda_spacy.models.batching import Window
from sfda_spacy.models.transformer import Transformer

from ..run import Run
from .base import Learner, unlabelled_windows, weighted_loss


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
