"""Slips of one letter. A real word is never a slip, and nor is what could be a slip for one."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from os.path import commonprefix
from string import ascii_lowercase

from sfda_spacy.core.foreign import dictionary

from .english import listed

# A word of five letters may be misspelt inside a longer term.
SHORTEST, SHORTEST_ALONE = 5, 6
# From this length on, any letter may be missing or extra.
_LONG = 7
_LONGEST = 40
# "macro" and "micro" differ this early. So do "ileo" and "ilio".
_FIXED_LETTERS = 3
_PREFIXES = frozenset({"hemi", "hemo", "ante", "anti"})
_UNSTRESSED = (frozenset("ei"), frozenset("iy"))
# People who cannot spell "hemorrhoids" or "diarrhea" get several of these wrong at once.
_UNHEARD = re.compile(r"(.)(?=\1)|(?<=r)h|(?<=[aeiou])h(?=r)")
_VOWELS = frozenset("aeiouy")
_ALIKE = tuple(map(frozenset, ("ck", "cs", "sz", "mn", "gq", "gj", "fv")))
# An ostomy is no otomy, and an enzyme is not its sugar.
_MEANINGFUL_ENDING = re.compile(r"(?:s?tom(?:y|ies)|[ao]se)$")


class Misspellings:
    """One slip leaves either half of a word as it was, so two sorted lists find the candidates."""

    def __init__(self, words: Collection[str]) -> None:
        self._words = words
        self._forwards = sorted(word for word in words if len(word) >= SHORTEST and word.isalpha())
        self._backwards = sorted(word[::-1] for word in self._forwards)
        hard = (word for word in self._forwards if len(word) >= _LONG and _UNHEARD.search(word))
        self._heard = {_UNHEARD.sub("", word): word for word in hard}
        self._initials = {word[0] for word in self._forwards}

    def of(self, word: str) -> Iterator[tuple[str, bool, bool]]:
        """The list's words that this may be a slip for.

        With each comes whether the slip is plain enough for a language without a dictionary, and
        whether the word is too short to stand alone.
        """
        if not SHORTEST <= len(word) <= _LONGEST or word[0] not in self._initials:
            return
        if word in self._words:
            return
        for written in dict.fromkeys((word, word.removesuffix("s"))):
            alike = self._heard.get(_UNHEARD.sub("", written), written) if self._heard else written
            if alike != written and not _is_real(word):
                yield alike, False, False
            for meant in self._candidates(written):
                is_plain = _is_plain_slip(written, meant)
                if is_plain is not None and not _is_real(word) and not _has_rival(written, meant):
                    yield meant, is_plain, len(meant) < SHORTEST_ALONE

    def _candidates(self, word: str) -> list[str]:
        half, size = len(word) // 2, len(word)
        found = _starting(self._forwards, word[:half])
        found += [one[::-1] for one in _starting(self._backwards, word[:half:-1])]
        return [one for one in found if one[0] == word[0] and -2 < len(one) - size < 2]


def traces_of_slips(word: str) -> Iterator[str]:
    """Letters, one run of which is in every slip for the word. A space is the edge of a word.

    A slip after the third letter has none here, as it leaves the start of the word as it was.
    """
    if len(word) < SHORTEST:
        return
    first, second, third, fourth = list(word[:4])
    yield word[3:] if len(word) > _LONG else word[2:]
    yield f" {first}{second}{word[3:]}"
    yield f" {first}{third}{second}{word[3:]}"
    yield f" {first}{second}{fourth}{third}"
    if len(word) >= _LONG and _UNHEARD.search(word):
        heard = _UNHEARD.sub("", word)
        yield from (f" {heard[:3]}", f" {heard[0] * 2}", f" {heard[0]}h")
        yield from (f" {heard[:2]}{heard[1:2]}", f" {heard[:2]}h")


def _starting(words: list[str], start: str) -> list[str]:
    first = bisect_left(words, start)
    return words[first : bisect_left(words, start + "\uffff", first)]


def _is_plain_slip(written: str, meant: str) -> bool | None:
    """True for swapped or doubled letters, False for another likely slip, and None for no slip.

    Most consonants in the place of another are none, as that is how dysphagia and dysphasia differ.
    """
    at = len(commonprefix([written, meant]))
    if written == meant or _endings_differ(written, meant):
        return None
    if len(written) == len(meant):
        pair = written[at : at + 2]
        if pair == meant[at : at + 2][::-1] and written[at + 2 :] == meant[at + 2 :]:
            return True
        letters = {written[at], meant[at]}
        is_alike = letters <= _VOWELS or letters in _ALIKE
        is_alike |= letters <= set("cst") and written.startswith("ion", at + 1)
        # The last letter tells a colonoscope from a colonoscopy.
        is_unstressed = letters in _UNSTRESSED and len(meant) > _LONG and meant[:2] != "il"
        is_inside = (1 if is_unstressed else _FIXED_LETTERS) <= at < len(meant) - 1
        is_other_prefix = at == _FIXED_LETTERS and {written[:4], meant[:4]} <= _PREFIXES
        is_slip = is_alike and is_inside and not is_other_prefix
        return False if is_slip and written[at + 1 :] == meant[at + 1 :] else None
    shorter, longer = sorted((written, meant), key=len)
    if shorter[at:] != longer[at + 1 :]:
        return None
    if longer[at] == longer[at - 1]:
        return True
    if at == len(meant):
        return None
    if len(meant) >= _LONG or longer[at] in _VOWELS or longer[at] == "h":
        return len(meant) > _LONG + 1 and _FIXED_LETTERS <= at < len(shorter) - 1
    return None


def _endings_differ(written: str, meant: str) -> bool:
    one, other = _MEANINGFUL_ENDING.search(written), _MEANINGFUL_ENDING.search(meant)
    return bool(one and other and one[0] != other[0])


def _is_real(word: str) -> bool:
    return word in dictionary() or word.removesuffix("s") in listed("forms", "real_words")


def _has_rival(written: str, meant: str) -> bool:
    """Whether it is as likely a slip for a word of another family: "hypetension"."""
    family, known = meant[: max(4, len(meant) - 3)], dictionary()
    is_plain = _is_plain_slip(written, meant)
    for at in range(1, len(written)):
        start, rest = written[:at], written[at:]
        others = [start + rest[1:], start + rest[1:2] + rest[0] + rest[2:]]
        others += [start + letter + end for letter in ascii_lowercase for end in (rest, rest[1:])]
        for other in filter(known.__contains__, others):
            rival = None if other.startswith(family) else _is_plain_slip(written, other)
            if rival is not None and (rival or not is_plain or len(written) != len(meant)):
                return True
    return False
