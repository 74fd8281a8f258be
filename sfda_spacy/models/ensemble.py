"""Several predictors that answer as one."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal

import numpy as np
import srsly

from sfda_spacy.core.records import Instance, Scores

from . import bio
from .stored import load_predictor, save_predictor

Vote = Literal["mean", "majority"]
_WORD = re.compile(r"[^\W\d_]+|\d+|\S")
_CASTING_VOTE = 1.01


@dataclass(eq=False)
class Ensemble:
    """Members share their labels, and may differ in their word pieces.

    "mean" averages probabilities on the first member's units. "majority" counts votes for each
    mention or word, and the first member breaks ties.
    """

    kind: ClassVar[str] = "ensemble"
    members: list[Any]
    vote: Vote = "mean"

    @property
    def labels(self) -> Sequence[str]:
        return self.members[0].labels

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        answers = [member.predict(instances) for member in self.members]
        return [self._joined(*item) for item in zip(instances, *answers, strict=True)]

    def to_disk(self, folder: Path) -> None:
        for number, member in enumerate(self.members):
            save_predictor(member, folder / f"member-{number}")
        srsly.write_json(
            folder / "ensemble.json", {"members": len(self.members), "vote": self.vote}
        )

    @classmethod
    def from_disk(cls, folder: Path) -> Ensemble:
        settings: Any = srsly.read_json(folder / "ensemble.json")
        members = [load_predictor(folder / f"member-{n}") for n in range(settings["members"])]
        return cls(members, settings["vote"])

    def _joined(self, instance: Instance, *answers: Scores) -> Scores:
        units = answers[0].units
        if self.vote == "majority" and not instance.focus:
            words = [word.span() for word in _WORD.finditer(instance.context)]
            units = np.array(words, dtype=np.int64).reshape(-1, 2)
        aligned = [
            scores if np.array_equal(scores.units, units) else bio.align(scores, units, self.labels)
            for scores in answers
        ]
        table = np.stack([scores.probs for scores in aligned])
        weights = np.stack([scores.mask for scores in aligned]).astype(np.float32)
        if self.vote == "majority":
            table = np.eye(len(self.labels))[table.argmax(axis=2)]
            weights[0] *= _CASTING_VOTE
        total = weights.sum(axis=0)
        probs = (table * weights[..., None]).sum(axis=0) / np.maximum(total, 1)[:, None]
        return Scores.of(units, probs, total > 0)
