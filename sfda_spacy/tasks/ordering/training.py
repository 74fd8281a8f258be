"""`sfda train ordering`: a head on a frozen encoder."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sfda_spacy.adaptation.objectives.base import Objective
from sfda_spacy.adaptation.training.source import SourceTraining
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import ORDER_LABELS, Instance, Record

from .model.predictor import PairModel
from .parts import OrderLoss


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
