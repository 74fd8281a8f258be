"""A model of natural language inference, asked whether a mention holds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sfda_spacy.core.records import Instance, Scores
from sfda_spacy.core.task import ModelOptions

from .checkpoint import Checkpoint, open_classifier
from .transformer import Layout, Transformer

VERDICTS = ("entailment", "neutral", "contradiction")
# A mention that is neither entailed nor contradicted is mostly there, in words that fit badly.
_DENIED_IF_NEUTRAL = 0.1


def entailment_columns(labels: Sequence[str]) -> list[int] | None:
    """The outputs that stand for `VERDICTS`, or None for a checkpoint of another kind."""
    names = [label.lower() for label in labels]
    return [names.index(name) for name in VERDICTS] if sorted(names) == sorted(VERDICTS) else None


def entailment_layout(
    checkpoint: Checkpoint,
    options: ModelOptions,
    hypothesis: str,
    labels: Sequence[str],
    columns: list[int],
) -> Layout:
    longest = min(options.max_length or checkpoint.max_length, checkpoint.max_length)
    settings: dict[str, Any] = {"normalize": options.normalize, "hypothesis": hypothesis}
    return Layout("sequence", list(labels), columns, longest, reads="pair", **settings)


def open_entailment_teacher(
    name: str, hypothesis: str, labels: Sequence[str], denial: str
) -> EntailmentTeacher | None:
    """None for a checkpoint of another kind."""
    checkpoint = open_classifier(name, "sequence")
    if not (columns := entailment_columns(checkpoint.labels)):
        return None
    layout = entailment_layout(checkpoint, ModelOptions(), hypothesis, VERDICTS, columns)
    return EntailmentTeacher(Transformer(checkpoint, layout), labels, denial)


@dataclass(eq=False)
class EntailmentTeacher:
    """Gives the first label where `model` finds entailment, and `denial` for a contradiction."""

    model: Transformer
    labels: Sequence[str]
    denial: str

    def configure(self, hardware: Mapping[str, Any]) -> None:
        self.model.configure(hardware)

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        meaning = np.zeros((len(VERDICTS), len(self.labels)), dtype=np.float32)
        meaning[:, self.labels.index(self.denial)] = denied = np.array([0, _DENIED_IF_NEUTRAL, 1])
        meaning[:, 0] = 1 - denied
        return [replace(item, probs=item.probs @ meaning) for item in self.model.predict(instances)]
