"""Word pieces joined into words, whatever the tokenizer."""

from __future__ import annotations

import string
import unicodedata
from functools import cache

import numpy as np

from .batching import Ids


def whole_words(text: str, pieces: Ids) -> tuple[Ids, Ids]:
    """The words' offsets, and the index of each one's first piece.

    As in BERT, a word ends at white space, and a punctuation mark or Chinese character is a word.
    """
    opens = np.ones(len(pieces) + 1, dtype=bool)
    touching = np.flatnonzero(pieces[1:, 0] == pieces[:-1, 1]) + 1
    opens[touching] = [
        _stands_alone(text[at - 1]) or _stands_alone(text[at])
        for at in pieces[touching, 0].tolist()
    ]
    edges = np.flatnonzero(opens)
    return np.column_stack([pieces[edges[:-1], 0], pieces[edges[1:] - 1, 1]]), edges[:-1]


@cache
def _stands_alone(character: str) -> bool:
    return (
        character in string.punctuation
        or unicodedata.category(character).startswith("P")
        or unicodedata.name(character, "").startswith("CJK")
    )
