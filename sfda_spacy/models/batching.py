"""Batches of word pieces with as little padding as can be."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int64]

# A batch of at least this many pieces runs at full speed, so it may end where padding would grow.
_EFFICIENT_BATCH = 512
_TOLERATED_PADDING = 1.08


@dataclass(frozen=True, slots=True, eq=False)
class Window:
    """One input to the network, and the rows of its output that count.

    `positions` is None for a sequence classifier, which gives one row. `targets` and `weights`
    have one row for each position, and are set for training only, like the `key` of its instance.
    """

    ids: Ids
    positions: Ids | None = None
    targets: NDArray[np.float32] | None = None
    weights: NDArray[np.float32] | None = None
    domain: str = "target"
    key: Hashable = None


def by_length(lengths: Sequence[int], budget: int, *, padding: bool = True) -> list[list[int]]:
    """Group indexes by length, so that no padded batch of two or more exceeds `budget` pieces."""
    batches: list[list[int]] = []
    pieces = 0
    for index in np.argsort(lengths, kind="stable").tolist():
        length = lengths[index]
        padded = length * (len(batches[-1]) + 1) if batches else 0
        wasteful = pieces >= _EFFICIENT_BATCH and padded > _TOLERATED_PADDING * (pieces + length)
        uneven = not padding and padded > pieces + length
        if not batches or padded > budget or wasteful or uneven:
            batches.append([])
            pieces = 0
        batches[-1].append(index)
        pieces += length
    return batches


def pad(rows: Sequence[Ids], value: int) -> tuple[Ids, Ids]:
    """The rows as one table, and the mask of its real pieces."""
    lengths = np.array([len(row) for row in rows])
    mask = np.arange(lengths.max()) < lengths[:, None]
    table = np.full(mask.shape, value, dtype=np.int64)
    table[mask] = np.concatenate(rows)
    return table, mask.astype(np.int64)
