"""What shares a date from another clause: the findings of a test, or the reason for a visit."""

from __future__ import annotations

from collections.abc import Container, Iterator

from . import clauses
from .expressions import Expression
from .tokens import Tokens
from .vocabulary import words_of

_RELATIVES = ("which", "that")
_LONGEST_PHRASE = 8


def consequences(tokens: Tokens, item: Expression, timed: Container[int]) -> Iterator[int]:
    """The tokens of what was found or done then. `timed` holds those of all time expressions."""
    if (lead := _lead(tokens, item, timed)) is not None:
        yield from _complement(tokens, lead, timed)


def host(tokens: Tokens, item: Expression, timed: Container[int]) -> Iterator[int]:
    """The phrase that the date's own words describe, as in "asthma, diagnosed in 2004"."""
    words, first = tokens.words, item.first
    before = clauses.outward(tokens, first, -1)
    if tokens.word(first - 1) == ",":
        if tokens.word(before.stop) == "which" and tokens.word(before.stop - 1) == ",":
            yield from _phrase_before(tokens, before.stop - 1, timed)  # Across an aside.
        elif tokens.word(item.stop) == "," and _is_verb(tokens, item.stop + 1):
            yield from _phrase_before(tokens, first - 1, timed)  # "MRI, 5/12/97, showed"
        return
    verb = next((at for at in before if at in timed or _is_verb(tokens, at)), None)
    if verb is None or verb in timed:
        return
    if tokens.word(verb - 1) == "and" and _is_verb(tokens, verb - 2):
        yield verb - 2  # "Fell and broke her hip"
    if words_of("happening").has(words[verb]):
        edge = verb - 1
        while words_of("auxiliary").has(tokens.word(edge)) or tokens.word(edge) in ("was", "were"):
            edge -= 1
        if tokens.word(edge) in _RELATIVES or (tokens.word(edge) == "," and edge == verb - 1):
            yield from _phrase_before(tokens, edge - (tokens.word(edge - 1) == ","), timed)


def _phrase_before(tokens: Tokens, edge: int, timed: Container[int]) -> Iterator[int]:
    for index in clauses.outward(tokens, edge, -1)[:_LONGEST_PHRASE]:
        word = tokens.words[index]
        if word == "," and clauses.opens_qualifier(tokens, index):
            continue
        if index in timed or word in (",", "and", "with", "for") or _is_verb(tokens, index):
            return
        yield index


def _lead(tokens: Tokens, item: Expression, timed: Container[int]) -> int | None:
    """The "showed" of a test, or the "with" of a visit, in the statement that has the date."""
    words = tokens.words
    before = clauses.outward(tokens, item.first, -1)
    verb = next((at for at in before if _is_verb(tokens, at)), None)
    is_visit = verb is not None and words_of("visiting").has(words[verb])
    for index in clauses.outward(tokens, item.stop - 1, 1, clause=False):
        word = words[index]
        if words_of("showing").has(word) or (is_visit and word in ("with", "for")):
            return index
        if word == "where":
            return index
        if word in (*_RELATIVES, "and") and any(
            words_of("showing").has(tokens.word(index + step)) for step in (1, 2)
        ):
            continue
        # After a closed statement, "and" or a comma opens one that has another time.
        if index in timed or word == "and" or words_of("clause").has(word):
            return None
        if word == "," and index > item.stop:
            return None
        if _is_verb(tokens, index):
            is_visit = words_of("visiting").has(word) and not before
    return None


def _complement(tokens: Tokens, lead: int, timed: Container[int]) -> Iterator[int]:
    """Up to the next statement, or to what is older or has a time of its own."""
    for index in clauses.outward(tokens, lead + (tokens.word(lead + 1) == "that"), 1):
        word, after = tokens.words[index], tokens.word(index + 1)
        if index in timed or words_of("earlier").has(word) or word in ("old", "status", "chronic"):
            return
        if word in (",", "and") and (
            words_of("statement").has(after) or _is_verb(tokens, index + 1)
        ):
            return
        if word == "and" and _has_passive(tokens, index):
            return
        yield index


def _has_passive(tokens: Tokens, edge: int) -> bool:
    return any(tokens.words[at] in ("was", "were") for at in clauses.outward(tokens, edge, 1))


def _is_verb(tokens: Tokens, index: int) -> bool:
    word = tokens.word(index)
    listed = any(words_of(name).has(word) for name in ("happening", "visiting", "showing"))
    return listed or (word.isalpha() and clauses.tense_at(tokens, index, 1) in ("past", "present"))
