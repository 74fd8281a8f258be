"""Training a CRF on every path that the source model finds likely (Kurniawan et al. 2021)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch

from sfda_spacy.core import registry
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.models import crf
from sfda_spacy.models.batching import Window
from sfda_spacy.models.transformer import Transformer

from ..run import Run
from .base import Learner


def chart(scores: torch.Tensor, mass: float) -> torch.Tensor:
    """At each unit, the likeliest label pairs up to `mass`, and the pair of the best path."""
    ranked, order = crf.pair_marginals(scores).flatten(1).sort(descending=True, stable=True)
    needed = ranked.cumsum(dim=1) - ranked < mass
    admitted = torch.zeros_like(needed).scatter(1, order, needed).view(scores.shape)
    path = crf.viterbi(scores)
    admitted[range(1, len(path)), path[:-1], path[1:]] = True
    # The first unit has no neighbour before it, so only its pair with the second binds it.
    admitted[0] = True
    return admitted


def chart_loss(scores: torch.Tensor, admitted: torch.Tensor) -> torch.Tensor:
    """Minus the log probability of the paths within the chart."""
    inside = scores.masked_fill(~admitted, crf.FORBIDDEN)
    return crf.log_partition(scores) - crf.log_partition(inside)


@registry.objectives("sfda.Chart.v1")
class Chart(Learner):
    """Draws each chart from the soft targets of its instance. The round gives a CRF tagger."""

    def __init__(self, mass: float = 0.95, temperature: float = 1.0) -> None:
        super().__init__()
        if not 0 < mass <= 1 or temperature <= 0:
            raise SfdaError("mass must lie between 0 and 1, and temperature above 0.")
        self.mass, self.temperature = mass, temperature

    def start(self, model: Transformer, run: Run) -> None:
        if run.task.head != "token":
            raise SfdaError(f"sfda.Chart.v1 is for tagging tasks, not for {run.task.name}.")
        self.transitions = torch.nn.Parameter(torch.zeros(len(model.labels), len(model.labels)))
        self.charts: dict[Window, Any] = {}

    def loss(self, model: Transformer, batch: Sequence[Window]) -> torch.Tensor:
        logits = model.logits(batch) / self.temperature
        sentences = logits.split([len(window.positions) for window in batch])  # type: ignore[arg-type]
        losses = [
            chart_loss(
                crf.potentials(emissions, self.transitions, model.labels),
                self._chart(window, model.labels).to(logits.device),
            )
            for emissions, window in zip(sentences, batch, strict=True)
        ]
        return torch.stack(losses).sum() / len(logits)

    def result(self, model: Transformer) -> crf.CrfTagger:
        return crf.CrfTagger(model, self.transitions.detach().cpu(), self.temperature)

    def _chart(self, window: Window, labels: Sequence[str]) -> torch.Tensor:
        if window not in self.charts:
            emissions = crf.emissions_of(window.targets, self.temperature)
            scores = crf.potentials(emissions, torch.zeros(self.transitions.shape), labels)
            # Whole, the charts of 20,000 sentences would fill gigabytes.
            self.charts[window] = chart(scores, self.mass)[1:].to_sparse()
        later = self.charts[window].to_dense()
        return torch.cat([later.new_ones(1, *later.shape[1:]), later])
