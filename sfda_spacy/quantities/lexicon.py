"""The word lists behind quantities and reasoning, checked and indexed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

from sfda_spacy.core.cache import cached, cached_yaml
from sfda_spacy.rules.numbers import GLUED_NAME
from sfda_spacy.rules.tokens import Tokenizer, fold

DEFAULT_RULES = "sfda.nli.v1"

# A numeral stays whole, and so does a name with digits in it, such as HbA1c or the code E11.9.
_TOKENIZER = Tokenizer(
    r"\d{1,3}(?:,\d{2,3}){0,5},\d{3}(?!\d)(?:\.\d+)?",
    r"\d+(?:\.\d+)?(?:e[-+]?\d\d?\b)?",
    r"(?<![\w.])\.\d+",
    r"[¼-¾⅐-⅞º]|(?:x|ft)(?=\d)",
    GLUED_NAME,
    r"[a-z]\d\d\.\d+",
    r"[^\W\d_][^\W_]*",
)


class Token(NamedTuple):
    text: str
    start: int
    end: int


def tokenize(text: str) -> list[Token]:
    """Numerals, words and single marks, in lower case."""
    return list(map(Token, *_TOKENIZER.cut(fold(text))))


@cache
def words_of(name: str) -> frozenset[str]:
    """One of the lists that tie a value to its name."""
    return frozenset(_value_words()[name])


@cache
def _value_words() -> dict[str, Any]:
    return cached_yaml(Path(__file__).with_name("values.yml"))


class Phrases:
    """Finds the longest listed phrase that starts, or ends, at a token."""

    def __init__(self, groups: Mapping[Any, Iterable[str]]) -> None:
        self._names = {
            tuple(token.text for token in tokenize(phrase)): name
            for name, phrases in groups.items()
            for phrase in phrases
        }
        self._words = {word for phrase in self._names for word in phrase}
        self._longest = max(map(len, self._names), default=0)

    def after(self, words: Sequence[str], start: int) -> tuple[str, int]:
        """The phrase's name and its end, or "" and `start`."""
        if start < len(words) and words[start] in self._words:
            for end in range(min(len(words), start + self._longest), start, -1):
                if name := self._names.get(tuple(words[start:end])):
                    return name, end
        return "", start

    def before(self, words: Sequence[str], end: int) -> tuple[str, int]:
        """The phrase's name and its start, or "" and `end`."""
        if end > 0 and words[end - 1] in self._words:
            for start in range(max(0, end - self._longest), end):
                if name := self._names.get(tuple(words[start:end])):
                    return name, start
        return "", end

    def occur_in(self, words: Sequence[str]) -> bool:
        return any(self.after(words, at)[0] for at in range(len(words)))


class Lexicon:
    """Sets of verbs and nouns hold stems."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        """`data` has been checked, and has every section."""
        lists = SimpleNamespace(**data)
        self._data, self.reasoner = dict(data), lists.reasoner
        self._irregular = lists.irregular
        self.stem = lru_cache(maxsize=50_000)(self._stem)
        self.bounds = Phrases(lists.bounds)
        self.trailing_bounds = Phrases(lists.trailing_bounds)
        self.approximators = Phrases({"~": lists.approximators})
        self.units = Phrases(lists.units)
        self.currencies = Phrases(lists.currencies)
        self.recurrences = Phrases(lists.recurrences)
        self.schedules = Phrases(lists.schedules)
        self.remainders = Phrases({"remainder": lists.remainders})
        self.totals = Phrases({"total": lists.totals})
        self.differences = Phrases({"difference": lists.differences})
        self.margins, self.rate_words = frozenset(lists.margins), frozenset(lists.rate_words)
        self.months = frozenset(lists.months)
        self.function_words = frozenset(lists.function_words)
        self.negations = frozenset(lists.negations)
        self.hedges = self._stems(lists.hedges)
        self.fillers = self._stems(lists.fillers)
        self.verbs = self._stems(lists.verbs)
        self.increases = self._stems(lists.increases)
        self.decreases = self._stems(lists.decreases)
        self.gains = self._stems(lists.gains)
        self.losses = self._stems(lists.losses)
        self.antonyms = {right: left for left, right in lists.antonyms.items()} | lists.antonyms
        self._synonyms = {
            self.stem(word): self.stem(head)
            for head, words in lists.synonyms.items()
            for word in words
        }
        self._kinds = {
            (self.concept(word), self.concept(kind))
            for kind, words in lists.kinds.items()
            for word in words
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return Lexicon, (self._data,)

    def to_data(self) -> dict[str, Any]:
        return self._data

    @classmethod
    def load(cls, sources: Sequence[str] = (DEFAULT_RULES,)) -> Lexicon:
        """Read rule sets in order. Later ones add to the lists of earlier ones."""
        return cls(_read(sources))

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Lexicon:
        from .schema import checked

        return cls(checked(data))

    def concept(self, word: str) -> str:
        """A stem that synonyms share."""
        stem = self.stem(word)
        return self._synonyms.get(stem, stem)

    def is_a(self, word: str, kind: str) -> bool:
        narrow, broad = self.concept(word), self.concept(kind)
        return narrow == broad or (narrow, broad) in self._kinds

    def is_content(self, word: str) -> bool:
        return word[0].isalpha() and word not in self.function_words

    def is_verb(self, word: str) -> bool:
        past = len(word) > 4 and word.endswith("ed") and not word.endswith("eed")
        return past or self.stem(word) in self.verbs

    def _stems(self, words: Iterable[str]) -> frozenset[str]:
        return frozenset(map(self.stem, words))

    def _stem(self, word: str) -> str:
        word = self._irregular.get(word, word)
        word = re.sub(r"(?<=\w\w)(ies|ied)$", "y", word)
        word = re.sub(r"(?<=\w\w[^su])s$", "", word)
        word = re.sub(r"(?<=\w\w\w)(ing|(?<!e)ed|e)$", "", word)
        return re.sub(r"(?<=\w\w)([bdgmnpt])\1$", r"\1", word)


@cache
def default_lexicon() -> Lexicon:
    return Lexicon(cached("quantities", lambda: _read([DEFAULT_RULES])))


def _read(sources: Sequence[str]) -> dict[str, Any]:
    from .schema import read

    return read(sources)
