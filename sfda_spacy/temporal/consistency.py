"""Checking an order for contradictions. It shares no code with the solver, which it judges."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from itertools import combinations, product
from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from sfda_spacy.core.records import CONVERSE_ORDER, ORDER_LABELS, Relation

# What each label says of (head's start, head's end, tail's start, tail's end), by their places.
_CHAINS = {
    "before": (0, 1, 2, 3),
    "after": (2, 3, 0, 1),
    "includes": (0, 2, 3, 1),
    "is_included": (2, 0, 1, 3),
}
_MISSING = len(ORDER_LABELS)


def is_consistent(relations: Iterable[Relation]) -> bool:
    """Whether the events can be given intervals on one timeline that have all these relations.

    This implies that every triple is transitive, and also rules out longer circles.
    """
    earlier: list[tuple[int, int]] = []
    same: list[tuple[int, int]] = []
    for item in relations:
        points = (2 * item.head, 2 * item.head + 1, 2 * item.tail, 2 * item.tail + 1)
        if item.label == "simultaneous":
            earlier.append(points[:2])
            same += [(points[a], points[b]) for a, b in ((0, 2), (2, 0), (1, 3), (3, 1))]
        elif item.label:
            a, b, c, d = (points[place] for place in _CHAINS[item.label])
            earlier += [(a, b), (b, c), (c, d)]
    if not earlier:
        return True
    edges = np.array(earlier + same)
    graph = coo_array((np.ones(len(edges)), edges.T), shape=(edges.max() + 1,) * 2)
    circles = connected_components(graph, connection="strong")[1][edges[: len(earlier)]]
    return bool((circles[:, 0] != circles[:, 1]).all())


def count_triples(relations: Iterable[Relation]) -> tuple[int, int]:
    """How many triples of events have all three pairs labelled, and how many are transitive."""
    labelled = [item for item in relations if item.label and item.head != item.tail]
    size = 1 + max((max(item.head, item.tail) for item in labelled), default=0)
    table = np.full((size, size), _MISSING)
    for item in labelled:
        table[item.head, item.tail] = ORDER_LABELS.index(item.label)
        table[item.tail, item.head] = ORDER_LABELS.index(CONVERSE_ORDER[item.label])
    triples = transitive = 0
    for middle in range(size):
        left, right = table[:middle, middle, None], table[middle, middle + 1 :]
        across = table[:middle, middle + 1 :]
        triples += int(((left != _MISSING) & (right != _MISSING) & (across != _MISSING)).sum())
        transitive += int(_possible()[left, right, across].sum())
    return triples, transitive


@cache
def _possible() -> Any:
    """For the labels of (a, b), (b, c) and (a, c): whether any three intervals have them."""
    intervals = list(combinations(range(6), 2))
    labels = {(one, other): _label(*one, *other) for one, other in product(intervals, repeat=2)}
    table = np.zeros((_MISSING + 1,) * 3, dtype=bool)
    for a, b, c in product(intervals, repeat=3):
        found = (labels[a, b], labels[b, c], labels[a, c])
        table[found] = _MISSING not in found
    return table


def _label(*points: int) -> int:
    if points[:2] == points[2:]:
        return ORDER_LABELS.index("simultaneous")
    for label, (a, b, c, d) in _CHAINS.items():
        if points[a] < points[b] < points[c] < points[d]:
            return ORDER_LABELS.index(label)
    return _MISSING
