"""Which words of a term list a word of a note can stand for, and as what kind of variant."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from .english import listed, rules
from .misspellings import Misspellings
from .tokens import is_unspaced

_IGNORED = re.compile(r"[\u00ad\u0300-\u036f\u05b0-\u05c2\u0640\u064b-\u065f\u200c\u200d]")
_PLAIN_LETTERS = str.maketrans(
    {"\u0131": "i", "ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe"}
    | {"\u0649": "\u064a", "\u06cc": "\u064a", "\u06a9": "\u0643", "\u0629": "\u0647"}
    | {final: final + 1 for final in (0x5DA, 0x5DD, 0x5DF, 0x5E3, 0x5E5)}
)
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe"})
_BRITISH = re.compile(
    r"[ao]e(?=[a-z]{2}|a)|our(?<=\w{6})|[iy]s(?<=\w{6})(?=e[ds]?$|ing|ation)|[tb]re(?=s?$)|sulph|leuc"
)
_AMERICAN = {"ae": "e", "oe": "e", "our": "or", "is": "iz", "ys": "yz", "tre": "ter", "bre": "ber"}
_AMERICAN |= {"sulph": "sulf", "leuc": "leuk"}
# "scared" is no form of "scar", which doubles its last letter.
_DOUBLES = re.compile(r"[^aeiou]*[aeiou][^aeiouwxy]")
_LONGEST_ENDING = 8
# Shorter words that differ by an accent are often different words, as año and ano are.
_SHORTEST_ACCENTED = 4

# Latin, Cyrillic and Greek vowels, without their accents. Inflection changes those that end a word.
_VOWELS = (
    "aeiouy\u0430\u0435\u0438\u043e\u0443\u044b\u044c\u044d\u044e\u044f"
    "\u03b1\u03b5\u03b7\u03b9\u03bf\u03c5\u03c9"
)
_CHANGING = "skpt\u03c3"
_FLEETING = re.compile(r"[\u0435\u043e](?=[\u0431-\u0449]\u044c?$)")
# Greek endings that make another condition of a root, in Latin and Cyrillic letters.
_OTHER_CONDITION = re.compile(
    r"it[ie]s?|os[ie]s?|om[ae]?|oid\w*|o?log\w*|(?:\u0438\u0442|\u043e\u0437)\w{0,2}"
)
# Arabic and Hebrew join their article, "and" and prepositions to the front of a word.
_CLITICS = re.compile(
    r"[\u0648\u0641]?[\u0628\u0643\u0644]?(?:\u0627?\u0644)?|[\u05d5\u05d1\u05db\u05dc\u05de\u05e9\u05d4]+"
)
_ARTICLE = "\u0627\u0644"
_is_abjad = re.compile(r"[\u05d0-\u06ff]").match
_SHORTEST_HEAD, _SHORTEST_FIRST_PART = 6, 4
# The length of a prefix that the negation rules read. The mention is the rest of the word.
NEGATING = {"afebrile": 1, "asymptomatic": 1, "atraumatic": 1, "acyanotic": 1, "anicteric": 2}


class Reading(NamedTuple):
    """The kind of variant in English text and in any other, or None where it is none.

    A `weak` reading counts only beside the other words of a longer term.
    """

    english: str | None
    foreign: str | None
    weak: bool = False


EXACT = Reading("exact", "exact")
# In the order of `_LISTS`, which name the rules for each.
_FORMS = (
    Reading("plural", "plural"),
    Reading("word_form", "word_form"),
    Reading("word_form", "word_form", weak=True),
    Reading("numeral", "numeral", weak=True),
    Reading("sign", "sign", weak=True),
)
_LISTS = ("plurals", "forms", "related", "numerals", "signs")


class Vocabulary:
    """The distinct words of a term list. All the work of a variant is done from the note's side."""

    def __init__(self, words: Iterable[str]) -> None:
        self._spelt: dict[str, tuple[str, ...]] = {}
        self._roots: dict[str, tuple[str, ...]] = {}
        for word in words:
            for key in keys_of(word):
                self._spelt[key] = (*self._spelt.get(key, ()), word)
        for key in self._spelt:
            for root in _shortened(key):
                self._roots[root] = (*self._roots.get(root, ()), key)
        self.openings = {key[:3] for key in self._spelt}
        self.openings |= {key + "s" for key in self._spelt if len(key) == 2}
        # What a slip in a word's first letters leaves as it was.
        self._outlines = {key[0] + key.removesuffix("s")[-2:] for key in self._spelt}
        self._closings = {key[-4:-1] for key in self._spelt if len(key) >= _SHORTEST_HEAD}
        self._misspellings = Misspellings(self._spelt)

    def readings(self, word: str) -> dict[str, Reading]:
        """By the list's word. `word` is folded and composed."""
        found: dict[str, Reading] = {}
        for key in filter(self._may_be_listed, keys_of(word)):
            for own in self._spelt.get(key, ()):
                found[own] = _respelling(word, own)
            if is_unspaced(word):
                break
            for other, reading in self._variants(key):
                for own in self._spelt.get(other, ()):
                    found[own] = _either(found[own], reading) if own in found else reading
        return found

    def _may_be_listed(self, key: str) -> bool:
        """A quick test that turns away nearly every word of a note, where the list is short."""
        if key[:3] in self.openings or key in _irregular() or not key.isascii():
            return True
        if key[0] + key.removesuffix("s")[-2:] in self._outlines:
            return True
        endings = (key[-4:-1], key[-5:-2], key[-6:-3]) if len(key) > _SHORTEST_HEAD + 2 else ()
        return not self._closings.isdisjoint(endings)

    def _variants(self, key: str) -> Iterator[tuple[str, Reading]]:
        """The nearest kinds come first."""
        forms = _irregular().get(key, [])
        if is_opening := key[:3] in self.openings:
            forms = sorted([*forms, *self._regular_forms(key)])
        yield from ((other, _FORMS[rank]) for rank, other in forms)
        if is_opening:
            yield from self._inflections(key)
        if (side := _narrowing().match(key)) and key not in listed("forms", "own_sense"):
            for other in (head := key[side.end() :], head.removesuffix("s")):
                yield other, Reading("compound", "compound")
        if _is_abjad(key):
            yield from self._without_clitics(key)
        elif len(key) >= _SHORTEST_HEAD + _SHORTEST_FIRST_PART:
            yield from self._compound_heads(key)
        for other, is_plain, is_weak in self._misspellings.of(key):
            yield other, Reading("misspelt", "misspelt" if is_plain else None, is_weak)

    def _regular_forms(self, key: str) -> Iterator[tuple[int, str]]:
        """The list's words of the same English family, each with its place in `_FORMS`."""
        own_sense, not_plurals = listed("forms", "own_sense"), listed("forms", "not_plurals")
        for size in range(max(2, len(key) - _LONGEST_ENDING), len(key) + 1):
            root, ending = key[:size], key[size:]
            for other_ending, shortest, rank in _endings().get(ending, ()):
                if size < shortest or (other := root + other_ending) not in self._spelt:
                    continue
                pair = {ending, other_ending}
                if pair & {"ed", "ing"} and pair & {"", "s"} and _DOUBLES.fullmatch(root):
                    continue
                if key not in not_plurals:
                    is_apart = rank == 1 and (key in own_sense or other in own_sense)
                    yield rank + is_apart, other

    def _inflections(self, key: str) -> Iterator[tuple[str, Reading]]:
        """A list's word with another ending. The longer the word, the longer that may be."""
        reading = Reading(None if key.isascii() else "ending", "ending")
        is_abjad = bool(_is_abjad(key))
        if key in listed("forms", "not_plurals"):
            return
        for size in range(max(3, len(key) - 5), len(key) + 1):
            root, ending = key[:size], key[size:]
            if _OTHER_CONDITION.fullmatch(ending):
                continue
            for other in (root, *self._roots.get(root, ())):
                lost = other[size:]
                if other not in self._spelt or len(other) < 4 - is_abjad:
                    continue
                # A vowel gives way to a vowel: pneumonitis is no form of Pneumonie.
                if lost and lost[0] in _VOWELS and (ending or lost)[0] not in _VOWELS:
                    continue
                # So little is left of a short word that "massive" would be a form of "masse".
                if lost and size < 5 and len(ending) > 2 and key.isascii():
                    continue
                if len(key) - len(other) <= (2 if len(other) < 5 else 4) and (ending or size > 4):
                    yield other, reading

    def _without_clitics(self, key: str) -> Iterator[tuple[str, Reading]]:
        for size in range(1, min(5, len(key) - 2)):
            if _CLITICS.fullmatch(key, 0, size):
                yield key[size:], Reading("ending", "ending")
                yield from self._inflections(key[size:])

    def _compound_heads(self, key: str) -> Iterator[tuple[str, Reading]]:
        """The last part of a compound says what it is: an Aspirationspneumonie is a Pneumonie."""
        for end in range(len(key) - 2, len(key) + 1):
            if key[end - 4 : end - 1] in self._closings:
                for start in range(_SHORTEST_FIRST_PART, end - _SHORTEST_HEAD + 1):
                    if not key[:start].endswith(_prefixes()):
                        yield key[start:end], Reading(None, "compound")


def relatives(key: str) -> list[str]:
    """The listed forms of a word, which no rule for endings gives."""
    return [other for _, other in _irregular().get(key, ())]


def keys_of(word: str) -> list[str]:
    """A word without its accents, in American spelling. An umlaut may also be spelt out."""
    if word.isascii() and word:
        return [_BRITISH.sub(_american, word)]
    if is_unspaced(word):
        return [word]
    spellings = dict.fromkeys((word, word.translate(_UMLAUTS)))
    keys = [_BRITISH.sub(_american, _unaccented(spelling)) for spelling in spellings]
    return [key.removeprefix(_ARTICLE) if len(key) > 4 else key for key in keys if key]


def _american(found: re.Match[str]) -> str:
    return _AMERICAN[found[0]]


def _unaccented(word: str) -> str:
    return _IGNORED.sub("", unicodedata.normalize("NFD", word)).translate(_PLAIN_LETTERS)


def _respelling(word: str, own: str) -> Reading:
    if word == own:
        return EXACT
    if word.isascii() and own.isascii():
        return Reading("british", "british")
    return Reading("accents", "accents", len(own) < _SHORTEST_ACCENTED and not _is_abjad(own))


def _either(first: Reading, second: Reading) -> Reading:
    """The nearer reading stands, but a weak one may still be another language's inflection."""
    english = first if first.english else second
    is_inflected = first.weak and second.foreign == "ending"
    foreign = "ending" if is_inflected else first.foreign or second.foreign
    return Reading(english.english, foreign, english.weak)


def _shortened(key: str) -> Iterator[str]:
    """What is left of a word when its ending changes."""
    if len(key) < 4:
        return
    if key[-1] in _VOWELS:
        yield key[:-1]
        if key[-2] in _VOWELS and not key.isascii():
            yield key[:-2]
    elif key[-1] in _CHANGING and len(key) > 5:
        yield key[:-1]
    if not key.isascii() and len(key) > 4 and _FLEETING.search(key):
        yield _FLEETING.sub("", key).rstrip(_VOWELS)


@cache
def _narrowing() -> re.Pattern[str]:
    return re.compile(f"(?:{'|'.join(sorted(listed('forms', 'narrowing')))})(?=[a-z]{{6}})")


@cache
def _prefixes() -> tuple[str, ...]:
    return tuple(listed("grammar", "prefixes"))


@cache
def _endings() -> dict[str, list[tuple[str, int, int]]]:
    """For each ending: another one, the shortest root, and its place in `_FORMS`."""
    table: dict[str, list[tuple[str, int, int]]] = {}
    for rank, name in enumerate(_LISTS):
        for shortest, families in rules("forms").get(name, {}).items():
            for family in families:
                endings = [ending.strip("-") for ending in family.split()]
                for ending in endings:
                    others = ((other, shortest, rank) for other in endings if other != ending)
                    table.setdefault(ending, []).extend(others)
    return table


@cache
def _irregular() -> dict[str, list[tuple[int, str]]]:
    table: dict[str, list[tuple[int, str]]] = {}
    for rank, name in enumerate(_LISTS):
        for family in map(str.split, rules("forms")[f"listed_{name}"]):
            for word in family:
                table.setdefault(word, []).extend((rank, one) for one in family if one != word)
    return table
