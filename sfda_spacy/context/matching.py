"""Cut a sentence into units: the phrases of the lexicon, and single tokens.

Bullets, line ends, check boxes, signs and dashes are one token each, however they are typed.
Each unit has roles, which are the sections of the rule files that list it.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import NamedTuple

from sfda_spacy.core.records import Offsets
from sfda_spacy.core.text import BULLET_SIGN, PADDING, plain, sentence_around
from sfda_spacy.rules.tokens import LETTERS, Tokenizer

LINE, BULLET, DASH, TICKED, UNTICKED, MINUS, PLUS = "\n", "•", "–", "☒", "☐", "(-)", "(+)"

_MARKS = {
    BULLET: rf"\n[^\S\n]*{BULLET_SIGN}",
    LINE: r"\n",
    TICKED: r"[\[(] ?[xX✓✔√*] ?[\])]|[☒☑✓✔✅⊠]|_{1,4}[xX]_{1,4}",
    UNTICKED: r"\[[ _]{0,3}\]|\([ _]{0,3}\)|[☐□❏◻]",
    MINUS: r"[\[(] ?[-–−] ?[\])]|⊖",
    PLUS: r"[\[(] ?\+{1,3} ?[\])]|⊕",
    DASH: r"(?<!\S)[-–−](?!\S)|-{2,}>?|[—→]|\.{3,}|…",
}
# Hyphens, full stops and quotes are no tokens.
TOKENIZER = Tokenizer(
    r"[a-zA-Z]++(?=[ ,.:-])|[,:]",  # The commonest tokens are tried first.
    rf"{LETTERS}(?:['`´]{LETTERS})?",
    r"\d+(?:[.,:]\d+)*",
    *_MARKS.values(),
    marks=r"""[^\s.\-–−_"'*\x00-\x1f\u200b\ufeff]""",
)
_MARK = re.compile("|".join(f"({pattern})" for pattern in _MARKS.values()))
_NAMES = ("", *_MARKS)
_APOSTROPHES = str.maketrans("", "", "'`´")


def normal_form(token: str) -> str:
    """A lower-case word without apostrophes, a number, or the one spelling of a mark."""
    word = token.lower()
    if word.isalnum() or word in ",:;/":
        return word
    # A bullet such as "a)" is known by the space after it.
    mark = _MARK.match(f"{token} ")
    return _NAMES[mark.lastindex or 0] if mark else word.translate(_APOSTROPHES)


def words_of(phrase: str) -> tuple[str, ...]:
    if phrase.isascii() and phrase.replace(" ", "").isalpha():
        return tuple(phrase.lower().split())
    return tuple(map(normal_form, TOKENIZER.words(phrase)))


PUNCTUATION = {
    "comma": [","],
    "and": ["and", "&"],
    "or": ["or", "/"],
    "colon": [":", DASH, "=", "?"],
    "stop": [";", "|"],
    "open": ["(", "["],
    "close": [")", "]"],
    "line": [LINE, BULLET],
    "mark": [TICKED, UNTICKED, MINUS, PLUS],
}

PLAIN: frozenset[str] = frozenset()
EDGE = frozenset({"stop", "boundary", "function"})
BREAK = EDGE | {"line"}
ANSWER = EDGE | {"answer"}

_CUES = {"before", "after", "either_side", "around", "results", "resolved", "not", "none"}
_GROUPS = {
    "cue": _CUES | {"uncertain"},
    "resumes": {"examples"},
    "joiner": {"comma", "and", "or"},
    "finite": {"be", "have", "auxiliaries", "clause_verbs"},
    "preposition": {"prepositions", "circumstances"},
    # No scope passes a boundary, in either direction.
    "boundary": {"cue", "stop", "line", "mark", "colon", "scope_ends", "conditions", "subjects"},
    # Words that cannot begin the name of a finding.
    "function": {"boundary", "joiner", "finite", "preposition", "adverbs", "open", "close"},
}


@cache
def with_groups(sections: frozenset[str]) -> frozenset[str]:
    """A phrase's sections, with the groups that they belong to."""
    names = set(sections)
    for group, members in _GROUPS.items():
        if names & members:
            names.add(group)
    return frozenset(names)


GAP = " ... "

# A sentence with no phrase from these sections is skipped unread.
CUE_SECTIONS = (
    *("before", "after", "either_side", "around", "results", "resolved", "not", "none", "pseudo"),
    *("prefixes", "suffixes", "affixed_words", "negated_words", "uncertain", "answers_no"),
)
SECTIONS = (
    *CUE_SECTIONS,
    *("deficits", "answers_yes", "answer_tails", "scope_ends", "conditions", "carriers", "shields"),
    *("outcomes", "earlier", "resumes", "examples", "affirming", "describing", "states"),
    *("complete", "tests", "finding_verbs", "seen_verbs", "other_verbs", "clause_verbs", "be"),
    *("have", "auxiliaries", "links", "adverbs", "prepositions", "circumstances", "subjects"),
    *("pronouns", "articles", "possessives", "modifiers", "giving_verbs", "enumerating"),
    *("openers", "specimens", "procedures"),
)

Lexicon = dict[str, list[str]]


_NUMBERS = re.compile(r"\d+(?:[.,:]\d+)*")
_WORDS = re.compile(rf"[^\W\d_]+|{_NUMBERS.pattern}")
_FORM_MARKS = re.compile(r"[☐□❏◻☒☑⊖]|[\[(][ _xX]{0,3}[-–−]?[ ]?[\])]|(?<![\w)])-[^\W\d]")
# The same for ASCII, where a plain first character lets `re` skip ahead.
_ASCII_FORM_MARKS = re.compile(r"\([ _x]{0,3}-? ?[\])]|\[[ _x]{0,3}-? ?[\])]|-(?<![\w)]-)[a-z_]")
# The "w/" of "w/r/r" (wheezes, rales, rhonchi) does not mean "with", but that of "w/h/o" does.
_INITIALS = re.compile(r"(?i)(?<=\b[a-z]/)w/|w/(?![hcsr]/[op])[a-z]{1,2}/")
_APOSTROPHE = re.compile("['`´]")
_LETTERS = bytes(code if chr(code).isalpha() else ord(" ") for code in range(256))


@dataclass(slots=True)
class Unit:
    """A phrase of the lexicon or a single other token. `roles` names the sections that list it."""

    text: str
    start: int
    end: int
    roles: frozenset[str]


class Note:
    """A text as the rules read it, with every offset unchanged. Only what is asked for is read.

    The last sentence and its tokens are kept, so that negation and assertion share them.
    """

    __slots__ = ("_cut", "_given", "_sentence", "_tokens", "text")

    def __init__(self, text: str, sentences: Sequence[Offsets] | None = None) -> None:
        self.text, self._given = plain(text, PADDING), sentences
        self._sentence = self._cut = (-1, -1)

    def sentence(self, position: int) -> Offsets:
        if not self._sentence[0] <= position < self._sentence[1]:
            self._sentence = sentence_around(self.text, position, self._given)
        return self._sentence

    def sentence_before(self, start: int) -> Offsets:
        """The sentence that holds the character before `start`."""
        is_same = self._sentence[0] < start <= self._sentence[1]
        return self._sentence if is_same else sentence_around(self.text, start - 1, self._given)

    def tokens(self, start: int, end: int) -> tuple[list[str], list[int], list[int]]:
        """The normal form, the start and the end of each token."""
        if self._cut != (start, end):
            cut, starts, ends = TOKENIZER.cut(self.text[start:end], start)
            words = [
                word if word.isalpha() or word == "," else normal_form(word)
                for word in map(str.lower, cut)
            ]
            self._cut, self._tokens = (start, end), (words, starts, ends)
        return self._tokens


class PhraseIndex(NamedTuple):
    """A lexicon, ready for search. It holds plain values alone, so that it can be kept on disk."""

    # The roles of each phrase, by its words joined with spaces.
    roles: dict[str, frozenset[str]]
    # For the first and the second word of longer phrases, the lengths to try.
    lengths: dict[str, dict[str, list[int]]]
    closers: dict[str, set[str]]
    # Each cue's words, under its rarest as far as is known, and the cues that are symbols.
    triggers: dict[str, list[set[str]]]
    symbols: list[str]


def phrase_index(lexicon: Lexicon, cues: Sequence[str] = CUE_SECTIONS) -> PhraseIndex:
    sections: dict[tuple[str, ...], set[str]] = defaultdict(set)
    closers: dict[str, set[str]] = {}
    for section, phrases in (lexicon | PUNCTUATION).items():
        for phrase in phrases:
            opening, _, closing = phrase.partition(GAP)
            words = (phrase,) if section in PUNCTUATION else words_of(opening)
            sections[words].add(section)
            if closing:
                closers.setdefault(" ".join(words), set()).update(words_of(closing))
    roles = {" ".join(words): with_groups(frozenset(names)) for words, names in sections.items()}
    lengths: dict[str, dict[str, list[int]]] = {}
    for words in sorted(sections, key=len, reverse=True):
        if len(words) > 1:
            known = lengths.setdefault(words[0], {}).setdefault(words[1], [])
            if len(words) not in known:
                known.append(len(words))
    return PhraseIndex(roles, lengths, closers, *_triggers(sections, set(cues)))


class PhraseFinder:
    """Cuts sentences into units, taking the leftmost and then the longest phrase."""

    def __init__(self, index: PhraseIndex) -> None:
        self._roles, self._lengths, self.closers = index.roles, index.lengths, index.closers
        self._triggers, self._symbols = index.triggers, index.symbols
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
            marked = ("-" in lower or "(" in lower or "[" in lower) and _ASCII_FORM_MARKS.search(
                lower
            )
        else:
            words, marked = _WORDS.findall(_APOSTROPHE.sub("", lower)), _FORM_MARKS.search(lower)
        for word in self._rarest.intersection(words):
            for needed in self._triggers[word]:
                if len(needed) == 1 and word in needed or needed.issubset(words):
                    return True
        for symbol in self._symbols:
            if symbol in lower:
                return True
        return bool(marked)

    def units(self, note: Note, start: int, end: int) -> list[Unit]:
        words, starts, ends = note.tokens(start, end)
        roles, lengths, size = self._roles, self._lengths, len(words)
        units: list[Unit] = []
        first = 0
        while first < size:
            phrase, stop = words[first], first + 1
            if phrase in lengths and stop < size and words[stop] in lengths[phrase]:
                for length in lengths[phrase][words[stop]]:
                    longer = " ".join(words[first : first + length])
                    if longer in roles and not (
                        longer == "w /" and _INITIALS.match(note.text, starts[first])
                    ):
                        phrase, stop = longer, min(size, first + length)
                        break
            units.append(Unit(phrase, starts[first], ends[stop - 1], roles.get(phrase, PLAIN)))
            first = stop
        return units


def _triggers(
    sections: dict[tuple[str, ...], set[str]], wanted: set[str]
) -> tuple[dict[str, list[set[str]]], list[str]]:
    cues = sorted((w for w, names in sections.items() if names & wanted), key=len)
    triggers: dict[str, list[set[str]]] = {}
    symbols: set[str] = set()
    rarity = {w: (w.isalpha(), (w,) not in sections, len(w)) for w in set().union(*cues)}
    for words in cues:
        rarest = max(words, key=rarity.__getitem__)
        needed = set(filter(str.isalpha, words))
        if not rarest[0].isalnum():
            symbols.add(rarest)
        elif not any(map(needed.issuperset, chain(*filter(None, map(triggers.get, words))))):
            triggers.setdefault(rarest, []).append(needed)
    return triggers, sorted(symbols)
