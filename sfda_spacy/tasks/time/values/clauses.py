"""What can be told of a clause without a parser: its extent, its tense and what it is about."""

from __future__ import annotations

from collections.abc import Iterator

from .tokens import Tokens
from .vocabulary import words_of

# Looking no further than this keeps the work linear in a text without full stops.
REACH = 30


def outward(tokens: Tokens, edge: int, step: int, *, clause: bool = True) -> Iterator[int]:
    """The tokens beyond `edge`, up to the end of its clause or else its sentence."""
    for index in range(edge + step, edge + step * REACH, step):
        if not tokens.together(edge, index):
            return
        if clause and words_of("clause").has(tokens.words[index]):
            return
        yield index


def tense(tokens: Tokens, first: int, stop: int) -> str:
    """The nearest sign of "past", "perfect", "present" or "future", or else an empty string."""
    if tokens.word(first - 1) == "to" and tense_at(tokens, max(first - 2, 0)):
        return "future"  # As in "was moved to Friday".
    for edge, step, clause in ((first, -1, True), (stop - 1, 1, True), (first, -1, False)):
        for index in outward(tokens, edge, step, clause=clause):
            if found := tense_at(tokens, index, step):
                return found
    return ""


def tense_at(tokens: Tokens, index: int, step: int = -1) -> str:
    tenses, word = words_of("tense"), tokens.words[index]
    if tokens.labels[index] or tenses.get(tenses.starting(tokens.words, index)) == "none":
        return ""
    if step < 0:
        found = tenses.get(tenses.ending(tokens.words, index + 1), "")
    else:
        found = tenses.get(tenses.starting(tokens.words, index), "")
    if found == "leading":
        # As in "the plan" and "at follow-up".
        length = len(tenses.ending(tokens.words, index + 1)) if step < 0 else 1
        before = tokens.word(index - length)
        noun = words_of("determiner").has(before) or before in ("at", "during")
        return "future" if step < 0 and not noun else ""
    if found == "none":
        return ""
    if not found and len(word) > 3 and word.endswith("ed") and not words_of("not-past").has(word):
        found = "past"
    return "" if found == "past" and words_of("auxiliary").has(tokens.word(index - 1)) else found


def origin_at(tokens: Tokens, index: int) -> str:
    """The kind of event, such as "operation", that a word names and days are counted from."""
    origins, word = words_of("origin"), tokens.word(index)
    endings = (origins.get(("-", word[-size:])) for size in (5, 6) if len(word) > size)
    return origins.get(origins.starting(tokens.words, index)) or next(filter(None, endings), "")


def is_negative(tokens: Tokens, first: int) -> bool:
    return any(words_of("negation").has(tokens.words[at]) for at in outward(tokens, first, -1))
