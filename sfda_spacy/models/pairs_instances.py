"""A document as one question about many pairs of events."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..temporal.algebra import Indexes, all_pairs
from ..types import Instance, Offsets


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


def pairs_of(instance: Instance) -> Indexes:
    asked = instance.pairs if isinstance(instance, PairInstance) else None
    if asked is None:
        return all_pairs(len(instance.focus))
    return np.array(asked, dtype=np.int64).reshape(-1, 2)
