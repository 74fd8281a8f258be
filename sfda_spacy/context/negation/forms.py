"""Form fields, check boxes and signs: "Fever: no", "[ ] cough", "(-) rash"."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..matching import ANSWER, BULLET, MINUS, PLUS, TICKED, UNTICKED, Unit, with_groups
from ..sentence import Sentence, Verdict

LONGEST_LABEL = 4

_ANSWERS = frozenset({"answers_no", "answers_yes"})
IN_FIELD = _ANSWERS | {"mark"}
_COURSES = frozenset({"better", "worse", "improved", "improving", "worsening", "controlled"})
_CELL_STARTS = ("|", "(", "[")
_ANSWER_TAIL = frozenset({"adverbs", "seen_verbs", "answer_tails"})


class Field(NamedTuple):
    """An answer in units `first` to `last`. It `leads` if its label follows; None is unknown."""

    first: int
    last: int
    negated: bool
    leads: bool | None


def find_fields(sentence: Sentence, places: list[int]) -> list[Field]:
    """Find the answers at these units, and change their roles so that they negate no further."""
    fields = []
    units = sentence.units
    for index in places:
        if IN_FIELD.isdisjoint(units[index].roles):
            continue
        if field := _choice(sentence, index) or _mark(sentence, index) or _answer(sentence, index):
            fields.append(field)
            for unit in units[field.first : field.last + 1]:
                unit.roles = ANSWER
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
    ended = ended or ("\t" in gap and "\t" in sentence.gap(last + 1))  # A cell of a table
    aside = "preposition" in after.roles and after.text not in ("for", "of", "to")
    if ended or (marked and aside) or _label_follows(sentence, last + 1):
        return Field(first, last, True, False)
    return None


def _follows_label(sentence: Sentence, index: int) -> bool:
    if not sentence.is_content(index - 1):
        return False
    edge = sentence.find(index - 1, {"boundary", "finite", "finding_verbs", "comma"}, -1)
    return not sentence.units[edge].roles.isdisjoint(("stop", "colon", "comma"))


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


_EDGE = frozenset({"stop", "line", "mark", "colon", "answer"})
_PROSE_EDGE = _EDGE | {"scope_ends", "finite"}


def cover_labels(sentence: Sentence, fields: list[Field]) -> None:
    for field, leads in zip(fields, _directions(sentence, fields), strict=True):
        verdict = Verdict(field.negated, "form", sentence.span(field.first, field.last), True)
        sentence.cues[field.first] = verdict
        first, stop = _label_after(sentence, field) if leads else _label_before(sentence, field)
        if any("cue" in unit.roles for unit in sentence.units[first:stop]):
            # An empty box or a "no" beside "denies pain" does not say that pain is absent.
            if field.negated:
                sentence.assign(first, stop, verdict.not_negated(False, "double"))
        elif field.first == field.last and sentence.units[field.first].text == TICKED:
            sentence.assign(first, stop, _heading(sentence, field.first) or verdict)
        else:
            _cover_label(sentence, first, stop, verdict)


def _cover_label(sentence: Sentence, first: int, stop: int, verdict: Verdict) -> None:
    if sentence.units[stop - 1].text in _COURSES:
        verdict = verdict.not_negated()  # After "Pain better? No", there is still pain.
    for index in range(first, stop):
        unit = sentence.units[index]
        if "possessives" in unit.roles or unit.text == "the" or "prepositions" in unit.roles:
            verdict = verdict.unsure()
        is_test = verdict.negated and "tests" in unit.roles
        sentence.verdicts[index] = verdict.unsure() if is_test else verdict
        if "shields" in unit.roles or "circumstances" in unit.roles:
            verdict = verdict.not_negated()


def _heading(sentence: Sentence, box: int) -> Verdict | None:
    """A tick after "Denies:" picks what is denied."""
    heading = sentence.cues.get(sentence.find(box, {"colon"}, -1) - 1)
    return heading if heading and heading.kind == "before" else None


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
    return first, sentence.find(first, _PROSE_EDGE if is_sign else _EDGE)


def _label_before(sentence: Sentence, field: Field) -> tuple[int, int]:
    units = sentence.units
    last = field.first - 1
    if "line" in units[last].roles and "colon" in units[last - 1].roles:
        last -= 1
    while "colon" in units[last].roles or units[last].text in ("|", "(", "["):
        last -= 1
    first = sentence.find(last, _PROSE_EDGE, -1) + 1
    listed = any(unit.text in ("or", "and") for unit in units[first : last + 1])
    if not listed or units[field.first].text in (MINUS, PLUS):
        name = sentence.skip(last, {"specimens", "comma"}, -1)  # As in "HIV Ab, IgG, serum".
        first = max(first, sentence.find(name, {"comma"}, -1) + 1)
    if "colon" in units[first - 1].roles:
        # In "Diagnosis: gout Fever: no" only a capital shows where the last value ends.
        words = range(last, first, -1)
        first = next((i for i in words if sentence.text[slice(*sentence.span(i))].istitle()), first)
    return first, max(first, last + 1)


_QUESTION = re.compile(
    r"(?i)\b(?:any|you(?:\s+ever)?\s+(?:have|had|having|get|feel|felt|notic\w+|experienc\w+|been)"
    r"|(?:are|do|did)\s+you|(?:does|did)\s+s?he\s+have|has\s+s?he\s+had)\b"
    r"(?:(?!\b(?:the|your|his|her|this|that|since|after|when)\b)[^?.:\n])*\Z"
)
_REPLY = re.compile(
    r"(?i)[^?.:\n]{0,120}\?\s*+(?:\[?[a-z][\w .]{0,20}[:\]]\s*+)?"
    r"(no|nope|never|none|not really|not at all)(?= *(?:[.,;!\n]|\Z)| I\b)"
)
LONGEST_QUESTION = 120


def answered_no(text: str, start: int, end: int) -> Verdict | None:
    """The verdict on a mention in "Any fever or chills?", if the next speaker says no."""
    reply = _REPLY.match(text, end)
    if reply and _QUESTION.search(text, max(0, start - LONGEST_QUESTION), start):
        return Verdict(True, "form", reply.span(1), True)
    return None


_FREE_SIGN = re.compile(r"[-+](?<![^ \t\n,;:(].)")
_MARK = with_groups(frozenset({"mark"}))


def mark_signs(text: str, units: list[Unit]) -> list[Unit]:
    """A hyphen before a word is a minus only beside a plus, or where a list item begins."""
    if not (units and _FREE_SIGN.search(text, max(0, units[0].start - 1), units[-1].end)):
        return units
    has_plus = False
    for index, unit in enumerate(units[:-1]):
        if unit.text == "+" and units[index + 1].text.isalpha() and _is_free(text, unit.start):
            units[index] = Unit(PLUS, unit.start, unit.end, _MARK)
            has_plus = True
    marked: list[Unit] = []
    for unit in units:
        sign = unit.start - 1
        if sign >= 0 and text[sign] == "-" and text[unit.start].isalpha() and _is_free(text, sign):
            last = marked[-1].text if marked else ""
            is_word_part = not unit.roles.isdisjoint(("cue", "suffixes"))
            if not is_word_part and last != BULLET and (has_plus or last in (",", ":")):
                marked.append(Unit(MINUS, sign, unit.start, _MARK))
        marked.append(unit)
    return marked


def _is_free(text: str, sign: int) -> bool:
    return _FREE_SIGN.match(text, sign) is not None
