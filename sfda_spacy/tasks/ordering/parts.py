"""Training the ordering model: a structured loss, labels for distant pairs, and `sfda train`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch

from sfda_spacy.adaptation.objectives.base import Learner, Objective, weighted_loss
from sfda_spacy.adaptation.run import Run
from sfda_spacy.adaptation.training.source import SourceTraining
from sfda_spacy.core import registry
from sfda_spacy.core.console import progress
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import ORDER_LABELS, Instance, Predictor, Record, Scores

from .algebra import Indexes, pairs_of
from .labeller import OrderLabeller
from .predictor import PairModel
from .solver import OrderSettings
from .solver.search import search

# Each step searches for rival orders in this many documents, among this many of their events.
_HINGE_DOCUMENTS, _HINGE_EVENTS = 3, 16


@registry.objectives("sfda.OrderLoss.v1")
class OrderLoss(Learner):
    """Cross-entropy, `hinge` times the structured hinge loss, and a `pull` to the first weights.

    The hinge (Naik 2022, equation 4.5) asks that the true order of a document outscore each other
    consistent order by the number of pairs on which they differ.
    """

    def __init__(self, hinge: float = 0.0, pull: float = 0.012) -> None:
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
            chosen = torch.randperm(len(batch))[:_HINGE_DOCUMENTS].tolist()
            hinges = [_hinge_on_a_part(parts[index], batch[index]) for index in chosen]
            loss = loss + self.hinge * sum(hinges) / len(hinges)
        return loss


def structured_hinge(logits: torch.Tensor, pairs: Indexes, targets: torch.Tensor) -> torch.Tensor:
    """A mean over pairs. The rival order comes from the search, as a proof is too slow here."""
    raised = logits + 1 - targets
    rival = search(pairs, raised.detach().double().cpu().numpy())
    margin = raised[np.arange(len(rival)), rival].sum() - (logits * targets).sum()
    return margin.clamp(min=0) / len(pairs)


def _hinge_on_a_part(logits: torch.Tensor, window: Any) -> torch.Tensor:
    shuffled = window.pairs[torch.randperm(len(window.pairs)).numpy()].ravel()
    events = shuffled[np.sort(np.unique(shuffled, return_index=True)[1])[:_HINGE_EVENTS]]
    rows = np.flatnonzero(np.isin(window.pairs, events).all(axis=1))
    targets = logits.new_tensor(window.targets[rows])
    return structured_hinge(logits[rows], window.pairs[rows], targets)


@registry.feeds("sfda.ConsistentOrder.v1")
@dataclass
class ConsistentOrder:
    """Pairs at any distance, labelled by the model and corrected by transitivity and time cues.

    It takes up to `max_pairs` from each document, and keeps those that score `min_score`. With
    `yield_to_labels` it gives nothing where the user has passed labels, which are better.
    """

    min_score: float = 0.0
    max_pairs: int = 2000
    yield_to_labels: bool = False
    solver: bool = True
    cues: Literal["off", "soft", "hard", "all"] = "soft"
    cue_weight: float = 3.6
    day_first: bool = False

    def __call__(self, model: Predictor, run: Run) -> list[Instance]:
        if run.task.name != "ordering":
            raise SfdaError("sfda.ConsistentOrder.v1 is for the ordering task.")
        if self.yield_to_labels and run.labelled:
            return []
        settings = OrderSettings(self.solver, self.cues, self.cue_weight, day_first=self.day_first)
        labeller = OrderLabeller(model, run.rules, settings=settings)
        found = []
        with progress("Labelling", len(run.instances)) as advance:
            for instance in run.instances:
                found.append(self._labelled(instance, labeller, run.random))
                advance(1)
        return found

    def _labelled(self, instance: Any, labeller: OrderLabeller, random: Any) -> Instance:
        pairs = pairs_of(instance)
        pairs = pairs[np.sort(random.permutation(len(pairs))[: max(1, self.max_pairs)])]
        instance = replace(instance, pairs=tuple(map(tuple, pairs.tolist())))
        order = labeller.order(instance, exact=False)
        probs = labeller.model.predict([instance])[0].probs
        # Hard labels on the other pairs too would teach nothing but overconfidence.
        corrected = order.dated | (order.labels != probs.argmax(axis=1))
        probs = np.where(corrected[:, None], np.eye(probs.shape[1])[order.labels], probs)
        target = Scores.of(pairs, probs, order.scores >= self.min_score)
        sure = float(order.scores.mean())
        return replace(instance, target=target, origin="both", confidence=sure)


class OrderTraining(SourceTraining):
    embeds = False

    def untrained(self, base: str, labels: Sequence[str]) -> Any:
        return PairModel.untrained(base)

    def begin(
        self, records: list[Record], data: str, base: str, config: Mapping[str, Any], seed: int
    ) -> tuple[Any, list[Instance], Objective]:
        objective = OrderLoss(**config["loss"])
        instances = [item for record in records for item in self.task.gold(record, ORDER_LABELS)]
        if not instances:
            raise SfdaError(
                f"{data}: no two events have a labelled order, so there is nothing to learn. "
                "Give the records relations, or name a file of links with --links."
            )
        model = self.untrained(base, ORDER_LABELS)
        model.configure(config["hardware"])
        model.standardize_on(instances)
        objective.start(model, None)
        return model, instances, objective

    def save(self, model: Any, folder: Path) -> None:
        model.to_disk(folder)
