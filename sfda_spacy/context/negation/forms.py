"""Form fields, check boxes and signs: "Fever: no", "[ ] cough", "(-) rash"."""

from __future__ import annotations

from typing import NamedTuple

from . import roles
from .matching import Unit
from .sentence import Sentence
from .tokens import MINUS, TICKED, UNTICKED

LONGEST_LABEL = 4

_ANSWERS = frozenset({"answers_no", "answers_yes"})
_IN_FIELD = _ANSWERS | {"mark"}
_CELL_STARTS = ("|", "(", "[")
_ANSWER_TAIL = frozenset({"adverbs", "seen_verbs", "answer_tails"})


class Field(NamedTuple):
    """An answer in units `first` to `last`. It `leads` if its label follows; None is unknown."""

    first: int
    last: int
    negated: bool
    leads: bool | None


def find_fields(sentence: Sentence) -> list[Field]:
    """Find answers, and take from their words the power to negate what follows them."""
    fields = []
    units = sentence.units
    for index in [at for at, unit in enumerate(units) if not _IN_FIELD.isdisjoint(unit.roles)]:
        if units[index].roles is roles.ANSWER:
            continue
        if field := _choice(sentence, index) or _mark(sentence, index) or _answer(sentence, index):
            fields.append(field)
            for unit in units[field.first : field.last + 1]:
                unit.roles = roles.ANSWER
    return fields


def _choice(sentence: Sentence, index: int) -> Field | None:
    """Options with a box each, before or after them: "[ ] Yes [x] No"."""
    units = sentence.units
    box_first = "mark" in units[index].roles
    if not box_first and units[index + 1].text not in (TICKED, UNTICKED):
        return None
    options: list[tuple[Unit, Unit]] = []
    at = last = index
    while len(options) < 4:
        box, word = (units[at], units[at + 1]) if box_first else (units[at + 1], units[at])
        repeated = any(word.text == other.text for _, other in options)
        if box.text not in (TICKED, UNTICKED) or _ANSWERS.isdisjoint(word.roles) or repeated:
            break
        options.append((box, word))
        last = at + 1
        at += 2 + (units[at + 2].text in ("/", ",", "|"))
    if not options or (len(options) == 1 and sentence.is_content(last + 1)):
        return None
    chosen = [word for box, word in options if box.text == TICKED]
    negated = len(chosen) == 1 and "answers_no" in chosen[0].roles
    return Field(index, last, negated, False if "colon" in units[index - 1].roles else None)


def _mark(sentence: Sentence, index: int) -> Field | None:
    unit = sentence.units[index]
    if "mark" not in unit.roles:
        return None
    return Field(index, index, unit.text in (UNTICKED, MINUS), None)


def _answer(sentence: Sentence, index: int) -> Field | None:
    units = sentence.units
    unit = units[index]
    first = index - ("subjects" in units[index - 1].roles)
    before = units[first - 1]
    gap = sentence.gap(index)
    on_next_line = "line" in before.roles and "colon" in units[index - 2].roles
    marked = on_next_line or "colon" in before.roles or before.text in _CELL_STARTS or "\t" in gap
    bare = unit.text in ("no", "yes", "none") and _follows_label(sentence, index)
    if not marked and not bare and not ("  " in gap and sentence.is_content(index - 1)):
        return None
    last = sentence.skip(index + 1, _ANSWER_TAIL) - 1
    after = units[last + 1]
    if "answers_yes" in unit.roles:
        return Field(index, index, False, False) if marked or bare else None
    if after.text in ("/", "=") or (after.text == ":" and unit.text != "no"):
        return None
    if unit.text == "not" and last == index:
        return None
    if len(unit.text) == 1 and before.text in ("(", "[", "="):
        return None
    ended = not after.roles.isdisjoint(("stop", "comma", "close", "open", "colon", "scope_ends"))
    aside = "preposition" in after.roles and after.text not in ("for", "of", "to")
    if ended or (marked and aside) or _label_follows(sentence, last + 1):
        return Field(first, last, True, False)
    return None


def _follows_label(sentence: Sentence, index: int) -> bool:
    edge = sentence.find(index - 1, {"boundary", "finite", "finding_verbs", "comma"}, -1)
    is_prose = sentence.units[edge].roles.isdisjoint(("stop", "colon", "comma"))
    return sentence.is_content(index - 1) and not is_prose


def _label_follows(sentence: Sentence, index: int) -> bool:
    """Whether the words after a "no" are the next field's label, and not what it negates."""
    units = sentence.units
    end = sentence.find(index, {"colon", "stop", "cue", "comma", "answers_yes"})
    if end == index or end - index > LONGEST_LABEL:
        return False
    if "colon" not in units[end].roles:
        return units[end].text == "yes" and "comma" not in units[end - 1].roles
    if not _ANSWERS.isdisjoint(units[end + 1].roles) and units[end + 1].text != "no":
        return not sentence.text[units[end - 1].start].isupper() or _is_label(sentence, index, end)
    return _is_label(sentence, index, end)


def _is_label(sentence: Sentence, index: int, colon: int) -> bool:
    units = sentence.units
    if "carriers" in units[colon - 1].roles or "resumes" in units[colon - 1].roles:
        return False
    wide = "  " in sentence.gap(index) or "\t" in sentence.gap(index)
    titled = sentence.text[units[index].start : units[index].end].istitle()
    answered = not _ANSWERS.isdisjoint(units[colon + 1].roles)
    closed = answered and not sentence.is_content(colon + 2)
    return (
        wide or titled or closed or (colon - index == 1 and (answered or units[colon].text == ":"))
    )
