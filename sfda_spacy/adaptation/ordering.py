"""The parts that ordering adds to the trainer: a structured loss, and labels for distant pairs."""

from __future__ import annotations

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch

from .. import registry
from ..errors import SfdaError
from ..models.pairs_instances import pairs_of
from ..temporal.solver_search import search
from ..types import Instance, Predictor, Scores
from .objectives import Learner, weighted_loss
from .run import Run


class OrderLoss(Learner):
    """Cross-entropy, `hinge` times the structured hinge loss, and a `pull` to the first weights.

    The hinge (Naik 2022, equation 4.5) asks that the true order of a document outscore each other
    consistent order by the number of pairs on which they differ.
    """

    def __init__(self, hinge: float = 0.0, pull: float = 0.006) -> None:
        super().__init__()
        if hinge < 0 or pull < 0:
            raise SfdaError("The settings hinge and pull cannot be below 0.")
        self.hinge, self.pull = hinge, pull
        # In a list, so that the trainer does not take it for weights to train.
        self.first: list[Any] = []

    def start(self, model: Any, run: Any) -> None:
        if model.kind != "pairs":
            raise SfdaError("sfda.OrderLoss.v1 is for the ordering task.")
        self.first = [deepcopy(model.module)]

    def loss(self, model: Any, batch: Sequence[Any]) -> torch.Tensor:
        logits = model.logits(batch)
        loss = weighted_loss(logits, batch) + self.pull * model.module.distance(self.first[0])
        if self.hinge:
            parts = logits.split([len(window.pairs) for window in batch])
            hinges = sum(map(structured_hinge, parts, batch))
            loss = loss + self.hinge * hinges / len(logits)
        return loss


def structured_hinge(logits: torch.Tensor, window: Any) -> torch.Tensor:
    """The rival order comes from the solver's search alone, as a proof at each step is too slow."""
    targets = logits.new_tensor(window.targets)
    raised = logits + 1 - targets
    rival = search(window.pairs, raised.detach().double().cpu().numpy())
    margin = raised[np.arange(len(rival)), rival].sum() - (logits * targets).sum()
    return margin.clamp(min=0) * float(window.weights[0])


@registry.objectives("sfda.OrderLoss.v1")
def order_loss(hinge: float = 0.0, pull: float = 0.006) -> OrderLoss:
    return OrderLoss(hinge, pull)


@registry.feeds("sfda.ConsistentOrder.v1")
@dataclass
class ConsistentOrder:
    """The user's documents, labelled by the model after cues and transitivity have corrected it."""

    min_score: float = 0.0

    def __call__(self, model: Predictor, run: Run) -> list[Instance]:
        labeller: Any = run.labeller(model)
        found = []
        for instance in run.instances:
            order = labeller.order(instance)
            probs = np.eye(len(model.labels))[order.labels]
            target = Scores.of(pairs_of(instance), probs, order.scores >= self.min_score)
            found.append(replace(instance, target=target, origin="both"))
        return found
