"""The five orders as numbers, and a document as one question about many pairs of events."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.core.records import CONVERSE_ORDER, ORDER_LABELS, Instance, Offsets
from sfda_spacy.core.text import sentences

Indexes = NDArray[np.int64]
Table = NDArray[np.float64]

# The places of `ORDER_LABELS`, and then two intervals that cross or touch, which have no label.
BEFORE, AFTER, INCLUDES, IS_INCLUDED, SIMULTANEOUS, UNNAMED = range(6)
CONVERSE = np.array([ORDER_LABELS.index(CONVERSE_ORDER[label]) for label in ORDER_LABELS])


def order_of(start: Any, end: Any, other_start: Any, other_end: Any) -> Indexes:
    """How intervals lie to other intervals. The arguments broadcast."""
    orders = np.full(np.broadcast(start, other_start).shape, UNNAMED)
    orders[end < other_start] = BEFORE
    orders[start > other_end] = AFTER
    orders[(start < other_start) & (end > other_end)] = INCLUDES
    orders[(start > other_start) & (end < other_end)] = IS_INCLUDED
    orders[(start == other_start) & (end == other_end)] = SIMULTANEOUS
    return orders


def all_pairs(count: int) -> Indexes:
    """Every (head, tail) with head < tail."""
    return np.stack(np.triu_indices(count, 1), axis=1)


def distinct(pairs: Indexes) -> tuple[Indexes, Indexes]:
    """The different pairs, each with head <= tail, and the row among them of each given pair."""
    ordered = np.sort(pairs, axis=1)
    base = int(ordered.max(initial=0)) + 1
    codes, rows = np.unique(ordered[:, 0] * base + ordered[:, 1], return_inverse=True)
    return np.stack(np.divmod(codes, base), axis=1), rows


def turned(labels: Indexes, pairs: Indexes) -> Indexes:
    """The labels, with the converse wherever a pair's head comes after its tail."""
    return np.where(pairs[:, 0] > pairs[:, 1], CONVERSE[labels], labels)


@dataclass(frozen=True, slots=True, eq=False)
class PairInstance(Instance):
    """`focus` holds the events, and `pairs` those asked about, with head < tail. None asks all.

    The units of its scores and targets are such pairs, and not character spans.
    """

    pairs: tuple[tuple[int, int], ...] | None = None
    date: str | None = None

    @property
    def key(self) -> tuple[str, tuple[Offsets, ...]]:
        return f"{self.date}\n{self.context}", (*self.focus, (-1, -1), *(self.pairs or ()))


def sentences_of(instance: Instance) -> Indexes:
    """The number of the sentence that each event starts in."""
    starts = [start for start, _ in sentences(instance.context)]
    return np.searchsorted(starts, [start for start, _ in instance.focus], side="right")


def pairs_of(instance: Instance) -> Indexes:
    asked = instance.pairs if isinstance(instance, PairInstance) else None
    if asked is None:
        return all_pairs(len(instance.focus))
    return np.array(asked, dtype=np.int64).reshape(-1, 2)
