"""Finding the transitivity constraints that a solution breaks.

Each label puts the starts and ends of two events in order. Labels contradict each other exactly
when those orders form a circle with a strict step, so not all steps of such a circle may hold.
A circle through three events is a transitivity rule. Longer ones matter when pairs are missing.
"""

from __future__ import annotations

from time import monotonic
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from ..algebra import AFTER, BEFORE, CONVERSE, INCLUDES, IS_INCLUDED, SIMULTANEOUS, Indexes, Table

_START, _END = 0, 1
# For a point of one event and a point of another: the labels under which the first is earlier.
_EARLIER = {
    (_START, _START): (BEFORE, INCLUDES),
    (_START, _END): (BEFORE, INCLUDES, IS_INCLUDED, SIMULTANEOUS),
    (_END, _START): (BEFORE,),
    (_END, _END): (BEFORE, IS_INCLUDED),
}
_LABELS = np.array([BEFORE, AFTER, INCLUDES, IS_INCLUDED, SIMULTANEOUS])
_TOLERANCE = 1e-3
# Makes the shortest of equally broken circles win, as its constraint is the strongest.
_COST_OF_STEP = 1e-7
_POINTS_AT_ONCE = 64
_MOST_IN_ROUND = 5000


class Circles:
    """The steps between the points of a document's pairs. Event k has the points 2k and 2k + 1."""

    def __init__(self, pairs: Indexes) -> None:
        pairs = np.unique(pairs, return_inverse=True)[1].reshape(-1, 2)
        self.count, self.size = len(pairs), 2 * int(pairs.max()) + 2
        sources, targets, strict, loose = [], [], [], []
        for (heads, tails), labels in ((pairs.T, _LABELS), (pairs.T[::-1], CONVERSE)):
            for (first, second), earlier in _EARLIER.items():
                sources.append(2 * heads + first)
                targets.append(2 * tails + second)
                strict.append(np.isin(labels, earlier))
                loose.append(strict[-1] | ((labels == SIMULTANEOUS) & (first == second)))
        self.sources, self.targets = np.concatenate(sources), np.concatenate(targets)
        self.strict, self.loose = np.array(strict), np.array(loose)
        self.steps = np.full((self.size, self.size), -1, dtype=np.int32)
        self.steps[self.sources, self.targets] = np.arange(len(self.sources))
        self._random = np.random.default_rng(0)

    def broken(self, solution: Table, deadline: float) -> tuple[Any, Table] | None:
        """Constraints `rows @ solution.ravel() <= limits` that fail, or None if there are none.

        Raises TimeoutError if the deadline comes before the answer.
        """
        strict, loose = ((1 - sets @ solution.T).ravel() for sets in (self.strict, self.loose))
        usable = loose < 1 - _TOLERANCE
        costs = loose[usable].clip(0) + _COST_OF_STEP
        graph = csr_array((costs, (self.sources[usable], self.targets[usable])), self.steps.shape)
        circles: dict[frozenset[int], list[int]] = {}
        points = self._random.permutation(self.size)
        for at in range(0, self.size, _POINTS_AT_ONCE):
            if monotonic() > deadline:
                raise TimeoutError
            starts = points[at : at + _POINTS_AT_ONCE]
            lengths, previous = dijkstra(graph, indices=starts, return_predecessors=True, limit=1)
            for start, length, way in zip(starts.tolist(), lengths, previous, strict=True):
                closing = self.steps[:, start]
                short = (closing >= 0) & (length + strict[closing] < 1 - _TOLERANCE)
                for point in np.flatnonzero(short):
                    circle = [int(closing[point])]
                    while point != start:
                        circle.append(int(self.steps[way[point], point]))
                        point = way[point]
                    circles.setdefault(frozenset(circle), circle)
                if len(circles) >= _MOST_IN_ROUND:
                    return self._rows(list(circles.values()))
        return self._rows(list(circles.values())) if circles else None

    def _rows(self, circles: list[list[int]]) -> tuple[Any, Table]:
        """A circle's first step is the strict one."""
        lengths = np.array([len(circle) for circle in circles])
        kinds, pairs = np.divmod(np.concatenate(circles), self.count)
        sets = self.loose[kinds]
        firsts = lengths.cumsum() - lengths
        sets[firsts] = self.strict[kinds[firsts]]
        steps, labels = sets.nonzero()
        rows = np.repeat(np.arange(len(circles)), lengths)[steps]
        shape = (len(circles), self.count * len(_LABELS))
        columns = pairs[steps] * len(_LABELS) + labels
        return csr_array((np.ones(len(rows)), (rows, columns)), shape), lengths - 1.0
