"""A document as one question about many pairs of events."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from sfda_spacy.core.records import Instance, Offsets
from sfda_spacy.core.text import sentences
from sfda_spacy.models.batching import Ids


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


def sentences_of(instance: Instance) -> Ids:
    """The number of the sentence that each event starts in."""
    starts = [start for start, _ in sentences(instance.context)]
    return np.searchsorted(starts, [start for start, _ in instance.focus], side="right")


def pairs_of(instance: Instance) -> Ids:
    asked = instance.pairs if isinstance(instance, PairInstance) else None
    if asked is None:
        return np.stack(np.triu_indices(len(instance.focus), 1), axis=1)
    return np.array(asked, dtype=np.int64).reshape(-1, 2)
