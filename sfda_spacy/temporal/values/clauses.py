"""What can be told of a clause without a parser: its extent, its tense and what it is about."""

from __future__ import annotations

from itertools import islice

from .numerals import CARDINAL_WORDS
from .tokens import Tokens
from .vocabulary import words_of

# Looking no further than this keeps the work linear in a text without full stops.
REACH = 36
_AMOUNT_REACH = 9
_BEFORE_ADJECTIVE = ("still", "newly", "with", "of", "for")
_BEFORE_NOUN = ("on", "in", "at", "of", "to", "for", "with", "during", "from")


def outward(tokens: Tokens, edge: int, step: int, *, clause: bool = True) -> range:
    """The tokens beyond `edge`, up to the end of its clause or else its sentence."""
    words, sentences, own = tokens.words, tokens.sentences, tokens.sentences[edge]
    stops = words_of("clause").single if clause else ()
    index, limit = edge + step, edge + step * REACH
    # The last token is a break, which ends the walk in either direction.
    while index != limit and sentences[index] == own >= 0:
        # The "that" of "on that side" opens no clause.
        if words[index] in stops and not (
            words[index] == "that" and words[index - 1] in _BEFORE_NOUN
        ):
            break
        index += step
    return range(edge + step, index, step)


def tense(tokens: Tokens, first: int, stop: int) -> str:
    """The nearest sign of "past", "perfect", "present", "future" or "intended", if there is one.

    What was intended, as in "was told to return", lay ahead then and may be over by now.
    """
    if tokens.word(first - 1) == "to" and tense_at(tokens, max(first - 2, 0)):
        return "future"  # As in "was moved to Friday".
    signs = words_of("tense").vocabulary
    for edge, step, clause in ((first, -1, True), (stop - 1, 1, True), (first, -1, False)):
        for index in outward(tokens, edge, step, clause=clause):
            word = tokens.words[index]
            if (word in signs or word.endswith("ed")) and (found := tense_at(tokens, index, step)):
                adjective = found == "past" and step < 0 and _is_in_object(tokens, index, first)
                return "future" if adjective else found
    return ""


def _is_in_object(tokens: Tokens, index: int, first: int) -> bool:
    """The "elevated" of "will recheck her very elevated potassium on Friday" tells no tense."""
    noun = index + 1 < first and not words_of("after-number").has(tokens.words[index + 1])
    if not (noun and tokens.words[index].endswith("ed")):
        return False
    for place in outward(tokens, index, -1):
        if tokens.words[place] in (",", "and", "he", "she") or tense_at(tokens, place):
            return not {"will", "shall", "ll"}.isdisjoint(map(tokens.word, (place - 1, place)))
    return False


def tense_at(tokens: Tokens, index: int, step: int = -1) -> str:
    tenses, words, word = words_of("tense"), tokens.words, tokens.words[index]
    if word not in tenses.vocabulary and not word.endswith("ed"):
        return ""
    starting = tenses.starting(words, index)
    if tokens.labels[index] or tenses.get(starting) == "none":
        return ""
    phrase = tenses.ending(words, index + 1) if step < 0 else starting
    found: str = tenses.get(phrase, "")
    before = tokens.word(index - (len(phrase) if step < 0 and phrase else 1))
    if found in ("leading", "intended"):
        # As in "the plan" and "at follow-up".
        noun = words_of("determiner").has(before) or before in ("at", "during")
        # A "treatment plan" plans nothing, unless it goes on to say what.
        if word == "plan" and before.isalpha() and before not in ("i", "we", "and", "will"):
            noun = noun or tokens.word(index + 1) not in ("to", "is", ":", "for", "on")
        return "" if step > 0 or noun else "future" if found == "leading" else found
    if found == "order":
        opens = not tokens.together(index - 1, index) or before in ("please", ",", ":", ".", ")")
        return "intended" if opens and step < 0 else ""
    if found == "perfect":
        # "Will have" and "I have recommended" tell of nothing that has lasted.
        return "intended" if before in ("will", "to", "i", "we") and len(phrase) == 1 else found
    hyphened = before == "-" and tokens.joined(index)
    if found == "none" or (not found and (hyphened or before in _BEFORE_ADJECTIVE)):
        return ""
    if not found and len(word) > 3 and word.endswith("ed") and not words_of("not-past").has(word):
        found = "past"
    if found == "past" and (
        words_of("auxiliary").has(before) or words_of("determiner").has(before)
    ):
        return "past" if word == "last" else ""
    return found


def origin_at(tokens: Tokens, index: int) -> str:
    """The kind of event, such as "operation", that a word names and days are counted from."""
    origins, word = words_of("origin"), tokens.words[index]
    if word in origins.by_first:
        return str(origins.get(origins.starting(tokens.words, index), ""))
    return "operation" if word.endswith(("ectomy", "otomy", "ostomy", "plasty")) else ""


def opens_qualifier(tokens: Tokens, comma: int) -> bool:
    """As the first comma of "diabetes, type 2, since 2005" does."""
    is_short = "," in (tokens.word(comma + 2), tokens.word(comma + 3))
    return is_short and words_of("qualifier").has(tokens.word(comma + 1))


def is_negative(tokens: Tokens, first: int) -> bool:
    return _holds(tokens, outward(tokens, first, -1), "negation")


def compares(tokens: Tokens, first: int) -> bool:
    """Whether a figure is set against an earlier one: "up from 40 a year ago"."""
    return _holds(tokens, outward(tokens, first, -1, clause=False), "comparison")


def is_complaint(tokens: Tokens, first: int) -> bool:
    """What a patient presents with "for three days" has lasted up to now."""
    return _holds(tokens, outward(tokens, first, -1, clause=False), "complaint")


def tells_of_life(tokens: Tokens, first: int) -> bool:
    return _holds(tokens, outward(tokens, first, -1)[:_AMOUNT_REACH], "life")


def follows_perfect(tokens: Tokens, first: int) -> bool:
    near = outward(tokens, first, -1)[: _AMOUNT_REACH + 1]
    return any(tokens.words[index] in ("has", "have", "ve") for index in near)


def follows_dose(tokens: Tokens, first: int) -> bool:
    return _holds(tokens, outward(tokens, first, -1)[:_AMOUNT_REACH], "dose")


def follows_amount(tokens: Tokens, first: int) -> bool:
    """Whether a number, and at most the name of what it counts, stands right before a token."""
    for index in islice(outward(tokens, first, -1), _AMOUNT_REACH):
        word, label = tokens.words[index], tokens.labels[index]
        if word.isdecimal() or word in CARDINAL_WORDS or words_of("dose").has(word):
            return label in ("", "Number")
        if word in (",", ":") or words_of("FUNCTION").has(word) or tense_at(tokens, index):
            break
        if index == first - 1 and words_of("after-number").has(word):
            break
    return False


def _holds(tokens: Tokens, places: range, name: str) -> bool:
    return any(tokens.words[index] in words_of(name).single for index in places)
