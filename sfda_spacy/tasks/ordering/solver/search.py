"""A good consistent order, found quickly by moving intervals about on a line.

Labels that are read off intervals cannot contradict each other, so the search can stop at any time.
"""

from __future__ import annotations

import math
from time import monotonic

import numpy as np

from ..algebra import AFTER, BEFORE, CONVERSE, INCLUDES, IS_INCLUDED, Indexes, Table, order_of

_SMALLEST_GAIN = 1e-7
# Points lie this far apart, so that a new interval fits between any two.
_SPACING = 3


def search(
    pairs: Indexes, scores: Table, deadline: float = math.inf, guide: Table | None = None
) -> Indexes:
    """Labels for distinct pairs that no move of one event, or of simultaneous ones, improves.

    With a `guide`, it starts from an order that is good by those scores.
    """
    events, places = np.unique(pairs, return_inverse=True)
    pairs = places.reshape(-1, 2)
    line = _Line(pairs, scores if guide is None else guide, len(events))
    if guide is not None:
        line.improve(deadline)
        line.score(scores)
    line.improve(deadline)
    return order_of(*line.points[:, pairs[:, 0]], *line.points[:, pairs[:, 1]])


class _Line:
    """`points` holds a row of starts and a row of ends."""

    def __init__(self, pairs: Indexes, scores: Table, count: int) -> None:
        self.heads, self.tails = pairs.T
        self.linked = np.zeros((count, count), dtype=bool)
        self.linked[self.heads, self.tails] = self.linked[self.tails, self.heads] = True
        self.scores = np.zeros((count, count, len(CONVERSE)))
        self.score(scores)
        ranks = _ranks(self.scores[..., AFTER] - self.scores[..., BEFORE])
        self.points = _SPACING * np.stack([2 * ranks, 2 * ranks + 1])

    def score(self, scores: Table) -> None:
        self.scores[self.heads, self.tails] = scores
        self.scores[self.tails, self.heads] = scores[:, CONVERSE]

    def improve(self, deadline: float) -> None:
        count = len(self.linked)
        event = unmoved = 0
        while unmoved < count and monotonic() < deadline:
            moved = self._move(np.array([event]))
            group = np.flatnonzero((self.points == self.points[:, [event]]).all(axis=0))
            if len(group) > 1 and group[0] == event:
                moved |= self._move(group)
            unmoved = 0 if moved else unmoved + 1
            event = (event + 1) % count

    def _move(self, members: Indexes) -> bool:
        """Put events that share an interval where they score best, and say if that is elsewhere."""
        linked = np.asarray(self.linked[members].any(axis=0))
        linked[members] = False
        if not linked.any():
            return False
        gains = self.scores[members][:, linked].sum(axis=0)
        gains -= gains.max(axis=1, keepdims=True)
        # A last column for intervals that cross, which costs more than all labels together can.
        gains = np.column_stack([gains, np.full(len(gains), gains.min(axis=1).sum() - 1)])
        others = self.points[:, linked]
        rows = np.arange(len(gains))
        present = gains[rows, order_of(*self.points[:, members[0]], *others)].sum()
        shared = gains[rows, order_of(*others[:, :, None], *others)].sum(axis=1)
        best, place = _best_gaps(others, gains)
        if shared.max() > best:
            best, place = shared.max(), others[:, shared.argmax()]
        # Rounding grows with the gains, and must never pass for an improvement.
        if best <= present + _SMALLEST_GAIN * (1 - 1e-3 * gains[0, -1]):
            return False
        self.points[:, members] = place[:, None]
        self.points = _SPACING * np.unique(self.points, return_inverse=True)[1].reshape(2, -1)
        return True


def _ranks(later: Table) -> Indexes:
    """A first order by least squares, which follows chains of sure pairs where a vote would not."""
    weights = np.abs(later) / (np.abs(later).max() or 1)
    springs = np.diag(weights.sum(axis=1) + 1e-9) - weights
    times = np.linalg.solve(springs, (weights * np.sign(later)).sum(axis=1))
    return np.argsort(np.argsort(times, kind="stable"))


def _best_gaps(others: Indexes, gains: Table) -> tuple[float, Indexes]:
    """The best interval that starts and ends between the others' points, and its score."""
    points, ranks = np.unique(others, return_inverse=True)
    size = len(points) + 1
    # A start or end lies ahead of another interval, in it or past it. So each other interval adds
    # 3 x 3 blocks to the table of starts by ends, and two running sums add up all of them.
    blocks = gains[:, [[BEFORE, -1, INCLUDES], [BEFORE, IS_INCLUDED, -1], [BEFORE, BEFORE, AFTER]]]
    steps = blocks.copy()
    steps[:, 1:] -= blocks[:, :-1]
    steps[:, :, 1:] -= steps[:, :, :-1].copy()
    edges = np.zeros((len(gains), 3), dtype=np.int64)
    edges[:, 1:] = ranks.reshape(2, -1).T + 1
    corners = edges[:, :, None] * size + edges[:, None, :]
    table = np.bincount(corners.ravel(), steps.ravel(), size * size).reshape(size, size)
    table = table.cumsum(axis=0).cumsum(axis=1)
    table[np.tri(size, k=-1, dtype=bool)] = -np.inf
    start, end = divmod(int(table.argmax()), size)
    behind = np.concatenate([[points[0] - _SPACING], points])
    return float(table[start, end]), np.array([behind[start] + 1, behind[end] + 2])
