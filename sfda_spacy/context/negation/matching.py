"""Find the lexicon's phrases in a sentence."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, count, pairwise, repeat

from . import roles
from .lexicon import CUE_SECTIONS, GAP, Lexicon
from .tokens import TOKENIZER, normal_form, words_of

_NUMBERS = re.compile(r"\d+(?:[.,:]\d+)*")
_WORDS = re.compile(rf"[^\W\d_]+|{_NUMBERS.pattern}")
_PLAIN = repeat(roles.PLAIN)
_MARKS = re.compile(r"[☐□❏◻☒☑⊖]|[\[(][ _xX]{0,3}[-–−]?[ ]?[\])]|(?<![\w)])-[^\W\d]")
# The same for ASCII, where a plain first character lets `re` skip ahead.
_ASCII_MARKS = re.compile(r"\([ _x]{0,3}-? ?[\])]|\[[ _x]{0,3}-? ?[\])]|-(?<![\w)]-)[a-z_]")
_APOSTROPHE = re.compile("['`´]")
_LETTERS = bytes(code if chr(code).isalpha() else ord(" ") for code in range(256))


@dataclass(slots=True)
class Unit:
    """A phrase of the lexicon or a single other token. `roles` names the sections that list it."""

    text: str
    start: int
    end: int
    roles: frozenset[str]


class PhraseFinder:
    """Cuts sentences into units, taking the leftmost and then the longest phrase."""

    def __init__(self, lexicon: Lexicon, cues: Sequence[str] = CUE_SECTIONS) -> None:
        sections: dict[tuple[str, ...], set[str]] = defaultdict(set)
        self.closers: dict[str, set[str]] = defaultdict(set)
        for section, phrases in (lexicon | roles.PUNCTUATION).items():
            for phrase in phrases:
                opening, _, closing = phrase.partition(GAP)
                words = (phrase,) if section in roles.PUNCTUATION else words_of(opening)
                sections[words].add(section)
                if closing:
                    self.closers[" ".join(words)].update(words_of(closing))
        self._phrases = {w: (" ".join(w), roles.complete(names)) for w, names in sections.items()}
        self._singles = {w[0]: names for w, (_, names) in self._phrases.items() if len(w) == 1}
        # For the first two words of longer phrases, the lengths to try.
        self._lengths: dict[tuple[str, ...], list[int]] = {}
        for words in sorted(sections, key=len, reverse=True):
            if len(words) > 1 and len(words) not in self._lengths.setdefault(words[:2], []):
                self._lengths[words[:2]].append(len(words))
        self._triggers, self._symbols = _triggers(sections, set(cues))
        self._rarest = frozenset(self._triggers)
        self._numbers = [word for word in self._triggers if not word.isalpha()]

    def may_hold_cue(self, sentence: str) -> bool:
        """A quick test that never misses a cue."""
        lower = sentence.lower()
        if lower.isascii():
            words = lower.encode().translate(_LETTERS, b"'`").decode().split()
            for number in self._numbers:
                if number in lower:
                    words += _NUMBERS.findall(lower)
                    break
            marked = ("-" in lower or "(" in lower or "[" in lower) and _ASCII_MARKS.search(lower)
        else:
            words, marked = _WORDS.findall(_APOSTROPHE.sub("", lower)), _MARKS.search(lower)
        for word in self._rarest.intersection(words):
            for rest in self._triggers[word]:
                if all(map(words.__contains__, rest)):
                    return True
        return bool(marked) or any(map(lower.__contains__, self._symbols))

    def units(self, text: str, start: int, end: int) -> list[Unit]:
        tokens, starts, ends = TOKENIZER.cut(text[start:end], start)
        words = [word if word.isalpha() else normal_form(word) for word in map(str.lower, tokens)]
        units = list(map(Unit, words, starts, ends, map(self._singles.get, words, _PLAIN)))
        merged: list[Unit] = []
        covered = 0
        for first in compress(count(), map(self._lengths.__contains__, pairwise(words))):
            for length in self._lengths[words[first], words[first + 1]] if first >= covered else ():
                phrase = tuple(words[first : first + length])
                if found := self._phrases.get(phrase):
                    merged += units[covered:first]
                    covered = first + len(phrase)
                    merged.append(Unit(found[0], starts[first], ends[covered - 1], found[1]))
                    break
        return merged + units[covered:] if merged else units


def _triggers(
    sections: dict[tuple[str, ...], set[str]], wanted: set[str]
) -> tuple[dict[str, list[set[str]]], set[str]]:
    """Each cue's words, under its rarest as far as is known, and the cues that are symbols."""
    cues = sorted((w for w, names in sections.items() if names & wanted), key=len)
    triggers: dict[str, list[set[str]]] = {}
    symbols: set[str] = set()
    for words in cues:
        rarest = max(words, key=lambda w: (w.isalpha(), (w,) not in sections, len(w)))
        needed = {word for word in words if word.isalpha()}
        if not rarest[0].isalnum():
            symbols.add(rarest)
        elif not any(rest <= needed for word in words for rest in triggers.get(word, ())):
            triggers.setdefault(rarest, []).append(needed)
    return triggers, symbols
