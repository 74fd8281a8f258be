"""The word lists of this folder's YAML files."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from sfda_spacy.rules.tokens import Tokenizer

Words = tuple[str, ...]

_TOKENIZER = Tokenizer()
_NUMBER_CLASSES = ("ones", "teens", "tens", "fraction", "ordinal-word", "decade-word")
_DIGITS = re.compile(r"\d[\d,]*(?:\.\d+)?")


class WordClass(dict[Words, str]):
    """Phrases, each with its meaning."""

    def __init__(self, entry: list[str] | dict[str, list[str]]) -> None:
        table = entry if isinstance(entry, dict) else {"": entry}
        super().__init__(
            (tuple(_TOKENIZER.words(phrase)), meaning)
            for meaning, phrases in table.items()
            for phrase in phrases
        )
        self.longest = max(map(len, self))

    def starting(self, words: Sequence[str], start: int) -> Words:
        """The longest phrase that starts at `start`, or an empty one."""
        found = (tuple(words[start : start + size]) for size in range(self.longest, 0, -1))
        return next((phrase for phrase in found if phrase in self), ())

    def ending(self, words: Sequence[str], end: int) -> Words:
        """The longest phrase that ends just before `end`, or an empty one."""
        found = (tuple(words[end - size : end]) for size in range(min(self.longest, end), 0, -1))
        return next((phrase for phrase in found if phrase in self), ())

    def has(self, word: str) -> bool:
        return (word,) in self


def read(name: str) -> Any:
    # Every scalar stays a string, so that `on` and `no` stay words.
    return yaml.load(Path(__file__).with_name(name).read_text("utf-8"), yaml.BaseLoader)


@cache
def classes() -> dict[str, WordClass]:
    entries = read("words.yml") | read("context.yml")
    return {name: WordClass(entry) for name, entry in entries.items()}


def words_of(name: str) -> WordClass:
    return classes()[name]


def number(words: Sequence[str]) -> float | None:
    """The value of "21st", "two and a half" or "1 1/2". None for "several"."""
    if tuple(words) in words_of("some"):
        return None
    if len(words) > 2 and words[-2] == "/":
        return (number(words[:-3]) or 0) + int(words[-3]) / int(words[-1])
    if words and words[0] in ("nineteen", "twenty") and (number(words[1:]) or 0) >= 10:
        return (number(words[:1]) or 0) * 100 + (number(words[1:]) or 0)
    total = None
    for word in words:
        if digits := _DIGITS.match(word):
            total = (total or 0) + float(digits[0].replace(",", ""))
        elif scale := words_of("scale").get((word,)):
            total = (total or 1) * float(scale)
        for name in _NUMBER_CLASSES:
            if value := words_of(name).get((word,)):
                total = (total or 0) + float(value)
    return 1 if total is None and words and words[0] in ("a", "an") else total
