"""Find the lexicon's phrases in a sentence, with spaCy's PhraseMatcher."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import repeat

from spacy.matcher import PhraseMatcher
from spacy.tokens import Doc
from spacy.vocab import Vocab

from . import roles
from .lexicon import CUE_SECTIONS, GAP, Lexicon
from .tokens import TOKENIZER, normal_form, words_of

# Stands in for every word outside the lexicon, so the Vocab neither grows nor holds patient text.
_UNKNOWN = "_"
_WORDS = re.compile(r"[^\W\d_]+|\d+(?:[.,:]\d+)*")
_MARKS = re.compile(r"[☐□❏◻☒☑⊖]|[\[(][ _xX]{0,3}[-–−]?[ ]?[\])]|(?<![\w)])-[^\W\d]")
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

    def __init__(self, lexicon: Lexicon) -> None:
        sections: dict[tuple[str, ...], set[str]] = defaultdict(set)
        self.closers: dict[str, set[str]] = defaultdict(set)
        for section, phrases in (lexicon | roles.PUNCTUATION).items():
            for phrase in phrases:
                opening, _, closing = phrase.partition(GAP)
                words = (phrase,) if section in roles.PUNCTUATION else words_of(opening)
                sections[words].add(section)
                if closing:
                    self.closers[" ".join(words)].update(words_of(closing))
        self._vocab = Vocab()
        self._matcher = PhraseMatcher(self._vocab)
        self._phrases: dict[int, tuple[str, frozenset[str]]] = {}
        self._singles = {w[0]: roles.complete(n) for w, n in sections.items() if len(w) == 1}
        longer = {words: names for words, names in sections.items() if len(words) > 1}
        self._openings = {words[:2] for words in longer}
        self._longest = max(map(len, sections))
        for words, names in longer.items():
            # The prefix keeps a phrase from being taken for one of spaCy's built-in symbols.
            key = "phrase " + " ".join(words)
            self._matcher.add(key, [Doc(self._vocab, words=list(words))])
            self._phrases[self._vocab.strings[key]] = " ".join(words), roles.complete(names)
        self._known = {word: word for words in sections for word in words}
        self._triggers, self._symbols = _triggers(sections)
        self._numbers = [word for word in self._triggers if not word.isalpha()]

    def may_hold_cue(self, sentence: str) -> bool:
        """A quick test that never misses a cue."""
        lower = sentence.lower()
        if lower.isascii() and not any(map(lower.__contains__, self._numbers)):
            words = lower.encode().translate(_LETTERS, b"'`").decode().split()
            may_be_marked = "-" in lower or "(" in lower or "[" in lower
        else:
            words, may_be_marked = _WORDS.findall(_APOSTROPHE.sub("", lower)), True
        return (
            not self._triggers.isdisjoint(words)
            or (may_be_marked and _MARKS.search(lower) is not None)
            or any(map(lower.__contains__, self._symbols))
        )

    def units(self, text: str, start: int, end: int) -> list[Unit]:
        tokens, starts, ends = TOKENIZER.cut(text[start:end], start)
        words = list(map(normal_form, tokens))
        named = map(self._singles.get, words, repeat(roles.PLAIN))
        units = list(map(Unit, words, starts, ends, named))
        pairs = zip(words, words[1:], strict=False)
        if not (openings := [at for at, pair in enumerate(pairs) if pair in self._openings]):
            return units
        # Making a Doc is the dearest step, so it holds only the stretch where a phrase can lie.
        offset, known = openings[0], self._known.get
        stretch = words[offset : openings[-1] + self._longest]
        matches = self._matcher(Doc(self._vocab, words=[known(w, _UNKNOWN) for w in stretch]))
        merged: list[Unit] = []
        covered = 0
        for key, first, stop in sorted(matches, key=lambda match: (match[1], -match[2])):
            if offset + first >= covered:
                merged += units[covered : offset + first]
                covered = offset + stop
                phrase, names = self._phrases[key]
                merged.append(
                    Unit(phrase, units[offset + first].start, units[covered - 1].end, names)
                )
        return merged + units[covered:]


def _triggers(sections: dict[tuple[str, ...], set[str]]) -> tuple[set[str], set[str]]:
    """Words and symbols of which every cue holds at least one: its rarest, as far as is known."""
    cues = sorted((w for w, names in sections.items() if names & set(CUE_SECTIONS)), key=len)
    triggers: set[str] = set()
    symbols: set[str] = set()
    for words in cues:
        if triggers.isdisjoint(words):
            rarest = max(words, key=lambda w: (w.isalpha(), (w,) not in sections, len(w)))
            (triggers if rarest[0].isalnum() else symbols).add(rarest)
    return triggers, symbols
