"""Form fields, check boxes and signs: "Fever: no", "[ ] cough", "(-) rash"."""

from __future__ import annotations

from typing import NamedTuple

from . import roles
from .matching import Unit
from .sentence import Sentence
from .tokens import MINUS, PLUS, TICKED, UNTICKED
from .verdict import Verdict

LONGEST_LABEL = 4

_ANSWERS = frozenset({"answers_no", "answers_yes"})
_LABEL_EDGE = frozenset({"stop", "line", "mark", "colon", "answer"})
_ANSWER_TAIL = frozenset({"adverbs", "seen_verbs", "answer_tails"})


class Field(NamedTuple):
    """An answer in units `first` to `last`. `leads` if its label comes after it, None if unknown."""

    first: int
    last: int
    negated: bool
    leads: bool | None


def find_fields(sentence: Sentence) -> list[Field]:
    """Find answers, and take from their words the power to negate what follows them."""
    fields = []
    index = 0
    while index < sentence.size:
        names = sentence.units[index].roles
        field = None
        if "mark" in names or not _ANSWERS.isdisjoint(names):
            field = _choice(sentence, index) or _mark(sentence, index) or _answer(sentence, index)
        if field:
            fields.append(field)
            for unit in sentence.units[field.first : field.last + 1]:
                unit.roles = roles.ANSWER
            index = field.last
        index += 1
    return fields


def cover_labels(sentence: Sentence, fields: list[Field]) -> None:
    for field, leads in zip(fields, _directions(sentence, fields), strict=True):
        verdict = Verdict(field.negated, "form", sentence.span(field.first, field.last), True)
        sentence.cues[field.first] = verdict
        first, stop = _label_after(sentence, field) if leads else _label_before(sentence, field)
        label = sentence.units[first:stop]
        if any("cue" in unit.roles for unit in label):
            # An empty box or a "no" beside "denies pain" does not say that pain is absent.
            if field.negated:
                sentence.paint(first, stop, verdict.spared(True, "double"))
        elif field.negated and label and "tests" in label[-1].roles and not leads:
            sentence.paint(first, stop, verdict.doubted())
        elif field.negated or sentence.units[field.first].text != TICKED or field.last > field.first:
            sentence.paint(first, stop, verdict)
        else:
            sentence.fill(first, stop, _under_heading(sentence, field.first) or verdict)


def _under_heading(sentence: Sentence, box: int) -> Verdict | None:
    """A tick after "Denies:" picks what is denied."""
    colon = sentence.find(box, {"colon"}, -1)
    heading = sentence.cues.get(colon - 1)
    return heading if heading and heading.kind == "before" else None


def _choice(sentence: Sentence, index: int) -> Field | None:
    """Options with a box each, before or after them: "[ ] Yes [x] No"."""
    units = sentence.units
    box_first = "mark" in units[index].roles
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
    unit, before = units[index], units[index - 1]
    gap = sentence.gap(index)
    on_next_line = "line" in before.roles and "colon" in units[index - 2].roles
    marked = on_next_line or "colon" in before.roles or before.text in ("|", "(") or "\t" in gap
    bare = unit.text in ("no", "yes", "none") and sentence.is_content(index - 1)
    if not marked and not bare and not ("  " in gap and sentence.is_content(index - 1)):
        return None
    last = sentence.skip(index + 1, _ANSWER_TAIL) - 1
    after = units[last + 1]
    if "answers_yes" in unit.roles:
        return Field(index, index, False, False) if marked or bare else None
    if after.text in ("/", "=") or (after.text == ":" and unit.text != "no"):
        return None
    if (unit.text == "not" and last == index) or (unit.text == "n" and before.text == "("):
        return None
    ended = not after.roles.isdisjoint(("stop", "comma", "close", "open", "colon", "scope_ends"))
    aside = "preposition" in after.roles and after.text not in ("for", "of", "to")
    if ended or (marked and aside) or _label_follows(sentence, last + 1):
        return Field(index, last, True, False)
    return None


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
    return wide or titled or closed or (colon - index == 1 and (answered or units[colon].text == ":"))


def _directions(sentence: Sentence, fields: list[Field]) -> list[bool]:
    """Marks with words on both sides follow the last mark of their run: "a (-) b (+)"."""
    directions: list[bool] = []
    following: tuple[int, bool] | None = None
    for field in reversed(fields):
        leads = field.leads
        before = sentence.units[field.first - 1]
        if leads is None:
            end = sentence.find(field.last + 1, {"stop", "comma", "colon"})
            if end == field.last + 1 and "answer" not in sentence.units[end].roles:
                leads = False
            elif "stop" in before.roles or "joiner" in before.roles:
                leads = True
            else:
                leads = following[1] if following and following[0] == end else True
        following = field.first, leads
        directions.append(leads)
    return directions[::-1]


def _label_after(sentence: Sentence, field: Field) -> tuple[int, int]:
    units = sentence.units
    first = field.last + 1 + (units[field.last + 1].text == ":")
    is_sign = units[field.first].text in (MINUS, PLUS)
    return first, sentence.find(first, _LABEL_EDGE | {"scope_ends", "finite"} if is_sign else _LABEL_EDGE)


def _label_before(sentence: Sentence, field: Field) -> tuple[int, int]:
    units = sentence.units
    last = field.first - 1
    if "line" in units[last].roles and "colon" in units[last - 1].roles:
        last -= 1
    while "colon" in units[last].roles or units[last].text in ("|", "("):
        last -= 1
    first = sentence.find(last, _LABEL_EDGE, -1) + 1
    # After an earlier field, or before a sign, a comma parts fields; elsewhere it lists labels.
    is_sign = units[field.first].text in (MINUS, PLUS)
    listed = any(unit.text in ("or", "and") for unit in units[first : last + 1])
    if is_sign or not listed:
        first = max(first, sentence.find(last, {"comma"}, -1) + 1)
    return first, max(first, last + 1)
