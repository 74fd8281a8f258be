"""Which words a form's answer, box or sign speaks about."""

from __future__ import annotations

from .forms import Field
from .sentence import Sentence
from .tokens import MINUS, PLUS, TICKED
from .verdict import Verdict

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
                sentence.paint(first, stop, verdict.spared(False, "double"))
        elif field.first == field.last and sentence.units[field.first].text == TICKED:
            sentence.paint(first, stop, _heading(sentence, field.first) or verdict)
        else:
            _cover_label(sentence, first, stop, verdict)


def _cover_label(sentence: Sentence, first: int, stop: int, verdict: Verdict) -> None:
    for index in range(first, stop):
        unit = sentence.units[index]
        if "possessives" in unit.roles or unit.text == "the" or "prepositions" in unit.roles:
            verdict = verdict.doubted()
        is_test = verdict.negated and "tests" in unit.roles
        sentence.verdicts[index] = verdict.doubted() if is_test else verdict
        if "shields" in unit.roles or "circumstances" in unit.roles:
            verdict = verdict.spared()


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
        first = max(first, sentence.find(last, {"comma"}, -1) + 1)
    if "colon" in units[first - 1].roles:
        # In "Diagnosis: gout Fever: no" only a capital shows where the last value ends.
        words = range(last, first, -1)
        first = next((i for i in words if sentence.text[slice(*sentence.span(i))].istitle()), first)
    return first, max(first, last + 1)
