"""Evaluates operators to intervals of the calendar."""

from __future__ import annotations

import re
from dataclasses import replace

from . import placing
from .choosing import AHEAD, DUE, SIDES, Chooser, Point, other_year
from .intervals import (
    CALENDAR,
    DAY,
    MINUTE,
    Interval,
    around,
    duration,
    iso,
    length_of,
    moment_in,
    moved,
    rank,
)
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

_DIRECTIONS = {-1: "last", 0: "this", 1: "next"}


class Resolver(Chooser):
    """Raises ValueError or OverflowError for a time that no calendar has."""

    def point(self, time: Time) -> Point:
        match time:
            case Named():
                return self.choose(time)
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

    def boundary(self, time: Time) -> Point:
        """As a bound, "the end of July" is its last day, while "late July" stays a stretch."""
        if not (isinstance(time, Modified) and time.exact):
            return self.point(time)
        point = self.point(time.time)
        whole = point.interval
        moments = {"start": whole.start, "mid": whole.middle, "end": whole.end - MINUTE}
        day = moment_in(whole, moments[time.modifier])
        return point.at(replace(day, value=whole.value, sure=day.sure and time.modifier != "mid"))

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
        found = moved(anchor, Period(abs(sign), what), -1 if sign < 0 else 1)
        if rank(what) >= rank(anchor.grain):
            found = around(found.middle, what).like(anchor)
        if what == "fortnight":
            found = replace(found, end=found.end + 7 * DAY, sure=False)
        if not isinstance(step.anchor, str):
            return base.at(found)
        return Point(found, base.anchor, "-" * (sign < 0) + duration(abs(sign), what), anchor)

    def _step_to(self, what: Named, step: Step, base: Point) -> Point:
        sign = max(-1, min(step.sign, 1))
        anchor, cycle, direction = _as_day(base.interval), what.cycle, _DIRECTIONS[sign]
        if not sign and cycle == "week" and self.tense in SIDES:
            direction = self.tense
        if cycle == "day" and sign > 0:
            found = placing.within(what, anchor.start + DAY).like(anchor)
        else:
            found = placing.nearest(what, anchor, direction).like(anchor)
        sure = found.sure and rank(anchor.grain) <= rank(cycle)
        # On a Wednesday, "next Friday" is nine days away to most, and two to some.
        this_week = what.get("weekday", 6 * ("weekend" in what)) > anchor.start.isoweekday()
        if sign > 0 and this_week and step.anchor == DOCUMENT and not step.soonest:
            found, sure = placing.nearest(what, found, "next").like(anchor), False
        for _ in range(abs(step.sign) - 1):
            found = placing.nearest(what, found, direction).like(anchor)
        offset = "-" * (sign < 0) + duration(abs(step.sign), "day") if cycle == "day" else None
        return Point(replace(found, sure=sure), base.anchor, offset)

    def _shift(self, shift: Shift) -> Point:
        ahead = shift.sign > 0 and not self.tense and fields_of(shift.anchor).keys() == {"weekday"}
        resolver = Resolver(self.memory, DUE) if ahead else self
        base, period = resolver.boundary(shift.anchor), shift.period
        if base.anchor == DOCUMENT and shift.anchor == PREVIOUS and shift.sign < 0:
            base = self._anchor(EVENT)
        anchor = base.interval if isinstance(shift.anchor, Named) else _for(period, base.interval)
        found = moved(anchor, period, shift.sign)
        if shift.anchor == REPORTED and anchor.grain == "quarter":
            found = around(found.middle, "quarter").like(anchor)
        if period.modifier:
            margin = length_of(period.unit) * max(1, (period.count or 0) / 4)
            sure = found.sure and period.modifier == "approximate"
            found = replace(found, margin=found.margin + margin, sure=sure)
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
            margin = length_of("hour" if found.grain == "minute" else found.grain)
            return point.at(replace(found, margin=found.margin + margin))
        if modifier in ("FY", "SY"):
            return point.at(other_year(modifier, found))
        if modifier in ("earlier", "later", "rest") and found.start <= now.start < found.end:
            if modifier == "earlier":
                return point.at(replace(found, end=min(now.end, found.end)))
            if modifier == "later" and rank(found.grain) > rank("day"):
                found = placing.edge("end", found)
            start = now.start if rank(found.grain) < rank("day") else _as_day(now).start
            return point.at(replace(found, start=max(start, found.start)))
        if modifier in ("start", "mid", "end"):
            return point.at(placing.edge(modifier, found, share=2 + is_edge_of_year(modified)))
        return point.at(replace(found, sure=False))


def is_edge_of_year(time: Time) -> bool:
    """Whoever recalls "the end of 1989" means its last months, and not its last day."""
    return isinstance(time, Modified) and time.exact and fields_of(time).keys() == {"year"}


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


def _as_day(time: Interval) -> Interval:
    if rank(time.grain) >= rank("day"):
        return time
    return replace(around(time.start, "day").like(time), margin=time.margin // DAY * DAY)


def _for(period: Period, anchor: Interval) -> Interval:
    """Days and longer units count from a day, not from a minute of it."""
    return _as_day(anchor) if rank(period.unit) >= rank("day") else anchor
