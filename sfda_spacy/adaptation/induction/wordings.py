"""The wordings around mentions, as the columns of a table."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sfda_spacy.rules.induced.context import WINDOW
from sfda_spacy.rules.induced.conventions import AFTER, BEFORE, Wording

# What a convention must pay, by its reach. The further a word stands, the likelier it is chance.
_COSTS = {1: 1.0, 3: 1.02, 8: 1.4, WINDOW: 2.0}
_COST_OF_CUE = 0.7


class Wordings(NamedTuple):
    """`table` has a row for each mention, and a column for each wording and reach in `keys`."""

    keys: list[tuple[Wording, int]]
    table: csr_array
    costs: NDArray[np.float64]


def wording_table(found: Iterable[Mapping[Wording, int]], usable: Collection[Wording]) -> Wordings:
    """`found` has each mention's wordings with their distances."""
    features = [
        [
            (wording, reach)
            for wording in one.keys() & usable
            for reach in (_COSTS if one[wording] else [WINDOW])
            if one[wording] <= reach
        ]
        for one in found
    ]
    keys = sorted(key for key in set().union(*features) if not _is_distant_mark(*key))
    table = indicators(features, {key: column for column, key in enumerate(keys)})
    return Wordings(keys, table, np.array([_cost(*key) for key in keys], float))


def indicators(features: Sequence[Collection[Any]], columns: Mapping[Any, int]) -> csr_array:
    """A row for each set of features, with a 1 in the column of each that has one."""
    cells = [
        (row, columns[key]) for row, keys in enumerate(features) for key in keys if key in columns
    ]
    places = np.array(sorted(cells), dtype=int).reshape(-1, 2).T
    return csr_array((np.ones(len(cells)), places), (len(features), len(columns)))


def _is_distant_mark(wording: Wording, reach: int) -> bool:
    """A question mark beside a mention says something. One further off tells the kind of line."""
    return wording[0] in (BEFORE, AFTER) and reach > 1 and not any(map(str.isalpha, wording[1]))


def _cost(wording: Wording, reach: int) -> float:
    """Of phrases that the labels cannot tell apart, the longest is a little cheaper."""
    place, words = wording
    cost = _COST_OF_CUE if place in ("cue", "section") else _COSTS[reach]
    return cost - 0.005 * words.count(" ")
