"""A text as the time lexicon reads it, with the stretches that rules have labelled so far."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from sfda_spacy.core.records import Offsets
from sfda_spacy.rules.tokens import Tokenizer, Tokens, fold

PARAGRAPH = "\n\n"

_TOKENIZER = Tokenizer(PARAGRAPH)
_BLANK_LINE = re.compile(r"\n([^\S\n]+)\n")
_OPENERS = frozenset(["", PARAGRAPH, *'.!?:;•*"'])


def split(phrase: str) -> tuple[str, ...]:
    return tuple(_TOKENIZER.words(_fold(phrase)))


def _fold(text: str) -> str:
    return _BLANK_LINE.sub(lambda blank: PARAGRAPH + blank[1], fold(text))


class MarkedTokens(Tokens):
    """`words` ends with an empty string, which a look past either end of the text finds.

    The start of a given sentence counts as a line break.
    """

    def __init__(self, text: str, sentences: Sequence[Offsets] | None = None) -> None:
        self.folded = _fold(text)
        super().__init__(text, *_TOKENIZER.cut(self.folded))
        self.words.append("")
        self.starts.append(len(text))
        self._given = {bisect_left(self.starts, start) for start, _ in sentences or ()}
        self.opening: dict[int, list[tuple[str, int]]] = defaultdict(list)
        self.closing: dict[int, list[tuple[str, int]]] = defaultdict(list)

    def mark(self, name: str, start: int, end: int) -> None:
        """Let patterns refer to the tokens from `start` to `end` as `<name>`."""
        self.opening[start].append((name, end))
        self.closing[end].append((name, start))

    def breaks_line(self, position: int) -> bool:
        if position <= 0 or position in self._given:
            return position > 0
        return "\n" in self.folded[self.ends[position - 1] : self.starts[position]]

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
