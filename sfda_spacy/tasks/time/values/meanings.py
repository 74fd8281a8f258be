"""What a function word makes of a time: a start, an end and a length."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from .expressions import Expression
from .intervals import CALENDAR, DAY, MINUTE, Interval, around, delta, duration, moved, rank
from .ranges import between, ends_of
from .readings import Reading
from .resolving import DOCUMENT, Point, Resolver


@dataclass(frozen=True, slots=True)
class Meaning:
    """An event starts no sooner than `opening` does, and ends no later than `closing`.

    With `fills`, it lasts all the way from one to the other. `values` has one entry for each core,
    and `named` is the time that "two days later" would count from.
    """

    values: tuple[str | None, ...]
    opening: Interval | None = None
    closing: Interval | None = None
    length: str | None = None
    fills: bool = False
    anchor: str | None = None
    offset: str | None = None
    named: Interval | None = None


def meaning_of(item: Expression, resolver: Resolver) -> Meaning:
    reading = item.core.reading
    try:
        if reading.kind == "vague":
            return Meaning((reading.vague,), anchor=DOCUMENT)
        if reading.kind == "frequency":
            return Meaning((_frequency(reading),))
        if reading.kind == "length":
            return _length(item, resolver)
        if item.other and item.function in ("from-to", "between"):
            return _range(item, item.other.reading, resolver)
        return _point(item, resolver)
    except (ValueError, OverflowError):
        return Meaning((None, None) if item.other else (None,))


def _point(item: Expression, resolver: Resolver) -> Meaning:
    reading, function = item.core.reading, item.function
    tense = "past" if function == "since" else item.tense
    if function in ("until", "by") and tense != "past":
        tense = "future"
    values: tuple[str | None, ...] = ()
    if item.other:
        base = resolver.point(item.other.reading, tense)
        resolver.previous = base.interval
        values = (_value(item.other.reading, base),)
    point = resolver.point(reading, tense)
    time = point.interval
    # TimeML takes the "two days" of "two days after surgery" as a length.
    apart = item.core.stop < item.stop and reading.beside
    value = duration(reading.count, reading.unit) if apart else _value(reading, point)
    found = Meaning((value, *values), time, time, None, False, point.anchor, point.offset, time)
    if function == "for" and reading.beside and point.base:
        start, end = (time, point.base) if reading.beside == "last" else (point.base, time)
        apart_by = duration(reading.count, reading.unit)
        return replace(found, opening=start, closing=end, length=apart_by, named=None)
    if function == "since":
        today = resolver.today
        closing = today if today.frame == time.frame and today.end > time.start else None
        return replace(found, closing=closing, length=between(time, closing))
    if function == "after":
        return replace(found, opening=_beside(time, time.end), closing=None)
    if function == "before":
        return replace(found, opening=None, closing=_beside(time, time.start - _step(time)))
    if function in ("until", "by"):
        return replace(found, opening=None)
    if function == "from":
        return replace(found, closing=None)
    # "The next day" of a time known to the year lies somewhere in a year, but does not last one.
    inside = reading.unit and rank(reading.unit) < rank(time.grain)
    counted = reading.shift or reading.beside or reading.nth or inside
    length = _whole(time) if rank(time.grain) >= rank("day") and not counted else None
    return replace(found, length=length, fills=function == "throughout")


def _range(item: Expression, right: Reading, resolver: Resolver) -> Meaning:
    left = item.core.reading
    first, last = ends_of(left, right, item.tense, resolver)
    start, end = first.interval, last.interval
    values = (_value(left, first), right.vague or _value(right, last))
    if start.frame == end.frame and end.end <= start.start:
        return Meaning(values)
    fills = item.function == "from-to"
    return Meaning(values, start, end, between(start, end), fills, first.anchor, first.offset, end)


def _length(item: Expression, resolver: Resolver) -> Meaning:
    reading, function, tense = item.core.reading, item.function, item.tense
    value = duration(reading.count, reading.unit)
    if reading.count is None:
        return Meaning((value,))
    ahead = tense in ("future", "") and not reading.reach
    if (function == "in" and ahead) or function == "after":
        # "After three days" may count from a time that the text does not give.
        later = replace(reading, beside="next", unsure="yes")
        point = resolver.point(replace(reading, shift="next") if function == "in" else later, tense)
        time = point.interval
        return Meaning((value,), time, time, None, False, point.anchor, point.offset, time)
    running = (function, tense) in (("for", "perfect"), ("history", "present"), ("history", ""))
    running = running or function == "since"
    back = reading.reach == "last" or (running and not reading.reach)
    forth = (reading.reach == "next" and tense != "past") or (function, tense) == (
        "within",
        "future",
    )
    anchor, near = DOCUMENT, resolver.today
    if (function, tense) == ("history", "past") and (arrival := resolver.arrival()):
        (anchor, near), back = arrival, True
    if not back and not forth:
        return Meaning((value,), length=value)
    count = (reading.most or reading.count) * (-1 if back else 1)
    try:
        far = moved(near, count, count, reading.unit)
    except (ValueError, OverflowError):
        return Meaning((value,), length=value)
    far = replace(far, sure=far.sure and reading.modifier in ("", "approximate"))
    opening, closing = (far, near) if back else (near, far)
    fills = function in ("for", "history") and not reading.most
    return Meaning((value,), opening, closing, value, fills, anchor, "-" * back + value)


def _frequency(reading: Reading) -> str:
    part = f"T{reading.part}" if reading.part else ""
    if reading.weekday:
        return f"XXXX-WXX-{reading.weekday}{part}"
    if reading.month or reading.season:
        return f"XXXX-{reading.season or format(reading.month, '02')}"
    return f"XXXX-XX-XX{part}" if part else duration(reading.count, reading.unit)


def _value(reading: Reading, point: Point) -> str:
    """The value, with an X for every digit that rests on an assumed day."""
    day, mark, clock = point.interval.value.partition("T")
    if point.interval.frame == CALENDAR:
        return point.interval.value
    if 1 in reading.levels() and not reading.holiday.isalpha():
        day = "XXXX" + day[4:]
    elif reading.day:
        day = "XXXX-XX" + day[7:]
    else:
        day = f"XXXX-WXX-{reading.weekday}" if reading.weekday else re.sub(r"\d", "X", day)
    return day + mark + clock


def _step(time: Interval) -> timedelta:
    return DAY if rank(time.grain) >= rank("day") else MINUTE


def _beside(time: Interval, moment: datetime) -> Interval:
    return around(moment, "day" if _step(time) == DAY else "minute").like(time)


def _whole(time: Interval) -> str:
    if time.start + delta(1, time.grain) == time.end:
        return duration(1, time.grain)
    return duration((time.end - time.start).days, "day")
