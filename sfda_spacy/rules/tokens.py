"""The rules' own tokens, so that no answer depends on a pipeline's tokenizer."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate

from sfda_spacy.core.text import plain

LETTERS = r"[^\W\d_]+"
# The commonest token, which is matched without a look at Unicode's tables.
_PLAIN_WORD = r"[a-z]++(?= )"


def fold(text: str) -> str:
    """Lower-case and straighten text. Every offset stays as it was."""
    # The dotted capital I is the one letter whose lower case is longer.
    return plain(text).replace("\u0130", "i").lower()


class Tokenizer:
    r"""Cuts text into runs of letters, runs of digits and single `marks`, in linear time.

    `whole` are patterns, without capturing groups, for what an engine needs as one token.

    >>> Tokenizer(r"\d+\.\d+").words("2.5mg q6h")
    ['2.5', 'mg', 'q', '6', 'h']
    """

    def __init__(self, *whole: str, marks: str = r"\S") -> None:
        # The look-ahead spares a space, the commonest place to fail, the trial of every choice.
        choices = "|".join([*whole, _PLAIN_WORD, LETTERS, r"\d+", marks])
        self.pattern = re.compile(f"(?! )({choices})")

    def words(self, text: str) -> list[str]:
        return self.pattern.findall(text)

    def cut(self, text: str, offset: int = 0) -> tuple[list[str], list[int], list[int]]:
        """The tokens, their starts and their ends, for a text that begins at `offset`."""
        pieces = self.pattern.split(text)
        edges = list(accumulate(map(len, pieces), initial=offset))
        return pieces[1::2], edges[1:-1:2], edges[2::2]


class Tokens:
    """A text's tokens, as parallel lists. Position `n` is the boundary before token `n`."""

    def __init__(self, text: str, words: list[str], starts: list[int], ends: list[int]) -> None:
        self.text, self.words, self.starts, self.ends = text, words, starts, ends

    def __len__(self) -> int:
        return len(self.ends)

    def word(self, index: int) -> str:
        return self.words[index] if 0 <= index < len(self.ends) else ""

    def written(self, index: int) -> str:
        return self.text[self.starts[index] : self.ends[index]]

    def joined(self, position: int) -> bool:
        """Whether two tokens touch here."""
        return 0 < position < len(self.ends) and self.ends[position - 1] == self.starts[position]

    def between(self, start: int, end: int) -> range:
        """The tokens that these characters touch."""
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end))
