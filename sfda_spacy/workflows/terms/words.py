"""What is known of single words: their roots, their opposites, and what they abbreviate."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache
from importlib import import_module
from itertools import permutations
from pathlib import Path
from typing import Any

from sfda_spacy.core.foreign import dictionary
from sfda_spacy.core.language import ENGLISH
from sfda_spacy.rules.loading import load_rule_sets
from sfda_spacy.rules.tokens import fold

Words = tuple[str, ...]

# Chinese and Japanese have no spaces, so each of their ideographs counts as a word.
IDEOGRAPH = r"[\u3400-\u9fff]"
_KANA = r"[\u30a1-\u30ff]+|[\u3041-\u309f]+"
WORD = re.compile(
    rf"{IDEOGRAPH}|{_KANA}|(?:[^\W_\u3041-\u9fff]|[\u0300-\u036f\u0900-\u0963\u0970-\u0df3])+(?:'[a-z]{{1,2}}\b)?"
)

_BRITISH = re.compile(r"[ao]e(?=[a-z]{2}|a\b)")
_INFLECTION = re.compile(
    r"(?<=\w{3})(?:i?ness|ation|ated?|ating|ion|ment|ing|edly|ed|ly|ie|e|y)?(?:(?<![su])s)?\Z"
)
_DOUBLED = re.compile(r"(?<=([^\Waeiou]))\1\Z")
_NUMERALS = {
    word: str(number)
    for words in ("i ii iii iv", "one two three four five", "first second third fourth fifth")
    for number, word in enumerate(words.split(), 1)
}
_ORDINAL = re.compile(r"(\d+)(?:st|nd|rd|th)")
_SHORTEST_COMPOUND = 5
_LONGEST_COMPOUND = 40
# After one root, these make a disease of a part of the body: pneumonia is not the lung.
_DISEASE_ENDINGS = ("ia", "ias", "ism", "osis", "oses", "otic", "in", "ion", "ity", "y")


def words_of(text: str) -> Words:
    return tuple(WORD.findall(fold(text)))


@cache
def _data(name: str) -> dict[str, Any]:
    return load_rule_sets([str(Path(__file__).with_name(name))])[0][1]


@cache
def abbreviations() -> dict[str, list[list[str]]]:
    """Each abbreviation's senses, and each sense's names."""
    return {
        short: [[name.strip() for name in sense.split("|")] for sense in senses.split(";")]
        for short, senses in _data("abbreviations.yml").items()
    }


def spelling(word: str) -> str:
    """Without accents, a possessive ending or British vowels."""
    bare = "".join(c for c in unicodedata.normalize("NFD", word) if not "\u0300" <= c <= "\u036f")
    return _BRITISH.sub("e", bare.removesuffix("'s"))


@lru_cache(200_000)
def stem(word: str) -> str:
    """Crude, since it only lines up the words of two phrases, and decides no match."""
    word = spelling(word)
    if ordinal := _ORDINAL.fullmatch(word):
        return ordinal[1]
    return _NUMERALS.get(word) or _DOUBLED.sub("", _INFLECTION.sub("", word))


class Lexicon:
    """The words of words.yml, with the function words of the notes' languages."""

    def __init__(self, languages: Sequence[str]) -> None:
        data = _data("words.yml")
        self.is_english = ENGLISH in languages
        self.sites = {stem(name) for name in data["sites"]}
        self.fillers = set(data["fillers"].split())
        self.qualifiers = set(data["qualifiers"].split())
        self.breaks = set(data["breaks"].split()) if self.is_english else set()
        self.links = set(data["links"].split()) if self.is_english else set()
        for language in set(languages) - {ENGLISH}:
            self.breaks |= set(data["other breaks"].get(language, "").split())
            self.links |= _stop_words(language)
        self._whole: dict[str, str] = {}
        self._roots: dict[str, str] = {}
        for name, entries in (data["sites"] | data["meanings"]).items():
            for entry in (name, *entries.split()):
                if entry.endswith("-"):
                    self._roots[entry[:-1]] = name
                else:
                    self._whole.setdefault(stem(entry), name)
        self._whole |= {stem(word): word for word in data["not compounds"].split()}
        self._endings = {"", *data["endings"].split()}
        self._opposites = _pairs(
            [stem(word) for word in line.split()] for line in data["opposites"]
        )
        self.qualities = {
            *map(stem, data["meanings"]),
            *(one for one, _ in self._opposites),
        } - self.sites
        self._prefixes = _pairs(line.split() for line in data["opposite prefixes"])
        self._negating = data["negating prefixes"].split()
        self._spelt_out = {
            short.lower(): self.content(words_of(senses[0][0]))
            for short, senses in abbreviations().items()
            if self.is_english and short.lower() not in dictionary()
        }
        self.parts = cache(self._parts)
        self.keys = cache(self._keys)

    def content(self, words: Words) -> Words:
        """The words that carry a phrase's meaning. The last may be a letter, as in "vitamin A"."""
        kept = [word for word in words[:-1] if word not in self.links] + list(words[-1:])
        return tuple(word for word in kept if word not in self.fillers) or words

    def plain(self, words: Words) -> str:
        """With each compound spelt out, so that "myalgia" is "muscle pain"."""
        return " ".join(part for word in words for part in self.parts(word))

    def meanings(self, words: Iterable[str]) -> set[str]:
        return {key for word in words for key in self.keys(word)}

    def are_opposed(self, one: Words, other: Words) -> bool:
        """Whether the phrases differ by opposites, by siblings, or in a number or letter."""
        ours, theirs = self.meanings(one), self.meanings(other)
        ours, theirs = ours - theirs, theirs - ours
        if any(map(is_code, ours)) and any(map(is_code, theirs)):
            return True
        if any((a, b) in self._opposites for a in ours for b in theirs):
            return True
        left, right = set(one) - set(other), set(other) - set(one)
        return any(self._differ_by_prefix(a, b) for a in left for b in right)

    def _differ_by_prefix(self, one: str, other: str) -> bool:
        short, long = sorted((stem(one), stem(other)), key=len)
        if len(short) > 3 and any(long == prefix + short for prefix in self._negating):
            return True
        return any(
            one[len(a) : len(a) + 4] == other[len(b) : len(b) + 4]
            for a, b in self._prefixes
            if one.startswith(a) and other.startswith(b)
        )

    def _keys(self, word: str) -> Words:
        return tuple(map(stem, self.parts(word)))

    def _parts(self, word: str) -> Words:
        """The plain meanings that a word is made of, or else the word."""
        if name := self._whole.get(stem(word)):
            return (name,)
        if word in self._spelt_out:
            return tuple(part for one in self._spelt_out[word] for part in self._parts(one))
        bare = spelling(word)
        if _SHORTEST_COMPOUND <= len(bare) <= _LONGEST_COMPOUND:
            return tuple(" ".join(self._split(bare, 0) or [word]).split())
        return (word,)

    def _split(self, rest: str, before: int) -> Words | None:
        """The fewest and longest roots that make up the rest of a word."""
        best = None
        for size in range(len(rest), 0, -1):
            root, after = rest[:size], rest[size:]
            if root not in self._roots or (before and root in ("a", "an")):
                continue
            if after in self._endings and (before or after not in _DISEASE_ENDINGS):
                return (self._roots[root],)
            # Roots are joined by an o or an i, or by nothing.
            for tail in (after, after[1:]) if after[:1] in ("o", "i") else (after,):
                found = self._split(tail, before + 1)
                if found and (best is None or len(found) + 1 < len(best)):
                    best = (self._roots[root], *found)
        return best


def is_code(word: str) -> bool:
    """A number or a single letter, as in "type 2" and "hepatitis B"."""
    return any(map(str.isdigit, word)) or (len(word) == 1 and word.isascii())


def _pairs(groups: Iterable[Collection[str]]) -> set[tuple[str, ...]]:
    return {pair for group in groups for pair in permutations(group, 2)}


def _stop_words(language: str) -> set[str]:
    try:
        return set(import_module(f"spacy.lang.{language}.stop_words").STOP_WORDS)
    except ImportError:
        return set()
