"""From a model's probabilities of the six statuses to those of the five flags, and back."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.context.flags import FLAGS, STATUS_OF_FLAG, STATUSES
from sfda_spacy.core.records import Scores

Table = NDArray[np.float64]

# For each flag, the column of its status.
STATUS_COLUMNS = [STATUSES.index(STATUS_OF_FLAG[flag]) for flag in FLAGS]
_BY_RANK = [FLAGS.index(flag) for flag in STATUS_OF_FLAG]
_BY_FLAG = np.argsort(_BY_RANK)


def flag_probs(answers: Sequence[Scores]) -> Table:
    """Each flag's probability, given that none outranks it. NaN where one likely does."""
    statuses = np.array([item.probs[0] for item in answers], float).reshape(-1, len(STATUSES))
    ranked = statuses[:, STATUS_COLUMNS][:, _BY_RANK]
    left = 1 - (ranked.cumsum(axis=1) - ranked)
    return np.where(left > 0.5, ranked / left.clip(0.5), np.nan).clip(0, 1)[:, _BY_FLAG]


def status_probs(flags: Table) -> Table:
    ranked = flags[:, _BY_RANK]
    left = np.cumprod(np.hstack([np.ones((len(flags), 1)), 1 - ranked]), axis=1)
    statuses = np.empty((len(flags), len(STATUSES)))
    statuses[:, STATUS_COLUMNS] = (ranked * left[:, :-1])[:, _BY_FLAG]
    statuses[:, 0] = left[:, -1]
    return statuses


def log_odds(probs: Any, surest: float = 20.0) -> Table:
    probs = np.clip(probs, 1e-9, 1 - 1e-9)
    return np.log(probs / (1 - probs)).clip(-surest, surest)


def probability(odds: Table) -> Table:
    return 1 / (1 + np.exp(-odds))
