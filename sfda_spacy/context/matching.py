"""Cut a sentence into units: the phrases of the lexicon, and single tokens.

Bullets, line ends, check boxes, signs and dashes are one token each, however they are typed.
Each unit has roles, which are the sections of the rule files that list it.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, compress, count, pairwise, product, repeat
from math import prod
from typing import Any

from sfda_spacy.core.records import Offsets
from sfda_spacy.core.text import BULLET_SIGN, PADDING, plain, sentence_around
from sfda_spacy.rules.loading import RuleSet
from sfda_spacy.rules.schema import WordLists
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
MOST_SPELLINGS = 1000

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


def merge(rule_sets: Iterable[RuleSet]) -> Lexicon:
    return {section: phrases for section, phrases in _FORMAT.merge(rule_sets).items() if phrases}


def spellings(section: str, entry: Any) -> list[str]:
    if not isinstance(entry, str):
        raise ValueError("not a phrase. Put it in quotes.")
    choices = [word.split("|") for word in plain(entry).lower().split()]
    if prod(map(len, choices)) > MOST_SPELLINGS:
        raise ValueError(
            f"stands for more than {MOST_SPELLINGS} phrases. Split it into several entries."
        )
    phrases = [" ".join(filter(None, words)) for words in product(*choices)]
    for opening, gap, closing in (phrase.partition(GAP) for phrase in phrases):
        if not words_of(opening):
            raise ValueError("the phrase has no words. Fill it in or delete it.")
        if section == "around" and len(words_of(closing)) != 1:
            raise ValueError('write words, three dots and one closing word, as in "ruled ... out".')
        if gap and section not in ("around", "remove"):
            raise ValueError('only phrases under "around" may have a gap. Move it there.')
    return phrases


_ADVICE = 'To stop a longer phrase from negating, list it under "pseudo".'
_FORMAT = WordLists(SECTIONS, spellings, _ADVICE, key=words_of)


_NUMBERS = re.compile(r"\d+(?:[.,:]\d+)*")
_WORDS = re.compile(rf"[^\W\d_]+|{_NUMBERS.pattern}")
_PLAIN = repeat(PLAIN)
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


class PhraseFinder:
    """Cuts sentences into units, taking the leftmost and then the longest phrase."""

    def __init__(self, lexicon: Lexicon, cues: Sequence[str] = CUE_SECTIONS) -> None:
        sections: dict[tuple[str, ...], set[str]] = defaultdict(set)
        self.closers: dict[str, set[str]] = defaultdict(set)
        for section, phrases in (lexicon | PUNCTUATION).items():
            for phrase in phrases:
                opening, _, closing = phrase.partition(GAP)
                words = (phrase,) if section in PUNCTUATION else words_of(opening)
                sections[words].add(section)
                if closing:
                    self.closers[" ".join(words)].update(words_of(closing))
        self._phrases = {
            w: (" ".join(w), with_groups(frozenset(names))) for w, names in sections.items()
        }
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
        text, (words, starts, ends) = note.text, note.tokens(start, end)
        units = list(map(Unit, words, starts, ends, map(self._singles.get, words, _PLAIN)))
        merged: list[Unit] = []
        covered = 0
        for first in compress(count(), map(self._lengths.__contains__, pairwise(words))):
            for length in self._lengths[words[first], words[first + 1]] if first >= covered else ():
                phrase = tuple(words[first : first + length])
                found = self._phrases.get(phrase)
                if found and not (phrase == ("w", "/") and _INITIALS.match(text, starts[first])):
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
    rarity = {w: (w.isalpha(), (w,) not in sections, len(w)) for w in set().union(*cues)}
    for words in cues:
        rarest = max(words, key=rarity.__getitem__)
        needed = set(filter(str.isalpha, words))
        if not rarest[0].isalnum():
            symbols.add(rarest)
        elif not any(map(needed.issuperset, chain(*filter(None, map(triggers.get, words))))):
            triggers.setdefault(rarest, []).append(needed)
    return triggers, symbols
