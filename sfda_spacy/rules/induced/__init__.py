"""Rules that were learnt from the user's text: cues for mentions, and a word list for taggers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sfda_spacy.core.records import Instance, Predictor, Scores


def blended(model: Any, induced: Any) -> Any:
    """The model as it is where there are no induced rules, and None without a model."""
    return Blend(model, induced) if model and induced else model


@dataclass(eq=False)
class Blend:
    model: Predictor
    induced: Any

    @property
    def labels(self) -> Sequence[str]:
        return self.model.labels

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        return self.induced.blend(instances, self.model.predict(instances))
