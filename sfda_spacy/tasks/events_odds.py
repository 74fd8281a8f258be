"""How far each of the rules' cues shifts the log odds that a word is an event."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from ..rules.events import GENRES, Word

# For a model trained on news, which marks verbs whether or not the thing happened, and few nouns.
SHIFTS: dict[str, dict[str, float]] = {
    "clinical": {"term": 6, "drug": 4, "carrier": -4, "nominal": 2},
    "story": {"word": -2, "after-modal": -2, "after-negator": -2, "state": -2, "action": 2},
}
# The log odds that stand in for a model's where there is none.
GUESSES = {"word": -4.0, "small": -5.0, "past": 5.5, "passive": 5.0, "infinitive": 3.5, "ing": 3.5}
# A model's log odds are cut off here, so that strong cues can outvote it.
_SUREST = 7.0


def log_odds(probs: NDArray[np.floating]) -> NDArray[np.float64]:
    return np.clip(logit(np.clip(probs.astype(np.float64), 0, 1)), -_SUREST, _SUREST)


def shifts_for(trust: Mapping[str, float]) -> dict[str, float]:
    """Each cue's shift, by the genres' shares and what labels have corrected ("cue:NAME")."""
    shifts: dict[str, float] = defaultdict(float)
    for genre in GENRES:
        for cue, shift in SHIFTS[genre].items():
            shifts[cue] += trust.get(f"{genre}.share", 0.0) * shift
    for name, correction in trust.items():
        if name.startswith("cue:"):
            shifts[name.removeprefix("cue:")] += correction
    return {cue: trust.get("rules.say", 1.0) * shift for cue, shift in shifts.items()}


def summed(words: Sequence[Word], shifts: Mapping[str, float]) -> NDArray[np.float64]:
    return np.array([sum(shifts.get(cue, 0.0) for cue in word.cues) for word in words], dtype=float)
