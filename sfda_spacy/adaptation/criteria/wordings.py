"""Which mentions to label, so that conventions can be learnt from few of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.rules.induced.conventions import Setting

from ..induction.wordings import wording_table

Values = NDArray[np.float64]

# A wording in fewer sentences could not become a convention.
_FEWEST_SENTENCES = 5
# The variance of one label's noise, beside that of a convention of cost 1.
_NOISE = 12.0
# After so many, the order of the rest is no longer worked out afresh.
_MOST_PICKS = 600
_ROWS_AT_ONCE = 500
# Most errors are flags that were set, however surely.
_FLAGGED, _DOUBT = 0.4, 2.0
# How many times its own share of a sheet a rare status may get.
_MOST_EVENING = 4


def error_weights(
    doubt: Values, statuses: NDArray[Any], is_flagged: NDArray[np.bool_], blind: float
) -> Values:
    """How much each mention's error matters, times how likely it is.

    Every mention weighs `blind`, for the wordings that the pipeline does not know.
    """
    _, numbers, sizes = np.unique(statuses, return_inverse=True, return_counts=True)
    evenly = is_flagged.sum() / max(1, len(set(numbers[is_flagged]))) / sizes[numbers]
    unusual = (doubt - np.median(doubt)).clip(0)
    weights = blind + _FLAGGED * is_flagged + _DOUBT * unusual
    return weights * np.where(is_flagged, evenly.clip(max=_MOST_EVENING), 1)


def most_telling(settings: Sequence[Setting], weights: Values, labelled: Sequence[int]) -> Values:
    """Scores that put first the mentions whose labels say most about the errors of the others.

    Errors are taken to be a sum of shifts, one for each wording. Each pick is the one that most
    lowers the weighted variance of the others' errors (greedy I-optimal design).
    """
    sentences = {(one.instance.context, wording) for one in settings for wording in one.wordings}
    counts = Counter(wording for _, wording in sentences)
    usable = {wording for wording, count in counts.items() if count >= _FEWEST_SENTENCES}
    _, table, costs = wording_table((one.wordings for one in settings), usable)
    table = (table * costs**-2).tocsr()
    columns, count, weights = table.T.tocsr(), len(settings), weights / weights.mean()
    variances = table.power(2).sum(axis=1)
    # For each mention, its squared covariance with every mention, weighted.
    reach = np.concatenate(
        [
            (table[at : at + _ROWS_AT_ONCE] @ columns).power(2) @ weights
            for at in range(0, count, _ROWS_AT_ONCE)
        ]
    )
    picks = min(count, len(labelled) + _MOST_PICKS)
    explained, is_open = np.zeros((picks, count)), np.ones(count, bool)
    scores = np.zeros(count)

    def covariance_with(values: Values) -> Values:
        return table @ (columns @ values) - (explained[:step] @ values) @ explained[:step]

    for step in range(picks):
        noisy = variances + _NOISE / weights
        gains = np.where(is_open, (reach - weights * variances**2).clip(0) / noisy, -1)
        pick = labelled[step] if step < len(labelled) else gains.argmax()
        told = covariance_with(np.arange(count) == pick) / np.sqrt(noisy[pick])
        reach += told**2 * (weights @ told**2) - 2 * told * covariance_with(weights * told)
        variances -= told**2
        explained[step], is_open[pick], scores[pick] = told, False, picks - step + 1
    return np.where(is_open, gains / (1 + gains.max()), scores)
