"""How far each of the rules' cues shifts the log odds that a word is an event."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from .rules import GENRES, Word

# For a model trained on news, which marks verbs whether or not the thing happened, and few nouns.
# Rounded from logistic regressions on the adaptation halves that docs/events.md describes.
SHIFTS: dict[str, dict[str, float]] = {
    "clinical": {
        **{"word": -1.0, "small": -3.0, "noun": -0.5, "past": 2.0, "passive": 2.0, "ing": 0.75},
        **{"term": 4.0, "drug": 3.5, "nominal": 2.5, "modifier": 1.5, "last": 1.5, "carrier": -3.0},
    },
    "story": {
        **{"word": -1.0, "small": -3.0, "noun": 0.5, "past": 0.25, "ing": 0.75, "infinitive": -1.0},
        **{"state": -1.5, "action": 1.25, "happening": 2.5},
        **{"after-modal": -2.25, "after-habit": -2.25, "after-negator": -1.5},
        **{"after-condition": -1.5, "after-to": -0.5, "after-relative": -0.5},
        **{"with-habit": -0.5, "with-present": -0.25, "with-moment": 0.5, "with-action": 0.5},
        **{"in-speech": -0.5, "in-long": -0.5, "in-question": -0.25},
    },
}
# The share of such a model's log odds that is taken off, because it is too sure outside news.
_DOUBT = {"clinical": 0.6, "story": 0.5}
# The log odds that stand in for a model's where there is none.
GUESSES = {
    "word": -6.0,
    "past": 8.0,
    "passive": 7.5,
    "infinitive": 6.5,
    "plain-verb": 6.5,
    "ing": 5.0,
}
# A model's log odds are cut off here, so that strong cues can outvote it.
_SUREST = 7.0


@dataclass(frozen=True)
class Weights:
    """A factor on the model's log odds, and a shift for each cue."""

    model: float
    shifts: Mapping[str, float]

    @classmethod
    def of(cls, trust: Mapping[str, float]) -> Weights:
        """`trust` holds "GENRE.share", "rules.say", and what labels corrected as "cue:NAME"."""
        say, doubt = trust.get("rules.say", 1.0), 0.0
        shifts: dict[str, float] = defaultdict(float)
        for genre in GENRES:
            share = say * trust.get(f"{genre}.share", 0.0)
            doubt += share * _DOUBT[genre]
            for cue, shift in SHIFTS[genre].items():
                shifts[cue] += share * shift
        for name, correction in trust.items():
            if name.startswith("cue:"):
                shifts[name.removeprefix("cue:")] += say * correction
        return cls(1 - doubt, shifts)

    def odds(
        self, words: Sequence[Word], chances: NDArray[np.float32] | None
    ) -> NDArray[np.float64]:
        """The joined log odds of each word, given the model's chances if there is a model."""
        own = _summed(words, GUESSES) if chances is None else logit(chances.astype(np.float64))
        return self.model * np.clip(own, -_SUREST, _SUREST) + _summed(words, self.shifts)


def _summed(words: Sequence[Word], shifts: Mapping[str, float]) -> NDArray[np.float64]:
    return np.array([sum(shifts.get(cue, 0.0) for cue in word.cues) for word in words], dtype=float)
