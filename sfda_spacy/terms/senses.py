"""Whether the words around a match show that it means something else."""

from __future__ import annotations

import re
from functools import cache, lru_cache

from sfda_spacy.core.foreign import dictionary
from sfda_spacy.core.records import Term

from .english import is_foreign, listed, rules
from .tokens import fold, is_unspaced

# How many characters on each side of a match its term's `unless` words are looked for.
CONTEXT = 60
_NEAR = 40

_SENTENCE_END = re.compile(r"[.!?](?=\s)|[\n\u3002]")
_COLON = re.compile(r" *(?::|- )\s*")
_LINE_START = re.compile(r"(?:\A|[\n.,;:]|  )[ *#>-]*\Z")
# A year is no amount: "in 2019 MS was diagnosed".
_AMOUNT = re.compile(r"(?<![\w/.-])(?!(?:19|20)\d\d)\d+(?:\.\d+)? ?\Z")
_TITLE = re.compile(r"\.? +[A-Z][a-z]|\. +[A-Z]{2}")
_OTHER_KIND = re.compile(r"non[ -]?(?=small|hodgkin|st\b|stemi|melanoma|alcoholic \w|insulin)")
_PERSON = re.compile(
    r"\b(?:i|i'm|he|she|they|me|him|patient|pt|mother|father|mood|affect|feel\w*|felt|anxious|not"
    r"|denies|man|woman|male|female)\b(?:(?! (?:has|had|an?|the|with)\b(?! been))[^.;\n]){0,30}\Z"
    r"|(?:\A|[.,;:\n]|\band|\bvery) *\Z"
)
_ENDS_STATE = re.compile(
    r" *(?:[^\w ]|\Z|(?:mood|affect|and|or|but|for|since|about|at|all|when)\b)"
)
_CONSONANTS = re.compile("[b-df-hj-np-tv-xz]+")
_DIAGNOSES = re.compile(r"(?:\b(?:h/o|hx|history of|hx of|s/p|with|has|no|known|for)|w/|[,:]) *\Z")


def means_something_else(term: Term, text: str, folded: str, start: int, end: int) -> bool:
    before, word = folded[max(0, start - _NEAR) : start], folded[start:end]
    if _prefix().search(before[-10:]) or _is_inside_lookalike(folded, start, end):
        return True
    if "non" in before[-4:] and _OTHER_KIND.search(folded, max(0, start - 4), end + 8):
        return True
    if term.unless and _has_nearby(term.unless, folded, start, end):
        return True
    if word in listed("forms", "of_a_person") and word != term.text.lower():
        return not (_ENDS_STATE.match(folded, end) and _is_of_a_person(before, folded, end))
    return len(word) <= 4 and _is_other_abbreviation(term, text, folded, start, end)


def may_be_lower_case(folded: str, start: int, end: int) -> bool:
    """Whether these letters are an abbreviation even without capitals: copd, but not cap."""
    word = folded[start:end]
    forms = {word, word.removesuffix("s")}
    if len(word) <= 2:
        is_listed = _DIAGNOSES.search(folded[max(0, start - _NEAR) : start])
        if not is_listed or word in listed("forms", "two_letter_words"):
            return False
    elif any(form in dictionary() for form in forms) and forms.isdisjoint(
        listed("forms", "lower_case_abbreviations")
    ):
        return False
    # No dictionary says what is a word of another language, but its words have vowels.
    return bool(_CONSONANTS.fullmatch(word)) or not is_foreign(folded, start, end)


def _is_of_a_person(before: str, folded: str, end: int) -> bool:
    return folded.startswith((" mood", " affect"), end) or bool(_PERSON.search(before))


def _is_inside_lookalike(folded: str, start: int, end: int) -> bool:
    pattern, words = _lookalikes()
    if words.isdisjoint(folded[start:end].removesuffix("s").split()):
        return False
    return any(
        found.start() <= start and end <= found.end() and len(found[0]) > end - start
        for found in pattern.finditer(folded, max(0, start - _NEAR), end + _NEAR)
    )


def _has_nearby(words: tuple[str, ...], folded: str, start: int, end: int) -> bool:
    first, last = max(0, start - CONTEXT), min(len(folded), end + CONTEXT)
    first += len(folded[first:start]) - len(_SENTENCE_END.split(folded[first:start])[-1])
    stop = _SENTENCE_END.search(folded, end, last)
    pattern = _any_of(words)
    sides = ((first, start), (end, stop.start() if stop else last))
    return any(pattern.search(folded, *side) for side in sides)


def _is_other_abbreviation(term: Term, text: str, folded: str, start: int, end: int) -> bool:
    letters, before = folded[start:end].upper(), folded[max(0, start - _NEAR) : start]
    concept = term.concept.lower()

    def is_among(kind: str) -> bool:
        names = _senses(kind).get(letters, ())
        return bool(names) and not any(name in concept for name in names)

    colon = _COLON.match(folded, end)
    if colon and _LINE_START.search(before):
        if is_among("headings"):
            return not _after_colon("problem").match(folded, colon.end())
        if letters not in _senses("headings") and text[start:end].isupper():
            return bool(_after_colon("examination").match(folded, colon.end()))
    if is_among("units") and _AMOUNT.search(before):
        return True
    if letters in ("MR", "MS") and _is_title(text, before, end):
        return True
    return any(
        name not in concept and (preceding.search(before) or following.match(folded, end))
        for name, preceding, following in _phrases(letters)
    )


def _is_title(text: str, before: str, end: int) -> bool:
    """As in "MR. SMITH is here". After "history of", the full stop ends a sentence."""
    is_open = _LINE_START.search(before) or before.endswith(("dear ", "saw ", "seeing "))
    return bool(is_open and not before.rstrip().endswith((",", ":")) and _TITLE.match(text, end))


@cache
def _prefix() -> re.Pattern[str]:
    prefixes = "|".join(sorted(listed("grammar", "prefixes")))
    return re.compile(rf"\b(?:(?:{prefixes})[-\u2212]\s*|(?:pre|anti|pseudo) )\Z")


@cache
def _lookalikes() -> tuple[re.Pattern[str], frozenset[str]]:
    """Their pattern, and their words, which spare most matches the search."""
    names = [name.lower().split() for name in rules("senses")["lookalikes"]]
    pattern = "|".join(r"[\s-]+".join(words) for words in names)
    words = frozenset(word.removesuffix("s") for words in names for word in words)
    return re.compile(rf"\b(?:{pattern})s?\b"), words


@cache
def _after_colon(kind: str) -> re.Pattern[str]:
    return re.compile(rules("senses")[kind].replace(" |", "|").strip())


@cache
def _senses(kind: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, abbreviations in rules("senses")[kind].items():
        for letters in abbreviations.split():
            found.setdefault(letters, []).append(name)
    return found


@lru_cache(1000)
def _phrases(letters: str) -> list[tuple[str, re.Pattern[str], re.Pattern[str]]]:
    return [
        (
            name,
            re.compile(rf"(?<![a-z])(?:{words.get('before', '(?!)')})[ -]?\Z"),
            re.compile(rf"[ -]?(?:{words.get('after', '(?!)')})(?:(?<!\w)|(?!\w))"),
        )
        for name, words in rules("senses")["phrases"].get(letters, {}).items()
    ]


@lru_cache(1000)
def _any_of(phrases: tuple[str, ...]) -> re.Pattern[str]:
    def pattern(phrase: str) -> str:
        words = r"[\s-]+".join(map(re.escape, fold(phrase).split()))
        return words if is_unspaced(phrase) else rf"(?<!\w){words}(?!\w)"

    return re.compile("|".join(map(pattern, phrases)))
