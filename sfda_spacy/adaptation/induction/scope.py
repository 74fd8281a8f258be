"""How far each cue reaches, and which words stop it."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from sfda_spacy.rules.induced.context import WINDOW
from sfda_spacy.rules.induced.cues import ADJACENT

from .selection import DECAY, PUNCTUATION, Cue, Floats, Neighbours, background_rate
from .wordings import indicators

# The spread of the priors. Scopes can only shrink: a model's run on too far, and seldom too short.
_STOP_SPREAD, _DECAY_SPREAD = 0.7, 0.7


class Scope(NamedTuple):
    """`costs` are those of the words between cue and mention, beyond those of punctuation.

    `explained` is how many of the model's finds each cue, and no other, accounts for.
    """

    strengths: dict[Cue, float]
    reaches: dict[Cue, int]
    costs: dict[str, float]
    explained: dict[Cue, float]


def fit_scope(
    neighbours: Neighbours,
    targets: Floats,
    strengths: Mapping[Cue, float],
    allowed: Collection[str],
) -> Scope:
    """Maximum a posteriori. Each cue keeps a strength, so that a model's misses cut no scope."""
    cues = {cue: number for number, cue in enumerate(strengths)}
    links, between = [], []
    for cue, number in cues.items():
        for row, distance in neighbours.places[cue]:
            context = neighbours.contexts[row]
            links.append((row, number, distance))
            between.append({context.words[at] for at in context.outwards(cue[1])[:distance]})
    if not links:
        return Scope({}, {}, {}, {})
    rows, kinds, distances = np.array(links).T
    stops = {w: n for n, w in enumerate(sorted(set().union(*between).intersection(allowed)))}
    crossed = indicators(between, stops)
    fixed = ADJACENT - np.array([sum(PUNCTUATION.get(w, 0.0) for w in found) for found in between])
    logs, background, count = np.log1p(distances), background_rate(targets), len(cues)

    def firing(strength: Floats, decay: Floats, costs: Floats) -> tuple[Floats, Floats, Floats]:
        reached = expit(fixed - (DECAY + decay[kinds]) * logs - crossed @ costs)
        fired = strength[kinds] * reached
        missed = (1 - background) * np.exp(np.bincount(rows, np.log1p(-fired), len(targets)))
        return reached, fired, missed

    def cost(values: Floats) -> tuple[float, Floats]:
        strength, decay, costs = np.split(values, [count, 2 * count])
        reached, fired, missed = firing(strength, decay, costs)
        loss = -targets @ np.log1p(-missed) - (1 - targets) @ np.log(missed)
        loss += (decay @ decay / _DECAY_SPREAD**2 + costs @ costs / _STOP_SPREAD**2) / 2
        by_fired = (1 - targets / (1 - missed))[rows] / (1 - fired)
        by_odds = by_fired * fired * (1 - reached)
        return float(loss), np.r_[
            np.bincount(kinds, by_fired * reached, count),
            decay / _DECAY_SPREAD**2 - np.bincount(kinds, by_odds * logs, count),
            costs / _STOP_SPREAD**2 - crossed.T @ by_odds,
        ]

    start = np.r_[0.9 * np.array(list(strengths.values())), np.zeros(count + len(stops))]
    bounds: list[Any] = [(0.05, 0.97)] * count + [(0, None)] * (count + len(stops))
    found = minimize(cost, start, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-6).x
    strength, decay, costs = np.split(found, [count, 2 * count])
    reaches = np.expm1(ADJACENT / (DECAY + decay)).round().clip(1, WINDOW).astype(int)
    reached, fired, missed = firing(strength, decay, costs)
    shares = (reached > 0.5) * fired / (1 - fired) * (targets * missed)[rows]
    return Scope(
        dict(zip(cues, strength.tolist(), strict=True)),
        dict(zip(cues, reaches.tolist(), strict=True)),
        dict(zip(stops, costs.tolist(), strict=True)),
        dict(zip(cues, np.bincount(kinds, shares, count).tolist(), strict=True)),
    )
