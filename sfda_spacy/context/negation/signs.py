"""Bare plus and minus signs: "+cough -fever"."""

from __future__ import annotations

from . import roles
from .matching import Unit
from .tokens import BULLET, MINUS, PLUS

_MARK = roles.complete({"mark"})


def mark_signs(text: str, units: list[Unit]) -> list[Unit]:
    """A hyphen before a word is a minus only beside a plus, or where a list item begins."""
    stretch = text[max(0, units[0].start - 1) : units[-1].end] if units else ""
    if "-" not in stretch and "+" not in stretch:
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
    return sign == 0 or text[sign - 1] in " \t\n,;:("
