"""Objectives that treat source and target instances differently (Naik 2022, 2.6.2 and 3.4.2)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from sfda_spacy.core import registry
from sfda_spacy.core.records import Instance
from sfda_spacy.models.batching import Window
from sfda_spacy.models.transformer import Transformer

from ..run import Run
from .base import Learner, unlabelled_windows, weighted_loss

_ADVERSARY_WIDTH = 100


def reversed_gradient(values: torch.Tensor, strength: float) -> torch.Tensor:
    """The same values, through which gradients flow back times minus `strength`."""
    fixed = values.detach()
    return fixed - strength * (values - fixed)


@registry.objectives("sfda.Adversarial.v1")
class Adversarial(Learner):
    """The task's loss, and an adversary that tells the domain from max-pooled features.

    The encoder gets the adversary's gradient reversed. Instances without a target train only that.
    """

    def __init__(self, strength: float = 0.1) -> None:
        super().__init__()
        self.strength = strength

    def start(self, model: Transformer, run: Run) -> None:
        self.adversary = torch.nn.Sequential(
            torch.nn.Linear(model.output_layer.in_features, _ADVERSARY_WIDTH),
            torch.nn.ReLU(),
            torch.nn.Linear(_ADVERSARY_WIDTH, 1),
        )

    def windows(self, model: Transformer, instances: Sequence[Instance]) -> list[Window]:
        bare = [instance for instance in instances if instance.target is None]
        return model.windows(instances) + (unlabelled_windows(model, bare) if bare else [])

    def loss(self, model: Transformer, batch: Sequence[Window]) -> torch.Tensor:
        features, logits = model.features(batch)
        pooled = torch.stack([rows.amax(dim=0) for rows in features.split(_sizes(batch))])
        guesses = self.adversary(reversed_gradient(pooled, self.strength))[:, 0]
        truth = guesses.new_tensor([window.domain == "source" for window in batch])
        confusion = torch.nn.functional.binary_cross_entropy_with_logits(guesses, truth)
        return weighted_loss(logits, batch) + confusion


def feature_blocks(features: torch.Tensor, from_source: torch.Tensor) -> torch.Tensor:
    """Each row three times, as shared, source and target features, with the other domain's at 0."""
    source = from_source[:, None]
    return torch.cat([features, features * source, features * ~source], dim=1)


@registry.objectives("sfda.FeatureAugmentation.v1")
class FeatureAugmentation(Learner):
    """Frustratingly easy adaptation (Daumé III 2007): an output layer over three feature blocks.

    The shared block starts from the model's weights. The round gives an ordinary model, whose
    output layer is the sum of the shared and the target block.
    """

    def start(self, model: Transformer, run: Run) -> None:
        layer, columns = model.output_layer, model.layout.columns
        shared = layer.weight.detach()[columns]
        self.weight = torch.nn.Parameter(torch.cat([shared, shared * 0, shared * 0], dim=1))
        self.bias = torch.nn.Parameter(layer.bias.detach()[columns])

    def loss(self, model: Transformer, batch: Sequence[Window]) -> torch.Tensor:
        features = model.features(batch)[0]
        blocks = feature_blocks(features, _from_source(batch, features.device))
        return weighted_loss(blocks @ self.weight.T + self.bias, batch)

    def result(self, model: Transformer) -> Transformer:
        shared, _, target = self.weight.detach().chunk(3, dim=1)
        model.output_layer.weight.data[model.layout.columns] = shared + target
        model.output_layer.bias.data[model.layout.columns] = self.bias.detach()
        return model


@registry.objectives("sfda.MultiTask.v1")
class MultiTask(Learner):
    """One encoder and an output layer for each domain. The model keeps the target's."""

    def start(self, model: Transformer, run: Run) -> None:
        layer, columns = model.output_layer, model.layout.columns
        self.weight = torch.nn.Parameter(layer.weight.detach()[columns])
        self.bias = torch.nn.Parameter(layer.bias.detach()[columns])

    def loss(self, model: Transformer, batch: Sequence[Window]) -> torch.Tensor:
        features, logits = model.features(batch)
        source = _from_source(batch, features.device)[:, None]
        return weighted_loss(
            torch.where(source, features @ self.weight.T + self.bias, logits), batch
        )


def _sizes(batch: Sequence[Window]) -> list[int]:
    return [np.size(window.weights) for window in batch]  # type: ignore[arg-type]


def _from_source(batch: Sequence[Window], device: Any) -> torch.Tensor:
    sides = [window.domain == "source" for window in batch]
    return torch.from_numpy(np.repeat(sides, _sizes(batch))).to(device)
