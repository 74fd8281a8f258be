"""Find a list's terms in text, whatever their letter case, number and hyphens."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count
from typing import NamedTuple

from sfda_spacy.core.records import Term
from sfda_spacy.rules.tokens import Tokenizer, fold

# "DM", "MI" and "AIDS" are other words in lower case.
LONGEST_ABBREVIATION = 4

_TOKENIZER = Tokenizer(r"[\w\u0300-\u036f]+", r"'s\b", r"\n\s*\n")
_SKIPPED = frozenset({"-", "'s", "'"})
# A dash that ends a word is a sign, as in "ER-". One that joins two words is not.
_MINUS = "\u2212"
_SIGN = re.compile(r"[-\u2013](?<=\w.)(?![\w\u2013-])")
_PREFIX = "non"
_PREFIXED = {"afebrile": 1, "asymptomatic": 1, "atraumatic": 1, "acyanotic": 1, "anicteric": 2}
_PLURALS = (
    *(("y", "ies"), ("is", "es"), ("itis", "itides"), ("us", "i"), ("um", "a"), ("a", "ae")),
    *(("ix", "ices"), ("ex", "ices"), ("oma", "omata"), ("foot", "feet"), ("tooth", "teeth")),
)
_SIBILANT = ("s", "x", "z", "ch", "sh")
_SINGULAR = re.compile(r"(?<=\w{3})(?:ies|(?:(?<=ss)|(?<=[xz])|(?<=[cs]h))es|(?<![sui])s)\Z")

# Each holds the name of a condition and is not that condition. A term list can claim any of them.
LOOKALIKES = (
    *("pulmonary hypertension", "pulmonary arterial hypertension", "pulmonary artery hypertension"),
    *("portal hypertension", "intracranial hypertension", "ocular hypertension"),
    *("diabetes insipidus", "hay fever", "heat stroke", "stroke volume", "cancer center"),
    *("cancer centre", "ST depression", "ST segment depression", "respiratory depression"),
)


class TermMatch(NamedTuple):
    start: int
    end: int
    term: Term


class TermMatcher:
    """Takes the longest match where several overlap. A term with two concepts matches twice.

    >>> TermMatcher([Term("fever", "Fever")]).find("No fevers.")[0][:2]
    (3, 9)
    """

    def __init__(self, terms: Iterable[Term]) -> None:
        self.terms = list(dict.fromkeys(terms))
        self._phrases: dict[str, list[Term]] = {}
        self._openings: set[str] = set()
        # A list that was typed wholly in capitals does not mark its abbreviations by them.
        texts = [term.text for term in self.terms]
        is_shouted = all(map(str.isupper, texts)) and any(len(text) > 5 for text in texts)
        self._longest_abbreviation = LONGEST_ABBREVIATION - is_shouted
        spelt = [(term, _words(term.text)) for term in self.terms]
        for term, words in spelt:
            self._add(words, term)
        listed = set(self._phrases)
        for term, words in spelt:
            for variant in self._variants(term, words):
                if " ".join(variant) not in listed:
                    self._add(variant, term)
        self._hide_lookalikes()
        self._has_signs = any(_MINUS in phrase for phrase in self._phrases)
        self._first = {phrase.partition(" ")[0] for phrase in self._phrases}
        # The length of the prefix in words like "nonsmoker", which the negation rules then read.
        self._prefixed = {_PREFIX + word: len(_PREFIX) for word in self._first if len(word) > 3}
        self._prefixed |= _PREFIXED
        self._first |= self._prefixed.keys()

    def find(self, text: str) -> list[TermMatch]:
        """The matches in the order of the text."""
        words, starts, ends = _TOKENIZER.cut(_signed(text) if self._has_signs else fold(text))
        if not text.isascii():
            words = list(map(_composed, words))
        found = []
        for first in compress(count(), map(self._first.__contains__, words)):
            start, word = starts[first], words[first]
            if word not in self._phrases and word not in self._openings:
                start, word = start + self._prefixed[word], word[self._prefixed[word] :]
            for last, terms in self._from(word, words, first):
                written = text[start : ends[last]]
                if terms := [term for term in terms if self._fits(term, written)]:
                    found.append((start, ends[last], terms))
        return [
            TermMatch(start, end, term)
            for start, end, terms in _longest(found, len(text))
            if not any(term.excluded for term in terms)
            for term in terms
        ]

    def _add(self, words: Sequence[str], term: Term) -> None:
        held = self._phrases.setdefault(" ".join(words), [])
        if not any(old[1:] == term[1:] and self._fits(old, term.text) for old in held):
            held.append(term)
        self._openings.update(" ".join(words[:size]) for size in range(1, len(words)))

    def _hide_lookalikes(self) -> None:
        for text in LOOKALIKES:
            words = _words(text)
            if " ".join(words) not in self._phrases:
                for spelling in (words, [*words[:-1], words[-1] + "s"]):
                    self._add(spelling, Term(text, "", excluded=True))

    def _variants(self, term: Term, words: list[str]) -> Iterator[list[str]]:
        if not words or not words[-1].isalpha():
            return
        last = words[-1]
        forms = [last + "s"] if self._is_abbreviation(term) else _other_numbers(last)
        yield from ([*words[:-1], form] for form in forms)
        if "'s" in (folded := fold(term.text)):
            yield _words(folded.replace("'s", "s"))

    def _from(self, phrase: str, words: list[str], at: int) -> Iterator[tuple[int, list[Term]]]:
        """The last token and the terms of each phrase that begins with this word."""
        while True:
            if phrase in self._phrases:
                yield at, self._phrases[phrase]
            after = words[at + 1] if at + 1 < len(words) else ""
            if after == _MINUS and phrase in self._openings:
                yield from self._from(f"{phrase} {_MINUS}", words, at + 1)
            at += 1 + (after in _SKIPPED or after == _MINUS)
            if phrase not in self._openings or at >= len(words):
                return
            phrase += " " + words[at]

    def _is_abbreviation(self, term: Term) -> bool:
        text = term.text
        return len(text) <= self._longest_abbreviation and text.isupper() and text.isalpha()

    def _fits(self, term: Term, written: str) -> bool:
        return not self._is_abbreviation(term) or written.removesuffix("s") == term.text


def _signed(text: str) -> str:
    return _SIGN.sub(_MINUS, fold(text))


def _words(text: str) -> list[str]:
    signed = _signed(text[:-2] + "-" if text.endswith(" -") else text)
    words = [word for word in _TOKENIZER.words(signed) if word not in _SKIPPED]
    return words if text.isascii() else list(map(_composed, words))


def _composed(word: str) -> str:
    return unicodedata.normalize("NFC", word.casefold())


def _other_numbers(word: str) -> list[str]:
    """Plurals of a singular, and the singular of a plural. Forms that do not exist do no harm."""
    if len(word) < 3:
        return []
    if ending := _SINGULAR.search(word):
        stem = word[: ending.start()]
        return {"ies": [stem + "y", word[:-1]], "es": [stem, word[:-1]], "s": [stem]}[ending[0]]
    latin = [word.removesuffix(one) + many for one, many in _PLURALS if word.endswith(one)]
    return [word + ("es" if word.endswith(_SIBILANT) else "s"), *latin]


def _longest(
    found: list[tuple[int, int, list[Term]]], length: int
) -> list[tuple[int, int, list[Term]]]:
    if len(found) < 2:
        return found
    taken = bytearray(length)
    kept = []
    for start, end, terms in sorted(found, key=lambda match: (match[0] - match[1], match[0])):
        if taken.find(1, start, end) < 0:
            taken[start:end] = b"\1" * (end - start)
            kept.append((start, end, terms))
    return sorted(kept, key=lambda match: match[0])
