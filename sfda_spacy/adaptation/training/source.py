"""Training a source model from a pretrained encoder, for `sfda train`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import numpy as np

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Instance, Record
from sfda_spacy.core.task import ModelOptions, Task
from sfda_spacy.models.checkpoint import add_markers, open_encoder, save_checkpoint
from sfda_spacy.models.encoding import CLOSE, OPEN
from sfda_spacy.models.transformer import Transformer

from ..objectives.base import CrossEntropy, Objective
from .balancing import balance


class SourceTraining:
    """For a task whose model is a Hugging Face classifier."""

    # Whether a profile gets the data's mean embedding, which only `sfda query` reads.
    embeds = True

    def __init__(self, task: Any) -> None:
        self.task = task

    def untrained(self, base: str, labels: Sequence[str]) -> Any:
        checkpoint = open_encoder(base, self.task.head, labels)
        options = ModelOptions(markers=f"{OPEN} {CLOSE}", marker_spaces=True)
        layout = self.task.layout(checkpoint, options)
        if layout.reads == "mention":
            add_markers(checkpoint)
        return Transformer(checkpoint, layout)

    def begin(
        self, records: list[Record], data: str, base: str, config: Mapping[str, Any], seed: int
    ) -> tuple[Any, list[Instance], Objective]:
        """The model to train, its examples and its loss. `data` names the records in errors."""
        labels = self.task.labels(records)
        instances = [instance for record in records for instance in self.task.gold(record, labels)]
        targets = (instance.target for instance in instances)
        if len({n for t in targets for n in t.probs.argmax(axis=1)[t.mask].tolist()}) < 2:
            raise SfdaError(f"{data}: every label is the same, so there is nothing to learn.")
        model = self.untrained(base, labels)
        model.configure(config["hardware"])
        balanced = balance(instances, config["balance"]["min_share"], np.random.default_rng(seed))
        return model, balanced, CrossEntropy()

    def save(self, model: Any, folder: Path) -> None:
        save_checkpoint(model.module, model.tokenizer, folder)


@runtime_checkable
class Trainable(Protocol):
    """A task for which `train` can make a source model."""

    def source_training(self) -> SourceTraining: ...


def source_training_of(task: Task) -> SourceTraining:
    if not isinstance(task, Trainable):
        raise SfdaError(f"A model for the {task.name} task cannot be trained.")
    return task.source_training()
