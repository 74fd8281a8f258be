"""Tell line breaks that end a statement from those that only wrap it.

`plain` has joined the lines that fill a wrapped note's width. Grammar decides the others.
"""

from __future__ import annotations

import re

from sfda_spacy.core.text import NARROWEST_WRAP, PADDING, plain

from .matching import BREAK, BULLET, EDGE, LINE, PLAIN, Unit

_UNFINISHED = frozenset(
    {"joiner", "preposition", "articles", "possessives", "carriers", "shields", "resumes"}
    | {"be", "have", "auxiliaries", "modifiers", "links", "subjects", "open"}
)
_GRAMMAR = frozenset({"preposition", "joiner", "finite", "subjects", "articles", "scope_ends"})
_ADJECTIVE = re.compile(r"\w{3}(?:ical|ral|nal|ial|eal|tal|ular|ary|ous|ic)\Z")
_HEADING = re.compile(r"[^\n:,.]{1,30}:")
_ABBREVIATION_IN_LIST = re.compile(r"[A-Z]{2}[^\n.:]{0,100}? or ")
_SENTENCE_GOES_ON = re.compile(r"[^\n]{0,200}?(?:\.|\bor\b)", re.IGNORECASE)


def normal_text(text: str) -> str:
    """The text as the rules read it, with every offset unchanged."""
    return plain(text, PADDING)


def arrange(text: str, units: list[Unit]) -> list[Unit]:
    """Drop wrapping line breaks, and put breaks between the columns of one line."""
    stretch = text[max(0, units[0].start - 1) : units[-1].end + 1] if units else ""
    has_hyphen = "-" in stretch
    has_layout = "\n" in stretch or "  " in stretch or "\t" in stretch
    if not has_layout and stretch.isascii() and not _may_end_column(text, units):
        for unit in units if has_hyphen else ():
            if unit.roles and _in_compound(text, unit):
                unit.roles = PLAIN
        return units
    kept: list[Unit] = []
    line_start = 0
    for index, unit in enumerate(units):
        if "line" in unit.roles:
            following = units[index + 1] if index + 1 < len(units) else unit
            if unit.text == BULLET or not _wraps(text, kept, line_start, following):
                if kept and "line" in kept[-1].roles:
                    kept.pop()
                kept.append(Unit(unit.text, unit.start, unit.end, BREAK))
            line_start = len(kept)
            continue
        if kept and text[unit.start].isupper() and _new_column(text, kept[-1], unit):
            kept.append(Unit("", unit.start, unit.start, EDGE))
        elif has_hyphen and unit.roles and _in_compound(text, unit):
            unit.roles = PLAIN
        kept.append(unit)
    return kept


def _may_end_column(text: str, units: list[Unit]) -> bool:
    for unit in units:
        if "complete" in unit.roles:
            return not text[unit.end : units[-1].end].islower() and unit is not units[-1]
    return False


def _in_compound(text: str, unit: Unit) -> bool:
    """Words like the "to" of "right-to-left" have no part in the sentence's grammar."""
    return (
        (
            text[unit.end : unit.end + 1] == "-"
            or (text[unit.start - 1 : unit.start] == "-" and text[unit.start - 2].isalpha())
        )
        and not _GRAMMAR.isdisjoint(unit.roles)
        and unit.text.isalpha()
        and "cue" not in unit.roles
    )


def _new_column(text: str, last: Unit, unit: Unit) -> bool:
    gap = text[last.end : unit.start]
    return (
        ("  " in gap or "\t" in gap or ("complete" in last.roles and text[last.start].islower()))
        and "\n" not in gap
        and text[unit.start : unit.start + 2].istitle()
        and last.roles.isdisjoint(_UNFINISHED | {"function"})
        and unit.roles.isdisjoint(("answers_no", "answers_yes"))
    )


def _wraps(text: str, kept: list[Unit], line_start: int, following: Unit) -> bool:
    if len(kept) <= line_start or "line" in following.roles or "mark" in following.roles:
        return False
    line, last = kept[line_start:], kept[-1]
    lower = text[following.start].islower()
    if "colon" in last.roles:
        return False
    if not _UNFINISHED.isdisjoint(last.roles) and "complete" not in last.roles:
        return True
    if _HEADING.match(text, following.start):
        return False
    if "before" in last.roles or "not" in last.roles or "prefixes" in last.roles:
        is_answer = len(line) > 1 and not line[-2].roles.isdisjoint(("colon", "mark"))
        has_verb = any("finite" in unit.roles or "subjects" in unit.roles for unit in line)
        is_open = lower or _ABBREVIATION_IN_LIST.match(text, following.start)
        opens_sentence = is_open and text[last.start : last.end].istitle()
        if opens_sentence and _SENTENCE_GOES_ON.match(text, following.start):
            return True
        return not is_answer and (lower or has_verb or len(line) == 1 or last.text != "no")
    if "joiner" in following.roles or following.text == "of":
        return True
    full = last.end - line[0].start >= NARROWEST_WRAP
    if not lower:
        in_capitals = text[line[0].start : following.end].isupper()
        return in_capitals and (full or _ADJECTIVE.search(last.text) is not None)
    continued = line_start > 0 and kept[line_start - 1].text not in (LINE, BULLET)
    return (
        full
        or continued
        or "function" in following.roles
        or "function" in last.roles
        or _ADJECTIVE.search(last.text) is not None
        or _SENTENCE_GOES_ON.match(text, following.start) is not None
        or any("subjects" in unit.roles or "finite" in unit.roles for unit in line)
    )
