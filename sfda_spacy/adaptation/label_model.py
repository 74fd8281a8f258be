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
# That prior counts as this many votes.
_PRIOR_VOTES = 10.0
# The share of the anchor's error rates that its own claims set, beside one other witness.
_CLAIMED_SHARE = 0.8
_ROUNDS = 30


def consensus(opinions: Sequence[Floats], background: int = 0) -> Floats:
    """The posterior of each unit's label, from each witness's probabilities by unit and label.

    Agreement cannot say which of two witnesses is wrong, and models share their blind spots. So the
    first witness is an anchor: how often each kind of its votes errs stays near what its own
    probabilities claim. The others, whose reliability is estimated freely, show where it errs.
    """
    anchor, *others = opinions
    if not others:
        return anchor
    is_find = np.arange(anchor.shape[1]) != background
    outcomes = [5 * is_find + _outcomes(opinion, background) for opinion in others]
    kinds = np.unique(
        2 * anchor.argmax(axis=1) + (anchor.max(axis=1) >= _SURE), return_inverse=True
    )[1]
    share = _CLAIMED_SHARE / len(others)
    posterior = claimed = _claims(anchor, background)
    for _ in range(_ROUNDS):
        free = claimed.copy()
        for cells in outcomes:
            votes = np.bincount(cells.ravel(), posterior.ravel(), 10).reshape(2, 5)
            votes += _PRIOR * _PRIOR_VOTES
            free *= (votes / votes.sum(axis=1, keepdims=True)).ravel()[cells]
        posterior = _normalised(free)
        wanted = _sums(share * claimed + (1 - share) * posterior, kinds)
        for _ in range(10):
            posterior = _normalised(posterior * (wanted / _sums(posterior, kinds))[kinds])
    # One other witness alone can raise a doubt, and it takes two to overrule a sure vote.
    return (claimed + len(others) * posterior) / len(opinions)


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


def _claims(anchor: Floats, background: int) -> Floats:
    """Where finds are rare, a small doubt about every "nothing" would add up to most of them."""
    claims, silent = anchor.clip(1e-4), anchor.argmax(axis=1) == background
    missed = np.outer(silent, np.arange(anchor.shape[1]) != background)
    if silent.any():
        claims[missed] *= min(1, _PRIOR[1, :2].sum() * (1 + (~silent).sum()) / claims[missed].sum())
    return _normalised(claims)


def _sums(table: Floats, groups: NDArray[np.int64]) -> Floats:
    return np.column_stack([np.bincount(groups, column) for column in table.T])


def _normalised(table: Floats) -> Floats:
    return table / table.sum(axis=1, keepdims=True)
