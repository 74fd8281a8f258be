"""The best consistent order, as an integer program on HiGHS.

There is one binary variable for each pair and label. Transitivity constraints are added only once
a solution breaks them: first to the linear relaxation, which is often integral already.

Each label puts the starts and ends of two events in order. Labels contradict each other exactly
when those orders form a cycle with a strict step, so not all steps of such a cycle may hold.
A cycle through three events is a transitivity rule. Longer ones matter when pairs are missing.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from time import monotonic
from typing import Any

import highspy
import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from ..algebra import AFTER, BEFORE, CONVERSE, INCLUDES, IS_INCLUDED, SIMULTANEOUS, Indexes, Table
from .search import search

_GAP = 1e-6
# Of the time limit, this much is kept for turning an unfinished relaxation into an order.
_SHARE_FOR_ROUNDING = 0.15
# HiGHS takes longer than any usual time limit just to set up a larger program.
_MOST_PAIRS = 200_000


@dataclass(frozen=True, eq=False)
class Solution:
    """Consistent labels. They are `optimal` unless time ran out before that was proven."""

    labels: Indexes
    optimal: bool


def solve(pairs: Indexes, scores: Table, time_limit: float = math.inf) -> Solution:
    """The labels with the highest sum of `scores` that intervals on one timeline can have.

    `pairs` are distinct, and join two different events. `scores` has a row for each of them, and a
    column for each of `ORDER_LABELS`.
    """
    if not len(pairs):
        return Solution(np.zeros(0, dtype=np.int64), True)
    deadline = monotonic() + time_limit
    scores = np.asarray(scores, dtype=np.float64)
    scores = scores - scores.max(axis=1, keepdims=True)
    best = search(pairs, scores, deadline)
    if _total(scores, best) >= -_GAP:
        return Solution(best, True)
    if monotonic() > deadline or (len(pairs) > _MOST_PAIRS and time_limit < math.inf):
        return Solution(best, False)
    program = _Program(pairs, scores)
    try:
        early = monotonic() + (deadline - monotonic()) * (1 - _SHARE_FOR_ROUNDING)
        return Solution(program.optimum(best, early), True)
    except TimeoutError:
        rounded = search(pairs, scores, deadline, guide=program.solution)
        return Solution(max(best, rounded, key=lambda labels: _total(scores, labels)), False)


def _total(scores: Table, labels: Indexes) -> float:
    return float(scores[np.arange(len(labels)), labels].sum())


class _Program:
    """`solution` is the best one under the constraints so far, and so bounds the optimum."""

    def __init__(self, pairs: Indexes, scores: Table) -> None:
        self.pairs, self.scores, self.cycles = pairs, scores, Cycles(pairs)
        count, width = scores.shape
        self.solution = np.eye(width)[scores.argmax(axis=1)]
        self.columns = np.arange(scores.size, dtype=np.int32)
        self.integral = False
        self.highs: Any = highspy.Highs()
        # One thread, because a pool of them would not survive the fork of `nlp.pipe`.
        options: dict[str, Any] = {"threads": 1, "mip_rel_gap": 0.0, "presolve": "off"}
        for name, value in ({"output_flag": False} | options).items():
            self.highs.setOptionValue(name, value)
        ones = np.ones(scores.size)
        self.highs.addVars(scores.size, np.zeros(scores.size), ones)
        self.highs.changeColsCost(scores.size, self.columns, -scores.ravel())
        firsts = self.columns[::width].copy()
        self.highs.addRows(count, ones[:count], ones[:count], len(ones), firsts, self.columns, ones)

    def optimum(self, best: Indexes, deadline: float) -> Indexes:
        """Prove that the consistent labels `best` are optimal, or find those that are."""
        while (self.solution * self.scores).sum() > _total(self.scores, best) + _GAP:
            if broken := self.cycles.broken(self.solution, deadline):
                rows, limits = broken
                lower = np.full(len(limits), -highspy.kHighsInf)
                self.highs.addRows(
                    len(limits), lower, limits, rows.nnz, rows.indptr[:-1], rows.indices, rows.data
                )
            elif self.integral or self.solution.max(axis=1).min() > 1 - _GAP:
                return self.solution.argmax(axis=1)
            else:
                rounded = search(self.pairs, self.scores, deadline, guide=self.solution)
                best = max(best, rounded, key=lambda labels: _total(self.scores, labels))
                kinds = np.ones(len(self.columns), dtype=np.uint8)
                self.highs.changeColsIntegrality(len(kinds), self.columns, kinds)
                self.integral = True
            self._run(best, deadline)
        return best

    def _run(self, best: Indexes, deadline: float) -> None:
        left = deadline - monotonic()
        if left <= 0:
            raise TimeoutError
        if self.integral:
            start = np.eye(self.scores.shape[1])[best].ravel()
            self.highs.setSolution(len(start), self.columns, start)
        # The limit of a linear program counts all runs so far, and that of an integer one its own.
        spent = 0 if self.integral else self.highs.getRunTime()
        self.highs.setOptionValue("time_limit", spent + left)
        if self.highs.run() == highspy.HighsStatus.kError:
            # Other code in this process has started HiGHS with another number of threads.
            self.highs.setOptionValue("threads", 0)
            self.highs.run()
        # The program is always feasible, so any other end leaves it unfinished.
        if self.highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            raise TimeoutError
        self.solution = np.array(self.highs.getSolution().col_value).reshape(self.scores.shape)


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
# Makes the shortest of equally broken cycles win, as its constraint is the strongest.
_COST_OF_STEP = 1e-7
_POINTS_AT_ONCE = 64
_MOST_IN_ROUND = 5000


class Cycles:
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
        cycles: dict[frozenset[int], list[int]] = {}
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
                    cycle = [int(closing[point])]
                    while point != start:
                        cycle.append(int(self.steps[way[point], point]))
                        point = way[point]
                    cycles.setdefault(frozenset(cycle), cycle)
                if len(cycles) >= _MOST_IN_ROUND:
                    return self._rows(list(cycles.values()))
        return self._rows(list(cycles.values())) if cycles else None

    def _rows(self, cycles: list[list[int]]) -> tuple[Any, Table]:
        """A cycle's first step is the strict one."""
        lengths = np.array([len(cycle) for cycle in cycles])
        kinds, pairs = np.divmod(np.concatenate(cycles), self.count)
        sets = self.loose[kinds]
        firsts = lengths.cumsum() - lengths
        sets[firsts] = self.strict[kinds[firsts]]
        steps, labels = sets.nonzero()
        rows = np.repeat(np.arange(len(cycles)), lengths)[steps]
        shape = (len(cycles), self.count * len(_LABELS))
        columns = pairs[steps] * len(_LABELS) + labels
        return csr_array((np.ones(len(rows)), (rows, columns)), shape), lengths - 1.0
