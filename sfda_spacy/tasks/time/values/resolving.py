"""Evaluates operators to intervals of the calendar."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from . import placing
from .intervals import CALENDAR, DAY, Interval, around, duration, iso, length_of, moved, rank
from .memory import SAME_STORY, Memory
from .operators import (
    DOCUMENT,
    EVENT,
    PREVIOUS,
    REPORTED,
    Intersection,
    Modified,
    Named,
    Nth,
    Period,
    Shift,
    Step,
    Time,
    Vague,
    fields_of,
)
from .vocabulary import words_of

# Without a date of writing, two-digit years run from 1940 to 2039.
_LAST_SHORT_YEAR = 2039
_YEARS_AHEAD = 10
# A day this close to the day of writing belongs there, whatever the text has named before it.
_TOPICAL = timedelta(days=21)
_SIDES = ("past", "future")
# The tense of a deadline in a clause that has none. It lies ahead, unless it has only just passed.
DUE = "due"
AHEAD = ("future", "intended", DUE)
# With no tense to go by, a date further off than this could as well be in the other direction.
_PLAINLY_NEAREST = timedelta(days=61)
_DIRECTIONS = {-1: "last", 0: "this", 1: "next"}


@dataclass(frozen=True, slots=True)
class Point:
    """An interval, `offset` away from the interval `base`, which `anchor` names."""

    interval: Interval
    anchor: str | None = None
    offset: str | None = None
    base: Interval | None = None

    def at(self, interval: Interval) -> Point:
        return Point(interval, self.anchor, self.offset, self.base)


class Resolver:
    """Raises ValueError or OverflowError for a time that no calendar has."""

    def __init__(self, memory: Memory, tense: str) -> None:
        self.memory, self.tense = memory, tense

    def point(self, time: Time) -> Point:
        match time:
            case Named():
                return self._repeating(time) if time.cycle else Point(self._fixed(time))
            case Step():
                return self._step(time)
            case Shift():
                return self._shift(time)
            case Nth():
                return self._nth(time)
            case Modified():
                return self._modified(time)
            case Intersection():
                outer = self.point(time.outer)
                return outer.at(
                    placing.within(time.what, outer.interval.middle).like(outer.interval)
                )
            case Vague():
                return Point(replace(self.memory.now, sure=time.value == "PRESENT_REF"), DOCUMENT)
        return self._anchor(time)

    def _anchor(self, name: str) -> Point:
        memory = self.memory
        if name == REPORTED and memory.quarter:
            return Point(replace(memory.quarter, sure=False), PREVIOUS)
        if name == PREVIOUS and memory.previous:
            return Point(memory.previous, PREVIOUS)
        if name in (DOCUMENT, REPORTED) or (name == PREVIOUS and self.tense in AHEAD):
            return Point(memory.now, DOCUMENT)
        name = EVENT if name == PREVIOUS else name
        return Point(memory.origin(name), name)

    def _fixed(self, named: Named) -> Interval:
        if "century" in named:
            return around(datetime(max(named["century"] * 100 - 100, 1), 1, 1), "century")
        if "decade" in named:
            return around(datetime(self._year(named["decade"], "past"), 1, 1), "decade")
        year = self._year(named["year"], self.tense)
        found = placing.within(named, datetime(year, 1, 1))
        if year != self._year(named["year"], ""):
            found = replace(found, sure=False)  # Only the tense puts it in the last century.
        return _other_year(named["kind"], found) if "kind" in named else found

    def _year(self, year: int, tense: str) -> int:
        if year >= 100:
            return year
        last = _LAST_SHORT_YEAR
        if written := self.memory.written:
            last = written.year + (0 if tense == "past" else _YEARS_AHEAD)
        return last - (last - year) % 100

    def _repeating(self, named: Named) -> Point:
        memory, cycle, tense = self.memory, named.cycle, self.tense
        direction = "past" if tense == "perfect" else tense
        if cycle == "day":
            direction = "this"
        elif "quarter" in named and tense == "future":
            direction = ""  # A quarter's results are expected after it.
        elif "weekday" in named and cycle == "week":
            direction = {"future": "next", DUE: "next", "intended": "future"}.get(tense, "past")
        found = placing.nearest(named, memory.today, direction).like(memory.today)
        if "hour" in named and cycle == "day" and memory.now.grain == "minute" and not found.slack:
            found = placing.nearest(named, memory.now, tense) if tense in _SIDES else found
        elif named.get("hour") == 24 and cycle == "day" and tense == "past":
            found = placing.nearest(named, memory.today, "last").like(memory.today)
        elif (
            cycle == "week"
            and tense in ("", "present")
            and _gap(found, memory.today) >= timedelta()
        ):
            found = replace(found, sure=False)  # It may as well be the one to come.
        written = memory.written
        topical = written and cycle == "year" and abs(found.start - written) < _TOPICAL
        if not topical and (told := self._in_story(named)):
            return Point(told, PREVIOUS)
        if tense == DUE and (cycle == "month" or _gap(found, memory.today) > _PLAINLY_NEAREST):
            found = placing.nearest(named, memory.today, "future").like(memory.today)
        elif cycle == "year" and direction not in _SIDES:
            far = _gap(found, memory.today) > _PLAINLY_NEAREST
            # Far more is written of the past than of the future.
            if far and found.start > memory.today.start and tense != "intended" and found.sure:
                found = placing.nearest(named, memory.today, "past").like(memory.today)
            found = replace(found, sure=found.sure and not far)
        # "At night" is a habit more often than a date.
        if cycle == "day" and ("hour" not in named or memory.origins):
            found = replace(found, sure=False)
        return Point(found, DOCUMENT)

    def _in_story(self, named: Named) -> Interval | None:
        """A clock time on the day last named, or a day in the year last named."""
        anchor, cycle, written = self.memory.previous, named.cycle, self.memory.written
        if not anchor or cycle == "week":
            return None
        if cycle == "day":
            if rank(anchor.grain) > rank("day"):
                return None
            found = placing.within(named, anchor.start)
            if anchor.start.hour >= 18 and found.start.hour < 6 and "hour" in named:
                found = placing.within(named, anchor.start + DAY)
            return replace(found.like(anchor), sure=anchor.sure and "hour" in named)
        if cycle == "month" and rank(anchor.grain) <= rank("day"):
            return placing.nearest(named, anchor, "future").like(anchor)
        if anchor.frame != CALENDAR or rank(anchor.grain) > rank("month") or anchor.slack:
            return None
        found = placing.nearest(named, anchor, "")
        if written and (self.tense in AHEAD or (self.tense == "past" and found.start > written)):
            return None
        return found if -SAME_STORY / 4 <= found.start - anchor.start <= SAME_STORY else None

    def _step(self, step: Step) -> Point:
        base, what, sign = self.point(step.anchor), step.what, step.sign
        # With no time named before it, "the next month" and "the day" count from the present.
        long = rank(what if isinstance(what, str) else what.cycle) > rank("day")
        over = self.tense == "past" and "holiday" not in fields_of(step)
        if step.anchor == PREVIOUS and base.anchor == EVENT and bool(sign) == long and not over:
            base = Point(replace(self.memory.today, sure=False), DOCUMENT)
        anchor = base.interval
        if what == "weekend":
            return base.at(placing.weekend_of(anchor).like(anchor))
        if isinstance(what, Named):
            return self._step_to(what, step, base)
        if step.anchor == REPORTED and base.anchor == DOCUMENT and self.tense != "future":
            sign = -1
        found = moved(anchor, Period(abs(sign), what), sign)
        if rank(what) >= rank(anchor.grain):
            found = around(found.middle, what).like(anchor)
        if not isinstance(step.anchor, str):
            return base.at(found)
        return Point(found, base.anchor, "-" * (sign < 0) + duration(abs(sign), what), anchor)

    def _step_to(self, what: Named, step: Step, base: Point) -> Point:
        sign = step.sign
        anchor, cycle, direction = _as_day(base.interval), what.cycle, _DIRECTIONS[sign]
        if not sign and cycle == "week" and self.tense in _SIDES:
            direction = self.tense
        if cycle == "day" and sign > 0:
            found = placing.within(what, anchor.start + DAY).like(anchor)
        else:
            found = placing.nearest(what, anchor, direction).like(anchor)
        sure = found.sure and rank(anchor.grain) <= rank(cycle)
        # On a Wednesday, "next Friday" is nine days away to most, and two to some.
        this_week = what.get("weekday", 0) > anchor.start.isoweekday()
        if sign > 0 and this_week and step.anchor == DOCUMENT and not step.soonest:
            found, sure = placing.nearest(what, found, "next").like(anchor), False
        offset = "-" * (sign < 0) + duration(abs(sign), "day") if cycle == "day" else None
        return Point(replace(found, sure=sure), base.anchor, offset)

    def _shift(self, shift: Shift) -> Point:
        ahead = shift.sign > 0 and not self.tense and fields_of(shift.anchor).keys() == {"weekday"}
        resolver = Resolver(self.memory, DUE) if ahead else self
        base, period = resolver.point(shift.anchor), shift.period
        if base.anchor == DOCUMENT and shift.anchor == PREVIOUS and shift.sign < 0:
            base = self._anchor(EVENT)
        anchor = base.interval if isinstance(shift.anchor, Named) else _for(period, base.interval)
        found = moved(anchor, period, shift.sign)
        if shift.anchor == REPORTED and anchor.grain == "quarter":
            found = around(found.middle, "quarter").like(anchor)
        if period.modifier:
            slack = length_of(period.unit) * max(1, (period.count or 0) / 4)
            sure = found.sure and period.modifier == "approximate"
            found = replace(found, slack=found.slack + slack, sure=sure)
        name = base.anchor if isinstance(shift.anchor, str) else PREVIOUS
        return Point(found, name, "-" * (shift.sign < 0) + iso(period), anchor)

    def _nth(self, nth: Nth) -> Point:
        if not isinstance(nth.outer, str) or isinstance(nth.what, Named):
            outer = self.point(nth.outer)
            found = placing.nth(nth.number, nth.what, outer.interval, nth.count)
            return outer.at(found.like(outer.interval))
        first = words_of("first-day").single.get(nth.outer, 0) if nth.what == "day" else 0
        period = Period(abs(nth.number - first), nth.what)
        anchor = _for(period, self.memory.origin(nth.outer, nth.number))
        found = moved(anchor, period, 1 if nth.number >= first else -1)
        # Week 3 of one course of treatment says nothing about week 5 of another.
        sure = found.sure and (nth.outer != "course" or nth.what == "day")
        return Point(replace(found, sure=sure), nth.outer, iso(period), anchor)

    def _modified(self, modified: Modified) -> Point:
        point, modifier = self.point(modified.time), modified.modifier
        found, now = point.interval, self.memory.now
        if modifier == "approximate":
            slack = length_of("hour" if found.grain == "minute" else found.grain)
            return point.at(replace(found, slack=found.slack + slack))
        if modifier in ("FY", "SY"):
            return point.at(_other_year(modifier, found))
        if modifier in ("earlier", "later", "rest") and found.start <= now.start < found.end:
            if modifier == "earlier":
                return point.at(replace(found, end=min(now.end, found.end)))
            if modifier == "later" and rank(found.grain) > rank("day"):
                found = placing.edge("end", found)
            start = now.start if rank(found.grain) < rank("day") else _as_day(now).start
            return point.at(replace(found, start=max(start, found.start)))
        if modifier in ("start", "mid", "end"):
            return point.at(placing.edge(modifier, found))
        return point.at(replace(found, sure=False))


def value_of(time: Time, interval: Interval) -> str:
    """The value, with an X for every digit that rests on an assumed day."""
    if isinstance(time, Vague):
        return time.value
    if interval.frame in (CALENDAR, "FY", "SY"):
        return interval.value
    fields = fields_of(time)
    day, mark, clock = interval.value.partition("T")
    if fields.keys() & {"month", "season", "quarter"}:
        day = "XXXX" + day[4:]
    elif "day" in fields:
        day = "XXXX-XX" + day[7:]
    else:
        day = f"XXXX-WXX-{fields['weekday']}" if "weekday" in fields else re.sub(r"\d", "X", day)
    return day + mark + clock


def _other_year(kind: str, year: Interval) -> Interval:
    """A fiscal or school year has a name, and no known days."""
    if year.frame != CALENDAR:
        return replace(year, value=kind + year.value)
    value = kind + year.value if year.grain == "year" else year.value
    return replace(year, value=value, frame=kind, sure=False)


def _gap(one: Interval, other: Interval) -> timedelta:
    return max(one.start - other.end, other.start - one.end)


def _as_day(time: Interval) -> Interval:
    if rank(time.grain) >= rank("day"):
        return time
    return replace(around(time.start, "day").like(time), slack=time.slack // DAY * DAY)


def _for(period: Period, anchor: Interval) -> Interval:
    """Days and longer units count from a day, not from a minute of it."""
    return _as_day(anchor) if rank(period.unit) >= rank("day") else anchor
