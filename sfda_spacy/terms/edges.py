"""The characters of a match and those that touch it: where it begins and ends, and if it stands."""

from __future__ import annotations

import re

from sfda_spacy.core.foreign import dictionary
from sfda_spacy.core.records import Offsets
from sfda_spacy.rules.numbers import GLUED_NAME

from .english import listed
from .phrases import words_in
from .senses import may_be_lower_case
from .tokens import composed, is_hangul, is_katakana, is_unspaced

# "DM", "MI" and "AIDS" are other words in lower case.
LONGEST_ABBREVIATION = 4

_GRADE = re.compile(r"(?<=[a-z])[1-5][a-c]?(?![^\W_]|\.\d)|(?<=\d)[a-c](?![^\W_])")
_TYPE = re.compile(r"\bt[12]\Z")
_BEFORE_VALUE = re.compile(GLUED_NAME)
_AFTER_SIGN = re.compile(r"(?<=[+\u2212])ve\b")
_EPONYM = re.compile(r"\w+['\u2019]s")
_AFTER_EPONYM = re.compile(
    r"(?<=s) *(?:[^\w ]|\Z|(?:and|or|with|since|for|on|in|is|was|who|dementia|flare|diagnos\w+)\b)"
)


def end_of_word(wording: str, folded: str, end: int) -> int:
    """Without an 's that the term lacks, and with the rest of "+ve"."""
    if folded.endswith("'s", 0, end) and not wording.lower().endswith(("'s", "\u2019s")):
        return end - 2
    rest = _AFTER_SIGN.match(folded, end)
    return rest.end() if rest else end


def kind_of(wording: str, folded: str, start: int, end: int) -> str | None:
    """The kind of variant that the characters next to a match make it, or None for no match."""
    before, after = folded[start - 1 : start], folded[end : end + 1]
    first, last = folded[start], folded[end - 1]
    if is_unspaced(first) or is_unspaced(last):
        return "exact" if _is_whole(wording, folded[start:end], before, after) else None
    # "A1" is not in "a 1 cm mass".
    if len(wording) <= 3 and wording.isalnum() and " " in folded[start:end]:
        return None
    is_word = len(wording) > LONGEST_ABBREVIATION
    kind = "exact"
    if before.isdigit() and first.isalpha():
        kind = "glued"
        if not (is_word or _has_type(folded, start)):
            return None
    elif first.isdigit() and before.isascii() and before.isalpha():
        return None
    if last.isalpha() and after.isdigit():
        name = _BEFORE_VALUE.match(folded, start)
        is_long_word = is_word and folded[max(start, end - 4) : end].isalpha()
        is_graded = len(wording) > 1 and wording[-2:].isalpha() and _GRADE.match(folded, end)
        return "glued" if is_long_word or is_graded or (name and name.end() == end) else None
    if last.isdigit() and after.isascii() and after.isalpha():
        return "glued" if is_word and _GRADE.match(folded, end) else None
    return kind


def letter_case(wording: str, text: str, folded: str, start: int, end: int) -> str | None:
    """The kind of variant for a term that is an abbreviation, or None for no match."""
    written, letters = text[start:end], composed(wording.lower())
    if composed(folded[start:end]) not in (letters, letters + "s"):
        return None
    if written[: len(wording)].isupper() and written[len(wording) :] in ("", "s", "'s"):
        return "exact"
    is_plain = written.islower() or (written.istitle() and len(wording) > 2)
    return "lower_case" if is_plain and may_be_lower_case(folded, start, end) else None


def are_initials(letters: str, written: str) -> bool:
    """Letters that nobody listed must be capitals, and no word."""
    word = letters.lower()
    is_word = word in dictionary() and word not in listed("forms", "lower_case_abbreviations")
    return written == letters and not is_word


def is_possessive(wording: str, folded: str, end: int) -> bool:
    """Whether what is left of an eponym is no disease here: "Mr Wilson's pain", "sat down"."""
    return bool(_EPONYM.fullmatch(wording)) and not _AFTER_EPONYM.match(folded, end)


def before_long_ending(wording: str, folded: str, word: Offsets) -> int:
    """A long ending is left out of the mention, for it may be a cue, as in "fieberfrei"."""
    own, (start, end) = words_in(wording)[-1], word
    is_long = folded.startswith(own, start) and end - start > len(own) + 2
    return start + len(own) if is_long else end


def completed(folded: str, start: int, end: int) -> Offsets:
    """The whole of "DM2" and "T2DM", and the bracket that closes one inside the match."""
    written, grade = folded[start:end], _GRADE.match(folded, end)
    if folded.startswith(")", end) and written.count("(") > written.count(")"):
        end += 1
    has_type = "a" <= written[0] <= "z" and _has_type(folded, start)
    return start - 2 * has_type, grade.end() if grade else end


def _has_type(folded: str, start: int) -> bool:
    return bool(_TYPE.search(folded[max(0, start - 3) : start]))


def _is_whole(wording: str, written: str, before: str, after: str) -> bool:
    """Short terms in syllables turn up by chance inside other words, and across two."""
    if is_hangul(written[0]):
        if len(written) == 1:
            return not (is_hangul(before) or is_hangul(after))
        return not (is_hangul(before) and " " in written and " " not in wording)
    if len(written) <= 3 and all(map(is_katakana, written)):
        return not (is_katakana(before) or is_katakana(after))
    return True
