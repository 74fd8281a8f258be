"""Choosing the few words that explain a model's answers.

The model is taken to be a noisy OR of cues. It reacts to each with some `strength`, less at a
distance, and also on the wrong side, because models that cross languages are vague about scope.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from math import exp, log1p
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.rules.induced.context import Context
from sfda_spacy.rules.induced.cues import ADJACENT

Floats = NDArray[np.float64]
# A word, and whether it reaches forwards.
Cue = tuple[str, bool]

# Before anything is learnt: log odds fall by this much for each log token, and at punctuation.
DECAY = 1.5
PUNCTUATION = dict.fromkeys(",，、،", 1.0) | dict.fromkeys(".;:()?!。；：।", 3.0)
_WRONG_SIDE = 0.5
_STRENGTHS = np.array([0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 1.0])
# In log likelihood: what a cue must add, and more if it runs against the text's usual direction.
_MIN_GAIN, _AGAINST_THE_GRAIN = 5.0, 3.0
# It must add far more if the model ignores the word when it stands alone, and less if it reacts.
_REACTIONS, _MIN_GAINS = (0.2, 0.55, 0.8), (20.0, _MIN_GAIN, 1.0)
_MOST_CUES, _MOST_PROBED = 40, 50


class Evidence(NamedTuple):
    """`reaction` is the model's to the word alone, from 0 to 1. It is 0 if not asked."""

    strength: float
    gain: float
    reaction: float


def select_cues(
    contexts: Sequence[Context],
    targets: Floats,
    weights: Floats,
    allowed: Collection[str],
    probe: Callable[[Sequence[str]], Mapping[str, float]],
) -> dict[Cue, Evidence]:
    """Greedy, and a cue leaves when others explain it. `probe` gives reactions to single words."""
    exposures = _exposures(contexts, targets, allowed)
    chosen: dict[Cue, tuple[float, float]] = {}
    background = background_rate(targets)

    def fitted(cue: Cue, missed: Floats) -> tuple[float, float]:
        rows, exposure = exposures[cue]
        with_cue = _likelihood(targets[rows], missed[rows] * (1 - _STRENGTHS[:, None] * exposure))
        gains = (with_cue - _likelihood(targets[rows], missed[rows])) @ weights[rows]
        return float(_STRENGTHS[gains.argmax()]), float(gains.max())

    def missed_without(left_out: Cue | None) -> Floats:
        missed = np.full(len(targets), 1 - background)
        for cue, (strength, _) in chosen.items():
            if cue != left_out:
                missed[exposures[cue][0]] *= 1 - strength * exposures[cue][1]
        return missed

    def min_gain(cue: Cue) -> float:
        if not reactions:
            return _MIN_GAIN
        return float(np.interp(reactions.get(cue[0], 0), _REACTIONS, _MIN_GAINS))

    unexplained = missed_without(None)
    candidates = sorted(exposures, key=lambda cue: (-fitted(cue, unexplained)[1], cue))
    reactions = probe(list(dict.fromkeys(word for word, _ in candidates))[:_MOST_PROBED])
    for _ in range(_MOST_CUES):
        missed = missed_without(None)
        fits = {cue: fit for cue in candidates if (fit := fitted(cue, missed))[1] > 1}
        lean = sum(gain if forward else -gain for (_, forward), (_, gain) in chosen.items())
        merits = {
            cue: gain if cue[1] == (lean > 0) or not chosen else 0.8 * gain - _AGAINST_THE_GRAIN
            for cue, (_, gain) in fits.items()
        }
        best = max(merits, key=lambda cue: merits[cue] / min_gain(cue), default=None)
        if best is None or merits[best] < min_gain(best):
            break
        chosen[best] = fits[best]
        candidates = [cue for cue in fits if cue[0] != best[0]]
        for cue in list(chosen):
            chosen[cue] = fitted(cue, missed_without(cue))
            if chosen[cue][1] < min_gain(cue) / 2:
                del chosen[cue]
    return {cue: Evidence(*fit, reactions.get(cue[0], 0)) for cue, fit in chosen.items()}


def background_rate(targets: Floats) -> float:
    low = targets[targets < 0.5]
    return max(0.01, float(low.mean())) if len(low) else 0.01


def _exposures(
    contexts: Sequence[Context], targets: Floats, allowed: Collection[str]
) -> dict[Cue, tuple[Any, Floats]]:
    """For each candidate, the mentions that it stands near, and how fully it would reach each."""
    near: dict[str, dict[int, list[float]]] = defaultdict(dict)
    for row, context in enumerate(contexts):
        for forward in (False, True):
            cost = 0.0
            for distance, at in enumerate(context.outwards(forward)):
                word = context.words[at]
                if word[0].isalpha() and word in allowed:
                    sides = near[word].setdefault(row, [0.0, 0.0])
                    reached = 1 / (1 + exp(DECAY * log1p(distance) + cost - ADJACENT))
                    sides[forward] = max(sides[forward], reached)
                cost += PUNCTUATION.get(word, 0.0)
    exposures = {}
    for word, found in near.items():
        rows, table = np.array(list(found)), np.array(list(found.values()))
        # Mentions of one sentence share their list of words.
        if len({id(contexts[row].words) for row in rows[targets[rows] > 0.4]}) >= 2:
            for forward in (False, True):
                sides_count = [_WRONG_SIDE, 1] if forward else [1, _WRONG_SIDE]
                exposures[word, forward] = rows, (table * sides_count).max(axis=1)
    return exposures


def _likelihood(targets: Floats, missed: Floats) -> Floats:
    found = (1 - missed).clip(1e-4, 0.97)
    return targets * np.log(found) + (1 - targets) * np.log(1 - found)
