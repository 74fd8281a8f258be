"""Estimating the truth and each witness's reliability from their votes alone (Dawid and Skene)."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# How often a witness says a sure "nothing", an unsure one, the right label unsurely and surely,
# and a wrong label: the first row where there is nothing to find, the second where there is.
_PRIOR = np.array([[0.92, 0.07, 0.004, 0.003, 0.003], [0.04, 0.03, 0.12, 0.79, 0.02]])
_SURE = 0.95
# The prior counts as this many votes, or for the anchor as this many times all of them.
_PRIOR_VOTES, _ANCHOR_SHARE = 10.0, 10.0
_ROUNDS = 30


def consensus(opinions: Sequence[Floats], background: int = 0) -> Floats:
    """The posterior of each unit's label, from each witness's probabilities by unit and label.

    Witnesses are taken to err independently. Agreement alone cannot say which of two is wrong, so
    the first is the anchor: its reliability stays near the prior, which allows it to miss one find
    in 14 and to be overruled where the others agree.
    """
    if len(opinions) == 1:
        return opinions[0]
    count, width = opinions[0].shape
    is_find = (np.arange(width) != background).astype(int)
    outcomes = [_outcomes(opinion, background) for opinion in opinions]
    posterior = (np.mean(opinions, axis=0) + opinions[0]) / 2
    for _ in range(_ROUNDS):
        logs = np.tile(np.log((posterior.sum(axis=0) + 0.5) / count), (count, 1))
        for number, outcome in enumerate(outcomes):
            cells = 5 * is_find + outcome
            votes = np.bincount(cells.ravel(), posterior.ravel(), 10).reshape(2, 5)
            anchored = 0 if number else _ANCHOR_SHARE * votes.sum(axis=1, keepdims=True)
            votes = votes + _PRIOR * (_PRIOR_VOTES + anchored)
            logs += np.log(votes / votes.sum(axis=1, keepdims=True)).ravel()[cells]
        posterior = np.exp(logs - logs.max(axis=1, keepdims=True))
        posterior /= posterior.sum(axis=1, keepdims=True)
    return posterior


def reliability(opinion: Floats, truth: Floats, background: int = 0) -> tuple[float, float]:
    """A witness's expected precision and recall, if `truth` holds each label's probability."""
    said = opinion.argmax(axis=1)
    finds = np.flatnonzero(said != background)
    right = truth[finds, said[finds]].sum()
    wanted = (1 - truth[:, background]).sum()
    return float(right / max(1, len(finds))), float(right / max(1, wanted))


def agreement(first: Floats, second: Floats, background: int = 0) -> float:
    """The F1 of either witness against the other."""
    one, other = first.argmax(axis=1), second.argmax(axis=1)
    finds = (one != background).sum() + (other != background).sum()
    return float(2 * ((one == other) & (one != background)).sum() / finds) if finds else 1.0


def _outcomes(opinion: Floats, background: int) -> NDArray[np.int64]:
    """For each unit and each label that could be true, the column of `_PRIOR` that the vote is."""
    said, sure = opinion.argmax(axis=1)[:, None], opinion.max(axis=1)[:, None] >= _SURE
    truths = np.arange(opinion.shape[1])
    mistaken = (truths != said) & (truths != background)
    return np.where(said == background, 1 - sure, np.where(mistaken, 4, 2 + sure))
