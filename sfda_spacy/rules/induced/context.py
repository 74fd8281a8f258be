"""The words around a mention, cut in the same way in every language."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sfda_spacy.core.records import Instance

from ..tokens import Tokenizer, fold

# No cue reaches further than this many tokens.
WINDOW = 30
NUMBER = "0"
# Chinese and Japanese characters stand alone, and combining marks stay in their word.
_TOKENIZER = Tokenizer(
    r"\d+[.,]\d+", r"[\u3040-\u9fff]", r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f\u0900-\u0dff])*"
)


class Context(NamedTuple):
    """A text's tokens. Those from `first` up to `stop` are the mention's."""

    words: list[str]
    starts: list[int]
    ends: list[int]
    first: int
    stop: int

    @property
    def mention(self) -> list[str]:
        return self.words[self.first : self.stop]

    def outwards(self, forward: bool) -> range:
        """Where a cue can stand that reaches the mention forwards, or backwards. Nearest first."""
        if forward:
            return range(self.first - 1, max(0, self.first - WINDOW) - 1, -1)
        return range(self.stop, min(len(self.words), self.stop + WINDOW))


def cut(text: str) -> tuple[list[str], list[int], list[int]]:
    """Lower-case tokens with their starts and ends. All numbers are alike."""
    words, starts, ends = _TOKENIZER.cut(fold(text))
    return [NUMBER if word[0].isdigit() else word for word in words], starts, ends


def contexts(instances: Iterable[Instance]) -> Iterator[Context]:
    known: dict[str, tuple[list[str], list[int], list[int]]] = {}
    for instance in instances:
        if instance.context not in known:
            known[instance.context] = cut(instance.context)
        words, starts, ends = known[instance.context]
        start, end = instance.focus[0]
        yield Context(words, starts, ends, bisect_right(ends, start), bisect_left(starts, end))
