"""The sentences that speak of time, as lower-case tokens with the labels of their time entities."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Protocol

from sfda_spacy.core.records import Offsets
from sfda_spacy.core.text import sentences
from sfda_spacy.rules import tokens

from .vocabulary import TOKENIZER, Hints, words_of

# Stands between two sentences.
BREAK = "¶"
# The label of words that name a time though no entity marks them. SCATE has no type for a holiday.
HINT = "hint"

_LONGEST_HINT = 60
# Some exports write a line break as a comma.
_LINE_START = re.compile(r"\n\s*|\.,(?=\w)")


class Stretch(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class Entity(Stretch, Protocol):
    @property
    def label(self) -> str: ...


class Tokens(tokens.Tokens):
    """`sentences` has each token's sentence, and `labelled` the indexes of those with a label.

    With `only`, which are sentences of the text, no other is read.
    """

    def __init__(
        self,
        text: str,
        times: Iterable[Entity],
        given: Sequence[Offsets] | None,
        hints: Hints,
        only: Sequence[Offsets] | None = None,
    ) -> None:
        super().__init__(text, [], [], [])
        self.folded = tokens.fold(text)
        self.hints = hints
        self.sentences: list[int] = []
        marks = sorted((time.start, time.end, time.label) for time in times)
        self._read = [(0, len(text))] if only is None else only
        hinted = [
            (*match.span(), HINT)
            for start, end in self._read
            for match in hints.pattern.finditer(self.folded, start, end + _LONGEST_HINT)
            if match.start() < end
        ]
        places = sorted(mark[0] for mark in marks + hinted)
        for number, (start, end) in enumerate((only or sentences(text, given)) if places else ()):
            if bisect_left(places, start) < bisect_left(places, end):
                self._add(start, end, number)
        self.labels = [""] * len(self.words)
        labelled: set[int] = set()
        for start, end, label in marks + hinted:
            for index in self.between(start, end):
                self.labels[index] = self.labels[index] or label
                labelled.add(index)
        self.labelled = sorted(labelled)
        if not given:
            self._split_entries()

    def together(self, one: int, other: int) -> bool:
        """Whether both tokens exist, in one sentence."""
        size = len(self.words)
        return 0 <= one < size > other >= 0 and self.sentences[one] == self.sentences[other]

    def _add(self, start: int, end: int, number: int) -> None:
        words, starts, ends = TOKENIZER.cut(self.folded[start:end], start)
        self.words += [*words, BREAK]
        self.starts += [*starts, end]
        self.ends += [*ends, end]
        self.sentences += [number] * len(words) + [-1]

    def _split_entries(self) -> None:
        """Notes list things a line at a time, but also wrap sentences."""
        lines = (line for part in self._read for line in _LINE_START.finditer(self.folded, *part))
        cuts = {bisect_left(self.starts, line.end()) for line in lines}
        cuts = {index for index in cuts if self.together(index - 1, index) and self._opens(index)}
        for index in self.labelled:
            after = index + 2
            # The stop of "p.m." may also end its sentence.
            stop = self.words[index : index + 2] == ["m", "."] and self.together(index, after)
            stop = stop and not (self.labels[after] or words_of("ZONE").has(self.words[after]))
            if stop and self.text[self.starts[after]].isupper():
                cuts.add(after)
        passed = 0
        for index in range(min(cuts, default=len(self)), len(self)):
            passed += index in cuts
            if self.sentences[index] >= 0:
                self.sentences[index] += passed

    def _opens(self, index: int) -> bool:
        before = self.words[index - 1]
        if self.text[self.starts[index]].islower() or before == ":":
            return False
        if self.words[index - 2 : index] == [".", ","]:
            return True
        wrapped = ("FUNCTION", "list", "determiner", "GLUE", "MONTH")
        return not any(words_of(name).has(before) for name in wrapped)
