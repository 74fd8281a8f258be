"""The value in front of a name. `own` is the name's tokens, and `name` its words."""

from __future__ import annotations

from .numset import LENGTHS
from .results import Value, is_measure, result_of
from .sentence import Sentence, has

_LONGEST_LIST = 9
_EXTENTS = {"long", "wide", "thick", "deep", "tall"}


def value_before(sentence: Sentence, own: range, name: set[str]) -> Value | None:
    """As in "a 3 cm renal mass", "5 mg of warfarin", "stage IV cancer" and "2+ edema"."""
    if score := _score_on(sentence, own, name):
        return score
    at = own.start - 1
    is_side = has(name, "nouns") or bool(name & {"height", "weight", "width", "depth"})
    while is_side and has([sentence.word(at)], "of_sides"):
        at -= 1
    at -= sentence.word(at) == "of" or sentence.word(at) in ("in", "for") and is_side
    last = at
    while at >= 0 and at not in sentence.at and last - at < 5 and _describes(sentence, at):
        at -= 1
    if (
        at not in sentence.at
        or "\n" in sentence.text[sentence.ends[at] : sentence.starts[own.start]]
    ):
        return None
    first = sentence.between(sentence.at[at].start, sentence.at[at].end).start
    while sentence.word(first - 1) in ("x", "×", "by", "/") and first - 2 in sentence.at:
        first = sentence.between(sentence.at[first - 2].start, sentence.at[first - 2].end).start
    value = result_of(sentence.at[first], sentence, name)
    if not value or sentence.word(own.stop) in ("loss", "gain", "drop", "increase", "change"):
        return None
    if has([sentence.word(first - 1)], "graded"):
        return value if sentence.word(first - 1) in ("class", "grade", "stage") else None
    written = sentence.text[value.start : value.end]
    is_score = not value.unit and (written.endswith("+") or "/" in written)
    adjoins = sentence.stop(value) > last
    if value.unit == "percent":  # "30% of strokes" is a share of them.
        fits = is_measure(name) if sentence.word(last + 1) == "of" else last - at <= 2
    else:
        is_weight = value.unit in ("g", "kg") and sentence.word(first - 1) in ("a", "an")
        is_amount = bool(value.unit) and (adjoins or sentence.word(sentence.stop(value)) == "of")
        is_count = last - at <= 2 and has(name, "cells") and sentence.word(last + 1) != "of"
        fits = value.unit in LENGTHS or is_score or is_amount or is_weight or is_count
    if not fits:
        return None
    is_extent = sentence.word(last + 1) == "in" or value.unit in LENGTHS and name <= _EXTENTS
    return None if _has_name_before(sentence, first) and not is_extent else value


def _score_on(sentence: Sentence, own: range, name: set[str]) -> Value | None:
    """As in "scored 24/30 on the MMSE" and "7 on a visual analogue scale"."""
    if not has([*name, *sentence.words[own.stop : own.stop + 3]], "scales"):
        return None
    at = own.start - 1
    while own.start - at < 6 and (sentence.is_noun(at) or sentence.word(at) in ("the", "a", "-")):
        at -= 1
    if sentence.word(at) != "on":
        return None
    at -= 1 + (sentence.word(at - 1) == "points")
    if sentence.word(at - 1) in ("/", "of") and at in sentence.at:
        top = at - 2 - (sentence.word(at - 2) == "out")
        at = top if top in sentence.at and sentence.word(top + 1) != "of" else at
    value = result_of(sentence.at[at], sentence, name | {"score"}) if at in sentence.at else None
    return value if value and value.unit in ("", "points") else None


def _describes(sentence: Sentence, at: int) -> bool:
    word = sentence.words[at]
    if word in ("+", "-"):
        return sentence.joined(at)
    is_adjective = (
        word in ("left", "well") or not sentence.lexicon.is_verb(word) or word[-2:] == "ed"
    )
    is_other = has([word], "distances", "chances") or word in sentence.lexicon.negations
    return sentence.lexicon.is_content(word) and is_adjective and not is_other


def _has_name_before(sentence: Sentence, at: int) -> bool:
    """Whether a number already belongs to the words in front of it."""
    word, earlier = sentence.word(at - 1), sentence.word(at - 2)
    if sentence.starts_line(at) or not word:
        return False
    if word in (":", "=", "-", "(", "of", "is", "was", "at", "to"):
        return is_measure([earlier]) or word in ("is", "was") and earlier != "there"
    is_name = is_measure([word]) or sentence.is_noun(at - 1) and earlier not in ("a", "an")
    return is_name and not _leads(sentence, at)


def _leads(sentence: Sentence, at: int) -> bool:
    """Whether the word before this number has its own in front: "80% polys 12% lymphs"."""
    for _ in range(_LONGEST_LIST):
        if at - 2 not in sentence.at or sentence.at[at - 2].unit != "percent":
            return False
        at = sentence.between(sentence.at[at - 2].start, sentence.at[at - 2].end).start
        if not (sentence.is_noun(at - 1) or is_measure([sentence.word(at - 1)])):
            return sentence.word(at - 1) != ":" or not is_measure([sentence.word(at - 2)])
    return False


def values_lead(sentence: Sentence, own: range, before: Value, after: Value) -> bool:
    """Whether the value after a name is the next name's, in a list that puts values first."""
    adjoins = sentence.first(after) == own.stop
    return adjoins and before.unit == after.unit and sentence.is_noun(sentence.stop(after))
