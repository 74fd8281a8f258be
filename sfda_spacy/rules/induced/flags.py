"""From the probabilities of a mention's labels to those of its flags, and back."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.core.records import Scores

# A row for each mention, and a column for each flag or label.
Table = NDArray[np.float64]


def log_odds(probs: Any, surest: float = np.inf) -> Table:
    probs = np.clip(probs, 1e-9, 1 - 1e-9)
    return np.log(probs / (1 - probs)).clip(-surest, surest)


def probability(odds: Any) -> Table:
    return 1 / (1 + np.exp(-odds))


class Flags:
    """A mention has the label of the first flag in `ranking` that is set, or else `labels[0]`."""

    def __init__(
        self, names: Sequence[str], labels: Sequence[str], ranking: Mapping[str, str]
    ) -> None:
        self.names, self.labels, self.ranking = names, labels, ranking
        # For each flag, the column of its label.
        self.columns = [labels.index(ranking[flag]) for flag in names]
        self._by_rank = [names.index(flag) for flag in ranking]
        self._by_name = np.argsort(self._by_rank)
        # For each flag, a 1 in the column of each label that its own comes before.
        order = [*ranking.values(), labels[0]]
        self.outranked = np.array(
            [[order.index(one) > order.index(ranking[flag]) for one in labels] for flag in names],
            float,
        )

    def conditional(self, label_probs: Any) -> Table:
        """Each flag's probability, given that none outranks it, however unlikely that is."""
        table = np.array(label_probs, float).reshape(-1, len(self.labels)).clip(1e-30)
        return table[:, self.columns] / (table[:, self.columns] + table @ self.outranked.T)

    def probs(self, answers: Iterable[Scores | None]) -> Table:
        """Each flag's probability, given that none outranks it. NaN where one likely does."""
        rows = [item.probs[0] for item in answers if item is not None]
        ranked = np.array(rows, float).reshape(-1, len(self.labels))[:, self.columns]
        ranked = ranked[:, self._by_rank]
        left = 1 - (ranked.cumsum(axis=1) - ranked)
        return np.where(left > 0.5, ranked / left.clip(0.5), np.nan).clip(0, 1)[:, self._by_name]

    def label_probs(self, flags: Table) -> Table:
        ranked = flags[:, self._by_rank]
        left = np.cumprod(np.hstack([np.ones((len(flags), 1)), 1 - ranked]), axis=1)
        table = np.empty((len(flags), len(self.labels)))
        table[:, self.columns] = (ranked * left[:, :-1])[:, self._by_name]
        table[:, 0] = left[:, -1]
        return table
