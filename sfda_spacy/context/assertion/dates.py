"""Dates with a year, which put a finding in the past. One with a day does so only to an operation.

"Admitted on 3/4/2019 with pneumonia" tells of this stay, and "pneumonia in 2019" of an earlier one.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from ..negation.matching import Unit
from ..negation.sentence import Sentence
from ..negation.tokens import DASH
from .reach import around, items, statement_before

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
