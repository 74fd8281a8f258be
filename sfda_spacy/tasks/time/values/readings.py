"""What a time expression says, before any calendar is consulted."""

from __future__ import annotations

import re
from dataclasses import dataclass, fields, replace
from typing import Any

from .grammar import Phrase
from .intervals import PARTS
from .vocabulary import Words, number, words_of

_COUNTS = ("count", "most", "plus", "times")
_WHOLE = ("year", "decade", "century", "quarter", "semester", "month", "day", "weekday", "nth")
_CLOCK = re.compile(r"(\d\d??)[:.h]?(\d\d)(?::?\d\d(?:\.\d+)?)?")
# From coarse to fine. Two phrases make one expression only if they fill different levels.
_LEVELS = {
    "year": 0,
    "quarter": 1,
    "semester": 1,
    "season": 1,
    "month": 1,
    "holiday": 1,
    "day": 3,
    "weekend": 4,
    "weekday": 4,
    "part": 5,
    "hour": 6,
}
_UNIT_LEVELS = {"year": 0, "month": 1, "week": 3, "day": 4}
# British notes write three days as 3/7, three weeks as 3/52 and three months as 3/12.
_SHARE = re.compile(r"([1-9]\d?)/(7|12|52)")
_SHARE_UNITS = {"7": "day", "12": "month", "52": "week"}


@dataclass(frozen=True, slots=True)
class Reading:
    """`kind` is "point", "length", "frequency" or "vague".

    Five slots hold a direction: "last", "this" or "next". `pointer` (last week), `shift` (a week
    ago) and `reach` (the past week) count from the day of writing. `story` (the next day) and
    `beside` (a day later) count from a time in the text, or from an `origin` such as an operation.
    """

    kind: str
    year: int | None = None
    decade: int | None = None
    century: int | None = None
    semester: int | None = None
    quarter: int | None = None
    season: str = ""
    month: int | None = None
    holiday: str = ""
    day: int | None = None
    weekday: int | None = None
    weekend: str = ""
    part: str = ""
    hour: int | None = None
    minute: int | None = None
    half: str = ""
    unit: str = ""
    count: float | None = None
    most: float | None = None
    times: float | None = None
    nth: int | None = None
    pointer: str = ""
    shift: str = ""
    reach: str = ""
    story: str = ""
    beside: str = ""
    origin: str = ""
    edge: str = ""
    modifier: str = ""
    vague: str = ""
    unsure: str = ""

    def stated(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: value for name, value in values.items() if value not in (None, "")}

    def levels(self) -> set[int]:
        return {_LEVELS[name] for name in self.stated() if name in _LEVELS}

    def joined(self, other: Reading) -> Reading | None:
        """One reading for "Monday" and "at 9", and None for "Monday" and "Tuesday"."""
        if {self.kind, other.kind} != {"point"} or self.levels() & other.levels():
            return None
        for one, two in ((self, other), (other, self)):
            if one.decade is not None or one.century or not (one.levels() or one.unit):
                return None
            coarsest = min(two.levels(), default=-1)
            if one.unit and (two.unit or coarsest <= _UNIT_LEVELS.get(one.unit, 9)):
                return None
            if (one.pointer or one.story) and not one.unit and coarsest < min(one.levels()):
                return None
        levels = self.levels() | other.levels()
        # A day takes a year without a month only at the end of a range: "March 3-5, 2017".
        if 0 in levels and 1 not in levels and self.levels() != {3}:
            return None
        return replace(self, **other.stated())

    def plus(self, other: Reading) -> Reading | None:
        """One reading for "a year" and "3 months ago", and None for "a year" and "3 days"."""
        parts, smaller = PARTS.get(self.unit, (0, ""))
        counted = other.kind == "length" or other.shift or other.beside
        if self.kind != "length" or other.unit != smaller or not counted:
            return None
        if not self.count or not other.count or other.count >= parts:
            return None
        if self.most or other.most or other.reach or other.modifier:
            return None
        count = self.count * parts + other.count
        both = replace(other, count=count, reach=self.reach, modifier=self.modifier)
        # ISO 8601 cannot put days beside weeks, and a day's hours would need a clock to count from.
        whole = self.unit in ("week", "day")
        return both if whole else replace(both, count=count / parts, unit=self.unit)


def read_share(word: str, *, counted: bool) -> Reading | None:
    """The length that "3/52" is. "3/7" and "3/12" are dates, unless they are `counted`."""
    match = _SHARE.fullmatch(word)
    if not match or not (counted or match[2] == "52"):
        return None
    return Reading("length", count=int(match[1]), unit=_SHARE_UNITS[match[2]])


def read_phrase(phrase: Phrase, day_first: bool) -> Reading:
    slots: dict[str, Any] = {}
    for name, words in phrase.slots.items():
        if name == "digits":
            slots |= _date(words[0], day_first)
        elif name == "clock":
            slots |= _clock(words[0])
        elif name in _COUNTS:
            slots[name] = number(words)
        elif name in (*_WHOLE, "hour", "minute"):
            value = number(words)
            slots[name] = None if value is None else int(value)
        else:
            slots[name] = _word(name, words)
    if (plus := slots.pop("plus", None)) and slots.get("count"):
        slots["count"] += plus
    if "most" in slots and "count" not in slots:
        slots["count"] = slots.pop("most")
    return Reading(phrase.kind, **slots)


def _word(slot: str, words: Words) -> str:
    if slot == "edge" and len(words) > 1:
        edges = words_of("edge")
        return edges[edges.starting(words, int(words[0] == "the"))]
    if slot == "edge":
        return words_of("edge").get(words, words[0])
    if slot == "shift" and words == ("earlier",):
        return "last"
    return "" if words == ("the",) else words[0]


def _date(digits: str, day_first: bool) -> dict[str, int]:
    if digits.isdecimal():
        return {"year": int(digits[:4]), "month": int(digits[4:6]), "day": int(digits[6:])}
    parts = re.split(r"\D", digits)
    one, two, *rest = map(int, parts)
    if len(parts[0]) > 2:
        return dict(zip(("year", "month", "day"), (one, two, *rest), strict=False))
    if not rest and (two > 31 or parts[1] == "00"):
        return {"month": one, "year": two}
    month, day = (two, one) if day_first else (one, two)
    # 25/12 can only be read one way, whatever the setting.
    if month > 12 >= day:
        month, day = day, month
    return {"month": month, "day": day} | ({"year": rest[0]} if rest else {})


def _clock(digits: str) -> dict[str, Any]:
    match = _CLOCK.fullmatch(digits)
    if not match:
        return {}
    hour = int(match[1])
    # 09:30 and 1130 are on the 24-hour clock, while 9:30 could be either.
    full = digits[0] == "0" or hour >= 12 or (digits.isdecimal() and len(digits) > 3)
    return {"hour": hour, "minute": int(match[2])} | ({"half": "24"} if full else {})
