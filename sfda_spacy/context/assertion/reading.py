"""Read one sentence, and let each cue mark its scope with its flag."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from sfda_spacy.core.records import Offsets

from ..layout import arrange
from ..matching import PhraseFinder, Unit
from ..sentence import Sentence
from ..tokens import DASH
from .people import continuation, people, pronoun_for
from .reach import GAPPED, KINDS, around, gapped, items, statement_before

# Cues of these kinds stand next to their finding, and seldom mislead.
_SURE = frozenset({"phrase", "subject", "predicate", "name", "between", "list", "people"})
_HOLDS_WORD = frozenset({"clause", "subject"})
_REACH = KINDS | {"people": people}
_GRANTED = (("from", "the"), ("to", "the"), ("for", "the"))
_CLAUSE_EDGE = frozenset({"stop", "comma", "scope_ends"})


class Mark(NamedTuple):
    """The cue that sets a flag on a unit."""

    cue: Offsets
    kind: str
    sure: bool


class Reading:
    """The marks on a sentence's units, by flag."""

    def __init__(self, finder: PhraseFinder, text: str, start: int, end: int) -> None:
        units = join_dates(text, arrange(text, finder.units(text, start, end)))
        self._sentence = sentence = Sentence(text, units, end)
        self._starts = [unit.start for unit in units]
        self._ends = [unit.end for unit in units]
        self._marks: dict[str, dict[int, Mark]] = {}
        self._person: tuple[str, str, Mark] | None = None
        for cue, flag, kind, scope in _cues(sentence, finder):
            mark = Mark(cue, kind, kind in _SURE)
            self._marks.setdefault(flag, {}).update(dict.fromkeys(scope, mark))
            is_person = kind == "people" and scope
            if is_person and (pronoun := pronoun_for(sentence, self._units(*cue)[0], flag)):
                self._person = pronoun, flag, mark._replace(sure=False)

    def follow(self, earlier: Reading) -> None:
        """Carry on what the sentence before said of another person."""
        if earlier._person:
            pronoun, flag, mark = earlier._person
            scope = continuation(self._sentence, pronoun, flag)
            self._marks.setdefault(flag, {}).update(dict.fromkeys(scope, mark))

    def marks(self, start: int, end: int) -> dict[str, Mark]:
        """The flags that cues set on the mention at these characters."""
        first, last = self._units(start, end)
        found = {}
        for flag, marks in self._marks.items():
            mark = marks.get(first) or marks.get(last)
            # A cue in the middle or at the end is part of the name, as in "flu vaccine".
            if mark and not start < mark.cue[0] < end:
                found[flag] = mark
        return found

    def overruling(self, flag: str, start: int, end: int) -> Offsets | None:
        """A word in the mention's clause that speaks against its section's flag."""
        sentence = self._sentence
        first, last = self._units(start, end)
        opening = sentence.find(first, _CLAUSE_EDGE - {"comma"}, -1)
        for index in range(max(0, opening), sentence.find(last, _CLAUSE_EDGE)):
            names = sentence.units[index].roles
            if f"{flag}.overrules" not in names:
                continue
            if "subjects" in names:
                if index < first and f"{flag}.tells" not in sentence.units[index + 1].roles:
                    return sentence.span(index)
            elif index > sentence.find(first, {"comma"}, -1):
                return sentence.span(index)
        return None

    def _units(self, start: int, end: int) -> tuple[int, int]:
        first = bisect_right(self._ends, start)
        return first, max(first, bisect_left(self._starts, end) - 1)


def _cues(
    sentence: Sentence, finder: PhraseFinder
) -> Iterator[tuple[Offsets, str, str, list[int]]]:
    """The characters, the flag, the kind and the scope of each cue."""
    for index, unit in enumerate(sentence.units[: sentence.size]):
        if "date" in unit.roles and (found := date_cue(sentence, index, "historical")):
            yield sentence.span(found[0], index), "historical", "dated", found[1]
        for flag, kind in _kinds(unit.roles):
            if _is_month(sentence, index):
                break
            if kind in GAPPED:
                scope = gapped(sentence, index, flag, kind, finder.closers[unit.text])
            else:
                scope = _REACH[kind](sentence, index, flag)
            # A hedge can hold the very word that it hedges, as "may occur" does.
            own = [index] if flag == "uncertain" and kind in _HOLDS_WORD else []
            scope = scope if kind == "name" else _without_known(sentence, scope, flag)
            yield sentence.span(index), flag, kind, [*scope, *own]


@cache
def _kinds(roles: frozenset[str]) -> list[tuple[str, str]]:
    named = (role.partition(".") for role in sorted(roles))
    return [
        (flag, kind)
        for flag, _, kind in named
        if (kind in _REACH or kind in GAPPED) and f"{flag}.pseudo" not in roles
    ]


def _is_month(sentence: Sentence, index: int) -> bool:
    """Whether this is the "May" of a date."""
    units = sentence.units
    if units[index].text != "may":
        return False
    is_capital = index > 0 and sentence.text[slice(*sentence.span(index))] == "May"
    return units[index + 1].text[:1].isdigit() or (is_capital and units[index - 1].text.isalnum())


def _without_known(sentence: Sentence, scope: Iterable[int], flag: str) -> Iterator[int]:
    """Leave out of a scope what the writer takes for granted, such as "his diabetes"."""
    spared = False
    for index in scope:
        names = sentence.units[index].roles
        # "Possible spread from the tumor" takes the tumor for granted.
        words = (sentence.units[index - 1].text, sentence.units[index].text)
        spared = spared or (flag == "uncertain" and words in _GRANTED)
        spared = f"{flag}.spares" in names or (spared and "function" not in names)
        if not spared:
            yield index


# A quick test that never misses a date.
MAY_HOLD_DATE = re.compile(r"(?:19|20|'|/\d/|/\d\d/|in \d\d?/)\d\d")

_YEAR = r"(?:19|20)\d\d"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\b\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = re.compile(
    # The brackets are those that de-identification leaves.
    rf"""(?<![\w/])(?:\*\*date\[|\[\*\*)?(?:
        (?P<day>\d\d?/\d\d?/\d\d|{_YEAR}-\d\d?-\d\d?|(?<=in\ )\d\d?/\d\d(?!\ [a-z]+s\b)
            |(?:\d\d?[-/.]\d\d?[-/.]|{_MONTH}\ {_DAY},?\ |{_DAY}\ (?:of\ )?{_MONTH},?\ ){_YEAR})
        |(?P<years>(?:(?:from|between)\ )?{_YEAR}\ ?(?:-|to|until|and)\ ?{_YEAR})
        |(?:\d\d?/|{_MONTH},?\ (?:of\ )?)?{_YEAR}(?:'?s)?
        |'\d\d
    )(?![\w/])(?:\*{{0,2}}\])?""",
    re.IGNORECASE | re.VERBOSE,
)
_OPERATIONS = ("ectomy", "otomy", "ostomy", "plasty", "oscopy", "pexy", "rrhaphy", "desis")
_ITEM_ENDS = frozenset({"stop", "comma", "close"})
_LONGEST_ITEM = 8


def join_dates(text: str, units: list[Unit]) -> list[Unit]:
    """Each date becomes one unit, with the role "date" and, if it fits, "day" or "years"."""
    if not units or not MAY_HOLD_DATE.search(text, units[0].start, units[-1].end):
        return units
    joined, index = [], 0
    for match in _DATE.finditer(text, max(units[0].start - 1, 0), units[-1].end):
        first = index
        while index < len(units) and units[index].start < match.start():
            index += 1
        joined += units[first:index]
        first = index
        while index < len(units) and units[index].end <= match.end():
            index += 1
        if first < index:
            roles = frozenset({"date", match.lastgroup or "date"})
            joined.append(Unit("0", units[first].start, units[index - 1].end, roles))
    return joined + units[index:]


def date_cue(sentence: Sentence, date: int, flag: str) -> tuple[int, list[int]] | None:
    """Where the cue of a date starts, and its scope, if the date puts anything in the past."""
    units = sentence.units
    lead = units[date - 1]
    if "day" in units[date].roles:
        cue = date - (lead.text in ("on", "in"))
        return cue, list(_operations(sentence, around(sentence, cue, flag), flag))
    if "stop" in lead.roles and "colon" in units[date + 1].roles:
        # "2004: appendectomy". In front of anything else, it may be four minutes past eight.
        return date, list(_operations(sentence, items(sentence, date + 1, flag), flag))
    is_led = f"{flag}.dated" in lead.roles
    if not (is_led or "years" in units[date].roles or _ends_item(sentence, date, flag)):
        return None
    cue = date - is_led
    scope = list(around(sentence, cue, flag))
    after = next((index for index in scope if units[index].text in ("s / p", "status post")), None)
    if after is None and scope and units[min(scope) - 1].text in ("s / p", "status post"):
        after = min(scope) - 1
    if after is not None and any(_operations(sentence, scope, flag)):
        scope += statement_before(sentence, after)  # As in "CAD s/p CABG in 2007".
    return cue, scope


def _ends_item(sentence: Sentence, date: int, flag: str) -> bool:
    units, after = sentence.units, sentence.units[date + 1]
    word = date - 1 - (units[date - 1].text in ("(", DASH))
    word -= units[word].text.isdigit() and units[word - 1].text == "x"
    return (
        sentence.is_content(word)
        and units[word].text.isalpha()
        and f"{flag}.pseudo" not in units[word].roles
        and (after.text in ("with", "w", "w /", "on") or not _ITEM_ENDS.isdisjoint(after.roles))
        and not any("finite" in unit.roles for unit in units[max(0, date - _LONGEST_ITEM) : date])
    )


def _operations(sentence: Sentence, scope: Iterable[int], flag: str) -> Iterator[int]:
    """The phrases that name an operation, or that someone "underwent", or that "was placed"."""
    units = sentence.units
    for index in filter(sentence.is_content, scope):
        first = sentence.find(index, {"function"}, -1)
        stop = sentence.find(index, {"function"})
        verb = units[sentence.skip(stop, {"be", "have"})] if "finite" in units[stop].roles else None
        words = [*units[max(first, 0) : stop], *filter(None, [verb])]
        if any(f"{flag}.operations" in w.roles or w.text.endswith(_OPERATIONS) for w in words):
            yield index
