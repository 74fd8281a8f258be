"""A linear-chain CRF over a tagger's scores.

Potentials have the shape (units, label before, label here). The label before the first is `O`.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import srsly
import torch

from sfda_spacy.core.records import Instance, Scores

from .bio import OUTSIDE
from .stored import load_predictor, save_predictor

# Not minus infinity, whose gradients are not numbers.
FORBIDDEN = -1e4
_SMALLEST = 1e-30


def potentials(
    emissions: torch.Tensor, transitions: torch.Tensor, labels: Sequence[str]
) -> torch.Tensor:
    """The score of each pair of neighbouring labels, with illegal BIO moves forbidden."""
    kinds = np.array([label[2:] for label in labels])
    inside = np.array([label.startswith("I-") for label in labels])
    barred = np.tile(inside & (kinds[:, None] != kinds), (len(emissions), 1, 1))
    barred[0, np.array(labels) != OUTSIDE] = True
    scores = transitions + emissions[:, None, :]
    return scores.masked_fill(torch.from_numpy(barred).to(scores.device), FORBIDDEN)


def emissions_of(probs: Any, temperature: float) -> torch.Tensor:
    """Log probabilities differ from logits by a constant for each unit, which a CRF ignores."""
    return torch.tensor(probs).clamp(min=_SMALLEST).log() / temperature


def log_partition(scores: torch.Tensor) -> torch.Tensor:
    """The logarithm of the summed weight of all paths."""
    reached = scores.new_zeros(scores.shape[1])
    for step in scores:
        reached = torch.logsumexp(reached[:, None] + step, dim=0)
    return torch.logsumexp(reached, dim=0)


def pair_marginals(scores: torch.Tensor) -> torch.Tensor:
    with torch.enable_grad():
        free = scores.detach().requires_grad_()
        return torch.autograd.grad(log_partition(free), free)[0]


def viterbi(scores: torch.Tensor) -> list[int]:
    reached, origins = scores.new_zeros(scores.shape[1]), []
    for step in scores:
        reached, origin = (reached[:, None] + step).max(dim=0)
        origins.append(origin)
    path = [int(reached.argmax())]
    for origin in reversed(origins[1:]):
        path.append(int(origin[path[-1]]))
    return path[::-1]


@dataclass(eq=False)
class CrfTagger:
    """Tags along the best path. Probabilities are half the path's and half the model's."""

    kind: ClassVar[str] = "crf"
    model: Any
    transitions: torch.Tensor
    temperature: float

    @property
    def labels(self) -> Sequence[str]:
        return self.model.labels

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        return [self._decoded(scores) for scores in self.model.predict(instances)]

    def to_disk(self, folder: Path) -> None:
        save_predictor(self.model, folder / "tagger")
        settings = {"temperature": self.temperature, "transitions": self.transitions.tolist()}
        srsly.write_json(folder / "crf.json", settings)

    @classmethod
    def from_disk(cls, folder: Path) -> CrfTagger:
        settings: Any = srsly.read_json(folder / "crf.json")
        transitions = torch.tensor(settings["transitions"])
        return cls(load_predictor(folder / "tagger"), transitions, settings["temperature"])

    def _decoded(self, scores: Scores) -> Scores:
        if not len(scores.probs):
            return scores
        emissions = emissions_of(scores.probs, self.temperature)
        path = viterbi(potentials(emissions, self.transitions, self.labels))
        chosen = np.eye(len(self.labels), dtype=np.float32)[path]
        # A hair over half, so that the path wins even against a model that is certain.
        return replace(scores, probs=0.501 * chosen + 0.499 * scores.probs)
