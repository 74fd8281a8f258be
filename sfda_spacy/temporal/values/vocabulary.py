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

TOKENIZER = Tokenizer()
# Every scalar stays a string, so that `on` and `no` stay words.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class WordClass(dict[Words, Any]):
    """Phrases, each with its meaning."""

    def __init__(self, entry: list[str] | dict[str, list[str]]) -> None:
        table = entry if isinstance(entry, dict) else {"yes": entry}
        super().__init__(
            (tuple(TOKENIZER.words(phrase)), int(key) if re.fullmatch(r"-?\d+", key) else key)
            for key, phrases in table.items()
            for phrase in phrases
        )
        self.single = {words[0]: meaning for words, meaning in self.items() if len(words) == 1}
        self.vocabulary = {word for words in self for word in words}
        self.by_first: dict[str, list[Words]] = {}
        self._by_last: dict[str, list[Words]] = {}
        for words in sorted(self, key=len, reverse=True):
            self.by_first.setdefault(words[0], []).append(words)
            self._by_last.setdefault(words[-1], []).append(words)

    def starting(self, words: Sequence[str], start: int) -> Words:
        """The longest phrase that starts at `start`, or an empty one."""
        for phrase in self.by_first.get(words[start], ()) if start < len(words) else ():
            if tuple(words[start : start + len(phrase)]) == phrase:
                return phrase
        return ()

    def ending(self, words: Sequence[str], end: int) -> Words:
        """The longest phrase that ends just before `end`, or an empty one."""
        for phrase in self._by_last.get(words[end - 1], ()) if end > 0 else ():
            if tuple(words[max(end - len(phrase), 0) : end]) == phrase:
                return phrase
        return ()

    def has(self, word: str) -> bool:
        return word in self.single


@cache
def classes(name: str) -> dict[str, WordClass]:
    entries = yaml.load(Path(__file__).with_name(name).read_text("utf-8"), _LOADER)
    return {key: WordClass(entry) for key, entry in entries.items()}


@cache
def words_of(name: str) -> WordClass:
    return (classes("words.yml") | classes("context.yml"))[name]
