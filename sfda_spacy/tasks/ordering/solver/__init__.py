"""One consistent order, from a model's probabilities and the orders that dates give."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from sfda_spacy.core.errors import SfdaError, suggest
from sfda_spacy.core.records import ORDER_LABELS, Relation
from sfda_spacy.temporal.consistency import is_consistent

from ..algebra import Indexes, Table, distinct, turned
from .program import solve
from .search import search

CUE_MODES = ("off", "soft", "hard", "all")
TIME_LIMIT, CUE_CONFLICT = "time_limit", "cue_conflict"
_LEAST_PROBABILITY = 1e-6


@dataclass(frozen=True)
class OrderSettings:
    """A soft cue adds `cue_weight` to its label's log probability. `time_limit` is in seconds.

    `narrative_weight` is added likewise to the order in which the text tells the events.
    """

    solver: bool = True
    cues: str = "soft"
    cue_weight: float = 3.6
    time_limit: float = 10.0
    day_first: bool = False
    narrative_weight: float = 0.0

    def __post_init__(self) -> None:
        if self.cues not in CUE_MODES:
            raise SfdaError(f'cues cannot be "{self.cues}". {suggest(str(self.cues), CUE_MODES)}')
        if not 0 < self.cue_weight < np.inf:
            raise SfdaError(f"cue_weight is {self.cue_weight}, but must be a number above 0.")
        if not self.time_limit > 0:
            raise SfdaError(f"time_limit is {self.time_limit}, but must be above 0 seconds.")
        if not 0 <= self.narrative_weight < np.inf:
            raise SfdaError(
                f"narrative_weight is {self.narrative_weight}, but must be a number from 0 up."
            )


@dataclass(frozen=True, eq=False)
class Order:
    """For each pair: its label, that label's probability, and whether a cue gives that label."""

    labels: Indexes
    scores: Table
    dated: NDArray[np.bool_]
    caveats: tuple[str, ...] = ()


def best_order(
    pairs: Indexes,
    probs: Table,
    cues: Sequence[Relation],
    settings: OrderSettings,
    *,
    exact: bool = True,
    narrative_scores: Table | float = 0.0,
) -> Order:
    """Label distinct pairs with head < tail. Cues about other pairs bind them by transitivity.

    Of hard cues that cannot all hold, as many are kept as can be. Without `exact` the search runs
    alone and to its end, so that the answer does not depend on the clock. `narrative_scores` count
    `narrative_weight` times.
    """
    cues = [] if settings.cues == "off" else cues
    cued = np.array([(cue.head, cue.tail) for cue in cues], dtype=np.int64).reshape(-1, 2)
    wanted = turned(np.array([ORDER_LABELS.index(c.label) for c in cues], dtype=np.int64), cued)
    joined, rows = distinct(np.concatenate([pairs, cued]))
    asked, bound = np.split(rows, [len(pairs)])
    scores = np.zeros((len(joined), len(ORDER_LABELS)))
    scores[asked] = np.log(np.maximum(probs, _LEAST_PROBABILITY))
    scores[asked] += settings.narrative_weight * narrative_scores
    hard = settings.cues in ("hard", "all")
    # A hard cue outweighs all that the model says, which unlike a bound is never infeasible.
    weight = np.ptp(scores, axis=1).sum() + 20 if hard else settings.cue_weight
    np.add.at(scores, (bound, wanted), weight)
    found, late = scores.argmax(axis=1), False
    if settings.solver and exact:
        solution = solve(joined, scores, settings.time_limit)
        found, late = solution.labels, not solution.optimal
    elif settings.solver and len(joined):
        found = search(joined, scores)
    kept = found[bound] == wanted
    conflict = not is_consistent(cues) or (hard and not kept.all())
    labels = found[asked]
    return Order(
        labels,
        softmax(scores[asked], axis=1)[np.arange(len(pairs)), labels],
        np.isin(asked, bound[kept]),
        (TIME_LIMIT,) * late + (CUE_CONFLICT,) * bool(conflict),
    )
