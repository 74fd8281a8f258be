"""Sparing a model the text that holds none of the words it reacts to."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import numpy as np
import srsly

from sfda_spacy.core.records import Instance, Scores
from sfda_spacy.core.text import plain

from .stored import StoredPredictor, load_predictor, save_predictor

_WORD = re.compile(r"[^\W\d_]+|\S")
_LETTERS = bytes(code if chr(code).isalpha() else ord(" ") for code in range(256))


def words_in(text: str) -> list[str]:
    """Runs of letters, without apostrophes, and each other visible character alone."""
    return _WORD.findall(plain(text).replace("'", ""))


class Gate:
    """Opens for text with a word that the rules know, or that was learnt from the model."""

    def __init__(self, known: Iterable[str], learnt: Iterable[str] = ()) -> None:
        self.known, self.learnt = sorted(known), sorted(learnt)
        self._words = frozenset([*self.known, *self.learnt])
        self._marks = frozenset(word for word in self._words if not word.isalpha()) - {"'"}

    def opens(self, text: str) -> bool:
        text = text.lower()
        if not text.isascii():
            return not self._words.isdisjoint(words_in(text))
        # The same, in a third of the time.
        words = text.encode().translate(_LETTERS, b"'").decode().split()
        return not self._words.isdisjoint(words) or any(map(text.__contains__, self._marks))


class Gated:
    """Asks `model` where the gate opens, and answers `resting` everywhere else."""

    kind = "gated"

    def __init__(self, model: StoredPredictor, gate: Gate, resting: Sequence[float]) -> None:
        self.model, self.gate = model, gate
        self.resting = np.array([resting], dtype=np.float32)

    @property
    def labels(self) -> Sequence[str]:
        return self.model.labels

    @property
    def margin(self) -> float:
        """That of a student behind the gate."""
        return getattr(self.model, "margin", 0.0)

    @property
    def teacher(self) -> StoredPredictor:
        return getattr(self.model, "teacher", self.model)

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        opens = {text: self.gate.opens(text) for text in {item.context for item in instances}}
        asked = [item for item in instances if opens[item.context]]
        answers = iter(self.model.predict(asked) if asked else ())
        resting = self._resting([item for item in instances if not opens[item.context]])
        return [next(answers if opens[item.context] else resting) for item in instances]

    def _resting(self, instances: Sequence[Instance]) -> Iterator[Scores]:
        spans = (item.focus[0] if item.focus else (0, len(item.context)) for item in instances)
        units = np.fromiter(chain.from_iterable(spans), np.int64).reshape(-1, 1, 2)
        return map(Scores, units, repeat(self.resting), repeat(np.ones(1, dtype=bool)))

    def to_disk(self, folder: Path) -> None:
        save_predictor(self.model, folder / self.model.kind)
        settings = {
            "model": self.model.kind,
            "learnt": self.gate.learnt,
            "known": self.gate.known,
            "resting": self.resting[0].tolist(),
        }
        srsly.write_json(folder / "gate.json", settings)

    @classmethod
    def from_disk(cls, folder: Path) -> Gated:
        settings: Any = srsly.read_json(folder / "gate.json")
        gate = Gate(settings["known"], settings["learnt"])
        return cls(load_predictor(folder / settings["model"]), gate, settings["resting"])
