"""Which sentences to label. A model's doubt says little about types that it has never seen."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from sfda_spacy.core.records import Instance, Predictor

_WORD = re.compile(r"\w+")


@dataclass
class WordCover:
    """Picks sentences one by one, each with the most frequent words that are still uncovered.

    A word is worth the logarithm of its number of sentences, times `decay` for each that is chosen
    or labelled already.
    """

    decay: float = 0.3

    def __call__(self, instances: Sequence[Instance], predictor: Predictor) -> Any:
        numbers: dict[str, int] = {}
        bags = [
            [
                numbers.setdefault(w, len(numbers))
                for w in sorted({*_WORD.findall(i.context.lower())})
            ]
            for i in instances
        ]
        columns = np.array([word for bag in bags for word in bag], dtype=np.int64)
        ends = np.cumsum([0, *map(len, bags)])
        holds = sparse.csr_array((np.ones(len(columns)), columns, ends), (len(bags), len(numbers)))
        done = np.array([item.target is not None for item in instances])
        worth = np.log(holds.sum(axis=0)) * self.decay ** (done @ holds)
        gains = np.zeros(len(instances))
        while not done.all():
            offered = np.where(done, -1, holds @ worth)
            best = int(offered.argmax())
            gains[best], done[best] = offered[best], True
            worth[bags[best]] *= self.decay
        return gains
