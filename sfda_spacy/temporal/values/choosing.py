"""Chooses which March or Monday is meant, by the tense and by what the text has named."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from typing import Any, NoReturn, cast

from . import placing
from .intervals import CALENDAR, DAY, Interval, around, rank
from .operators import DOCUMENT, EVENT, PREVIOUS, Named

# Without a date of writing, two-digit years run from 1940 to 2039.
_LAST_SHORT_YEAR = 2039
_YEARS_AHEAD = 10
# A day this close to the day of writing belongs there, whatever the text has named before it.
_RECENT = timedelta(days=21)
_JUST_PASSED = timedelta(days=3)
SIDES = ("past", "future")
# The tense of a deadline in a clause that has none. It lies ahead, unless it has only just passed.
DUE = "due"
AHEAD = ("future", "intended", DUE)
# With no tense to go by, a date further off than this could as well be in the other direction.
_CLEARLY_NEAREST = timedelta(days=61)
# A day without a year that falls this soon after a full date belongs to the same episode.
SAME_EPISODE = timedelta(days=120)


class Memory:
    """The times that later expressions count from: the day of writing, and those named so far.

    `assumed` stands in for any such day that the text does not give.
    """

    def __init__(self, written: datetime | None, assumed: datetime) -> None:
        self.written, self._assumed = written, around(assumed, "day")
        self.today = around(written, "day") if written else replace(self._assumed, frame=DOCUMENT)
        # Databases write midnight for a day with no clock time.
        timed = written and written.time() != time.min
        self.now = around(written, "minute") if written and timed else self.today
        self.previous: Interval | None = None
        self.quarter: Interval | None = None
        self.origins: dict[str, Interval] = {}
        self._latest_origin = datetime.min
        self._unknown = 0

    def remember(self, origin: str, day: Interval) -> None:
        """Note the day of an operation, an admission or the like."""
        self.origins.pop(origin, None)
        self.origins[origin] = day
        if day.frame == CALENDAR:
            self._latest_origin = max(self._latest_origin, day.start)

    def origin(self, name: str, days: int | None = None) -> Interval:
        """When an event was, or else a stand-in. `days` is the number of a day counted from it."""
        known = self.origins.get(name)
        if known and not (days is not None and self._is_long_past(known, days)):
            return known
        if name != EVENT:
            return replace(self._assumed, frame=name)
        self._unknown += 1
        return replace(self._assumed, frame=f"event {self._unknown}")

    def arrival(self) -> tuple[str, Interval] | None:
        """The presentation or admission last dated, which a history probably leads up to."""
        for name, day in reversed(self.origins.items()):
            if name in ("presentation", "admission") and not self._is_long_past(day):
                return name, replace(around(day.start, "day").like(day), sure=False)
        return None

    def _is_long_past(self, day: Interval, days: int = 0) -> bool:
        """The "POD 3" of this stay does not count from an operation in the patient's history."""
        gap = self._latest_origin - day.start
        return day.frame == CALENDAR and (gap - SAME_EPISODE).days > days


class EarlierTimeNeeded(Exception):  # noqa: N818  It is no error.
    """Raised by `NoMemory`."""


def _not_remembered(memory: Memory) -> NoReturn:
    raise EarlierTimeNeeded


class NoMemory(Memory):
    """Knows the day of writing alone, and so shows whether an expression needs any other time."""

    previous = quarter = origins = cast(Any, property(_not_remembered, lambda memory, value: None))


@dataclass(frozen=True, slots=True)
class Point:
    """An interval, `offset` away from the interval `base`, which `anchor` names."""

    interval: Interval
    anchor: str | None = None
    offset: str | None = None
    base: Interval | None = None

    def at(self, interval: Interval) -> Point:
        return Point(interval, self.anchor, self.offset, self.base)


class Chooser:
    def __init__(self, memory: Memory, tense: str) -> None:
        self.memory, self.tense = memory, tense

    def choose(self, named: Named) -> Point:
        return self._repeating(named) if named.cycle else Point(self._fixed(named))

    def _fixed(self, named: Named) -> Interval:
        if "century" in named:
            return around(datetime(max(named["century"] * 100 - 100, 1), 1, 1), "century")
        if "decade" in named:
            return around(datetime(self._year(named["decade"], "past"), 1, 1), "decade")
        year = self._year(named["year"], self.tense)
        found = placing.within(named, datetime(year, 1, 1))
        if year != self._year(named["year"], ""):
            found = replace(found, sure=False)  # Only the tense puts it in the last century.
        return other_year(named["kind"], found) if "kind" in named else found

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
        elif cycle == "week" and tense in AHEAD:
            direction = "future"
        found = placing.nearest(named, memory.today, direction).like(memory.today)
        if "hour" in named and cycle == "day" and memory.now.grain == "minute" and not found.margin:
            found = placing.nearest(named, memory.now, tense) if tense in SIDES else found
        elif named.get("hour") == 24 and cycle == "day" and tense == "past":
            found = placing.nearest(named, memory.today, "last").like(memory.today)
        elif (
            cycle == "week"
            and tense in ("", "present")
            and _gap(found, memory.today) >= timedelta()
        ):
            found = replace(found, sure=False)  # It may as well be the one to come.
        elif cycle == "year" and tense == "future" and found.grain == "day":
            # A plan for a day that has only just passed is more often late than a year ahead.
            last = placing.nearest(named, memory.today, "past").like(memory.today)
            if found.sure and timedelta() <= _gap(last, memory.today) < _JUST_PASSED:
                found = replace(last, sure=False)
        written = memory.written
        recent = written and cycle == "year" and abs(found.start - written) < _RECENT
        if not recent and (told := self._in_episode(named)):
            return Point(told, PREVIOUS)
        if tense == DUE and (cycle == "month" or _gap(found, memory.today) > _CLEARLY_NEAREST):
            found = placing.nearest(named, memory.today, "future").like(memory.today)
        elif cycle == "year" and direction not in SIDES:
            far = _gap(found, memory.today) > _CLEARLY_NEAREST
            # Far more is written of the past than of the future.
            if far and found.start > memory.today.start and tense != "intended" and found.sure:
                found = placing.nearest(named, memory.today, "past").like(memory.today)
            found = replace(found, sure=found.sure and not far)
        # "At night" is a habit more often than a date.
        if cycle == "day" and ("hour" not in named or memory.origins):
            found = replace(found, sure=False)
        return Point(found, DOCUMENT)

    def _in_episode(self, named: Named) -> Interval | None:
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
        if anchor.frame != CALENDAR or rank(anchor.grain) > rank("month") or anchor.margin:
            return None
        found = placing.nearest(named, anchor, "")
        if written and (self.tense in AHEAD or (self.tense == "past" and found.start > written)):
            return None
        return found if -SAME_EPISODE / 4 <= found.start - anchor.start <= SAME_EPISODE else None


def other_year(kind: str, year: Interval) -> Interval:
    """A fiscal or school year has a name, and no known days."""
    if year.frame != CALENDAR:
        return replace(year, value=kind + year.value)
    value = kind + year.value if year.grain == "year" else year.value
    return replace(year, value=value, frame=kind, sure=False)


def _gap(one: Interval, other: Interval) -> timedelta:
    return max(one.start - other.end, other.start - one.end)
