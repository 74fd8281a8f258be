"""A text as lower-case tokens, each with the label of the time entity that it lies in."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Protocol

from sfda_spacy.core.records import Offsets
from sfda_spacy.core.text import sentences
from sfda_spacy.rules import tokens

from .vocabulary import words_of

PARAGRAPH = "¶"

_TOKENIZER = tokens.Tokenizer(
    r"\d{1,9}(?:,\d{3}(?!\d))?(?:\.\d{1,4})?(?:(?:st|nd|rd|th|(?<=0)'?s)\b)?", r"--|\n[^\S\n]*\n"
)
# Digits that are read as one token, if the entities in them have one of these labels.
_SHAPES = (
    (
        "date",
        re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}(?!\d)"),
        {"Year", "Month-Of-Year", "Day-Of-Month"},
    ),
    ("date", re.compile(r"\d{8}|\d{1,4}[-/]\d{1,4}(?!\d)"), {"Month-Of-Year"}),
    ("clock", re.compile(r"\d\d?:\d\d(?::\d\d(?:\.\d{1,6})?)?(?!\d)"), {"Hour-Of-Day"}),
    ("clock", re.compile(r"\d\d?[.h]?\d\d(?:\d\d)?(?!\d)"), {"Minute-Of-Hour"}),
)


class Stretch(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class Entity(Stretch, Protocol):
    @property
    def label(self) -> str: ...


class Tokens(tokens.Tokens):
    """`sentences` and `paragraphs` number the one that each token is in."""

    def __init__(
        self, text: str, times: Iterable[Entity], given: Sequence[Offsets] | None = None
    ) -> None:
        super().__init__(text, [], [], [])
        self.labels: list[str] = []
        marks = {at: time.label for time in times for at in range(time.start, time.end)}
        folded = tokens.fold(text)
        position = 0
        while match := _TOKENIZER.pattern.search(folded, position):
            start, position = match.span()
            label = next((marks[at] for at in range(start, position) if at in marks), "")
            if folded[start].isdecimal():
                label, position = _shape(folded, start, marks) or (label, position)
            word = folded[start:position]
            self.words.append(PARAGRAPH if word[0] == "\n" else word.replace("'s", "s"))
            self.labels.append(label)
            self.starts.append(start)
            self.ends.append(position)
        self.sentences: list[int] = []
        self.paragraphs: list[int] = []
        self._number(given)

    def covering(self, stretch: Stretch) -> range:
        """The tokens that a stretch of the text touches."""
        return self.between(stretch.start, stretch.end)

    def together(self, one: int, other: int) -> bool:
        """Whether both tokens exist, in one sentence."""
        inside = 0 <= one < len(self) and 0 <= other < len(self)
        return inside and self.sentences[one] == self.sentences[other]

    def _number(self, given: Sequence[Offsets] | None) -> None:
        openings = {start for start, _ in sentences(self.text, given)}
        sentence = paragraph = 0
        for index, word in enumerate(self.words):
            paragraph += word == PARAGRAPH
            sentence += self.starts[index] in openings or (not given and self._opens_entry(index))
            self.sentences.append(sentence)
            self.paragraphs.append(paragraph)

    def _opens_entry(self, index: int) -> bool:
        """Notes list things a line at a time, but also wrap sentences."""
        if not index:
            return False
        start, before = self.starts[index], self.words[index - 1]
        if before == "." and self.word(index - 2) == "m":
            return self.text[start].isupper() and not self.labels[index]
        if self.text[start].islower() or self.text.find("\n", self.ends[index - 1], start) < 0:
            return False
        wrapped = ("function", "list", "determiner", "glue", "month")
        return before != ":" and not any(words_of(name).has(before) for name in wrapped)


def _shape(folded: str, start: int, marks: dict[int, str]) -> tuple[str, int] | None:
    for name, shape, labels in _SHAPES:
        match = shape.match(folded, start)
        if match and any(marks.get(at) in labels for at in range(start, match.end())):
            return name, match.end()
    return None
