"""Where a site's labels depart from a pipeline: at certain mentions, and at certain cues."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from sfda_spacy.core.records import Instance, Scores
from sfda_spacy.rules.induced import SUREST_ANSWER
from sfda_spacy.rules.induced.context import contexts
from sfda_spacy.rules.induced.cues import convention_keys, log_odds_of
from sfda_spacy.rules.induced.schema import ConventionEntry

from .scope import indicators
from .selection import Floats

# The prior's spread in log odds: two labels that agree can overturn a rule, and one cannot.
_SPREAD = 2.0
_SMALLEST_SHIFT = 1.0


def learn_conventions(
    labelled: Sequence[Instance],
    answers: Sequence[Scores],
    cues: Sequence[str],
    labels: Sequence[str],
    allowed: Collection[str],
) -> list[ConventionEntry]:
    """Logistic regression on top of the pipeline's `answers`, which had these `cues`."""
    found = [convention_keys(*pair) for pair in zip(contexts(labelled), cues, strict=True)]
    # A whole mention of several words could be a name, however common each of them is.
    keys = sorted(
        (place, words)
        for place, words in set().union(*found)
        if all(word in allowed for word in (words.split() if place == "cue" else [words]))
        and any(map(str.isalpha, words))
    )
    if not keys:
        return []
    table = indicators(found, {key: column for column, key in enumerate(keys)})
    offsets = log_odds_of(answers).clip(-SUREST_ANSWER, SUREST_ANSWER)
    truth = np.array([item.target.probs[0] for item in labelled if item.target])

    def cost(values: Floats) -> tuple[float, Floats]:
        shifts = np.pad(values.reshape(len(keys), -1), ((0, 0), (1, 0)))
        logs = log_softmax(offsets + table @ shifts, axis=1)
        slope = (table.T @ (np.exp(logs) - truth))[:, 1:].ravel()
        return values @ values / 2 / _SPREAD**2 - (truth * logs).sum(), slope + values / _SPREAD**2

    start = np.zeros(len(keys) * (len(labels) - 1))
    shifts = minimize(cost, start, jac=True, method="L-BFGS-B").x.reshape(len(keys), -1)
    entries = [
        ConventionEntry(words=words, place=place, label=label, shift=round(shift, 1))
        for (place, words), row in zip(keys, shifts.clip(-20, 20).tolist(), strict=True)
        for label, shift in zip(labels[1:], row, strict=True)
        if abs(shift) >= _SMALLEST_SHIFT
    ]
    return sorted(entries, key=lambda entry: -abs(entry.shift))
