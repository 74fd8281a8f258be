"""Where a site's labels depart from a pipeline: at certain mentions, and at certain cues."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from sfda_spacy.core.records import Instance, Scores
from sfda_spacy.rules.induced.context import contexts
from sfda_spacy.rules.induced.conventions import SUREST_ANSWER, Setting, wordings
from sfda_spacy.rules.induced.cues import log_odds_of
from sfda_spacy.rules.induced.schema import ConventionEntry

from .scope import indicators
from .selection import Floats

# The prior's spread in log odds: two labels that agree can overturn a rule, and one cannot.
_SPREAD = 2.0
_SMALLEST_SHIFT = 1.0
_FOLDS = 5


def learn_conventions(
    labelled: Sequence[Instance],
    answers: Sequence[Scores],
    cues: Sequence[str],
    labels: Sequence[str],
    allowed: Collection[str],
) -> list[ConventionEntry]:
    """Logistic regression on top of the pipeline's `answers`, which had these `cues`."""
    found = [
        {key for key in wordings(Setting(item, cue, ""), context) if key[0] == "cue"}
        | {("mention", words) for words in (*context.mention, " ".join(context.mention))}
        for item, context, cue in zip(labelled, contexts(labelled), cues, strict=True)
    ]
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

    at_cue = np.array([place == "cue" for place, _ in keys])
    sentences = np.unique([item.context for item in labelled], return_inverse=True)[1]

    def fitted(rows: Any, columns: Any) -> Floats:
        shifts = np.zeros((len(keys), len(labels)))
        if len(columns):
            shifts[columns, 1:] = _regression(table[rows][:, columns], offsets[rows], truth[rows])
        return np.where(abs(shifts) >= _SMALLEST_SHIFT, shifts, 0)

    def errors_left_out(columns: Any) -> int:
        errors = 0
        for fold in range(_FOLDS):
            rows = sentences % _FOLDS == fold
            said = (offsets + table @ fitted(np.flatnonzero(~rows), columns)).argmax(axis=1)
            errors += int((said != truth.argmax(axis=1))[rows].sum())
        return errors

    # Labels have slips too, so a kind of convention is dropped if it misleads in other sentences.
    kinds = [np.arange(len(keys)), np.flatnonzero(~at_cue), np.flatnonzero(at_cue), np.arange(0)]
    shifts = fitted(np.arange(len(labelled)), min(kinds, key=errors_left_out))
    entries = [
        ConventionEntry(words=words, place=place, label=label, shift=round(shift, 1))
        for (place, words), row in zip(keys, shifts.clip(-20, 20).tolist(), strict=True)
        for label, shift in zip(labels, row, strict=True)
        if shift
    ]
    return sorted(entries, key=lambda entry: -abs(entry.shift))


def _regression(table: Any, offsets: Floats, truth: Floats) -> Floats:
    """For each column, its shift of each label but the first."""
    shape = table.shape[1], truth.shape[1] - 1

    def cost(values: Floats) -> tuple[float, Floats]:
        shifts = np.pad(values.reshape(shape), ((0, 0), (1, 0)))
        logs = log_softmax(offsets + table @ shifts, axis=1)
        slope = (table.T @ (np.exp(logs) - truth))[:, 1:].ravel()
        return values @ values / 2 / _SPREAD**2 - (truth * logs).sum(), slope + values / _SPREAD**2

    return minimize(cost, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B").x.reshape(shape)
