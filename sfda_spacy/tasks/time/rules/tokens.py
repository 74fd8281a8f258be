"""The lexicon's own tokens: runs of letters, runs of digits, single marks and blank lines."""

from __future__ import annotations

import re
from collections import defaultdict
from itertools import accumulate

from sfda_spacy.core.text import plain

PARAGRAPH = "\n\n"

_TOKEN = re.compile(r"([^\W\d_]+|\d+|\n\n|\S)")
_BLANK_LINE = re.compile(r"\n([^\S\n]+)\n")
_OPENERS = frozenset(["", PARAGRAPH, *'.!?:;•*"'])


def fold(text: str) -> str:
    """Lower-case and straighten text. Every offset stays as it was."""
    # The dotted capital I is the one letter whose lower case is longer.
    folded = plain(text).replace("\u0130", "i").lower()
    return _BLANK_LINE.sub(lambda blank: PARAGRAPH + blank[1], folded)


def split(phrase: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(fold(phrase)))


class Tokens:
    """One text, and the named stretches found in it so far.

    Position `n` is the boundary before token `n`. `words` ends with an empty string, which a look
    past either end of the text finds.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.folded = fold(text)
        pieces = _TOKEN.split(self.folded)
        offsets = list(accumulate(map(len, pieces)))
        self.words: list[str] = [*pieces[1::2], ""]
        self.starts = offsets[0::2]
        self.ends = offsets[1::2]
        self.opening: dict[int, list[tuple[str, int]]] = defaultdict(list)
        self.closing: dict[int, list[tuple[str, int]]] = defaultdict(list)

    def mark(self, name: str, start: int, end: int) -> None:
        """Let patterns refer to the tokens from `start` to `end` as `<name>`."""
        self.opening[start].append((name, end))
        self.closing[end].append((name, start))

    def written(self, index: int) -> str:
        return self.text[self.starts[index] : self.ends[index]]

    def joined(self, position: int) -> bool:
        """Whether two tokens touch here."""
        return 0 < position < len(self.ends) and self.ends[position - 1] == self.starts[position]

    def breaks_line(self, position: int) -> bool:
        return position > 0 and "\n" in self.folded[self.ends[position - 1] : self.starts[position]]

    def opens_sentence(self, position: int) -> bool:
        if self.words[position - 1] == "-":
            return not self.joined(position - 1)
        return self.words[position - 1] in _OPENERS or self.breaks_line(position)

    def closes_phrase(self, position: int) -> bool:
        word = self.words[position]
        return word in _OPENERS or word in ",)]" or self.breaks_line(position)

    def is_name(self, index: int) -> bool:
        """Whether a word is capitalised where no sentence starts."""
        word = self.words[index]
        return len(word) > 1 and self.written(index).istitle() and not self.opens_sentence(index)
