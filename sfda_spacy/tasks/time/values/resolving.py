"""Resolves readings in the order of the text, remembering the times that later ones count from."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from . import placing
from .intervals import CALENDAR, DAY, Interval, around, duration, length_of, moved, rank
from .readings import Reading
from .vocabulary import words_of

DOCUMENT = "document"
PREVIOUS = "previous"

_SIGNS = {"last": -1, "this": 0, "next": 1}
# Without a date of writing, two-digit years run from 1940 to 2039.
_LAST_SHORT_YEAR = 2039
_YEARS_AHEAD = 10
# "A few" is taken as anything in this range.
_FEW = (2, 9)
# A day without a year that falls this soon after a full date continues its story.
_SAME_STORY = timedelta(days=120)
# Unless it is this close to the day of writing.
_TOPICAL = timedelta(days=21)


@dataclass(frozen=True, slots=True)
class Point:
    """An interval, `offset` away from the interval `base`, which `anchor` names."""

    interval: Interval
    anchor: str | None = None
    offset: str | None = None
    base: Interval | None = None


class Resolver:
    """`assumed` stands in for every day that the text counts from but does not give."""

    def __init__(self, date: datetime | None, assumed: datetime) -> None:
        self._date, self._assumed = date, around(assumed, "day")
        self._unknown = 0
        self.today = around(date, "day") if date else replace(self._assumed, frame=DOCUMENT)
        self.previous: Interval | None = None
        self._origins: dict[str, Interval] = {}
        self._latest_origin = datetime.min

    def remember(self, origin: str, time: Interval) -> None:
        """Note the day of an operation, an admission or the like."""
        self._origins.pop(origin, None)
        self._origins[origin] = time
        if time.frame == CALENDAR:
            self._latest_origin = max(self._latest_origin, time.start)

    def arrival(self) -> tuple[str, Interval] | None:
        """The presentation or admission last dated, which a history probably leads up to."""
        for name, time in reversed(self._origins.items()):
            if name in ("presentation", "admission") and not self._is_long_past(time):
                return name, replace(around(time.start, "day").like(time), sure=False)
        return None

    def point(self, reading: Reading, tense: str) -> Point:
        """Raises ValueError or OverflowError for a time that no calendar has."""
        found = self._point(reading, tense)
        interval = found.interval
        if reading.modifier:
            unit = reading.unit or ("hour" if interval.grain == "minute" else interval.grain)
            slack = length_of(unit) * max(1, (reading.count or 0) / 4)
            interval = replace(interval, slack=interval.slack + slack)
        sure = not reading.unsure and reading.modifier in ("", "approximate")
        return replace(found, interval=replace(interval, sure=interval.sure and sure))

    def _point(self, reading: Reading, tense: str) -> Point:
        if reading.vague:
            return Point(replace(self.today, sure=reading.vague == "PRESENT_REF"), DOCUMENT)
        if reading.century:
            return Point(around(datetime(reading.century * 100 - 99, 1, 1), "century"))
        if reading.decade is not None:
            return Point(around(datetime(self._year(reading.decade, "past"), 1, 1), "decade"))
        if reading.year is not None:
            return Point(placing.within(reading, datetime(self._year(reading.year, tense), 1, 1)))
        if not reading.unit:
            return self._named(reading, tense)
        base = self._counted(reading, tense)
        if not reading.levels():
            return base
        inner = placing.within(reading, base.interval.middle).like(base.interval)
        if rank(base.interval.grain) > rank(placing.cycle_of(reading)):
            return base
        return replace(base, interval=inner)

    def _year(self, year: int, tense: str) -> int:
        if year >= 100:
            return year
        last = _LAST_SHORT_YEAR
        if self._date:
            last = self._date.year + (0 if tense == "past" else _YEARS_AHEAD)
        return last - (last - year) % 100

    def _anchor(self, reading: Reading, tense: str) -> tuple[str, Interval]:
        known = self._origins.get(reading.origin)
        if known and not (reading.nth is not None and self._is_long_past(known, reading.nth)):
            return reading.origin, known
        if reading.origin and reading.origin != "event":
            # Day 3 of one course of treatment says nothing about day 5 of another.
            sure = reading.origin != "course" or reading.unit == "day"
            return reading.origin, replace(self._assumed, frame=reading.origin, sure=sure)
        if not (reading.story or reading.beside or reading.origin):
            return DOCUMENT, self.today
        if self.previous and not reading.origin:
            return PREVIOUS, self.previous
        if reading.story and tense == "future":
            return DOCUMENT, self.today
        self._unknown += 1
        return "event", replace(self._assumed, frame=f"event {self._unknown}")

    def _is_long_past(self, time: Interval, days: int = 0) -> bool:
        """The "POD 3" of this stay does not count from an operation in the patient's history."""
        gap = self._latest_origin - time.start
        return time.frame == CALENDAR and (gap - _SAME_STORY).days > days

    def _counted(self, reading: Reading, tense: str) -> Point:
        name, anchor = self._anchor(reading, tense)
        unit, count = reading.unit, reading.count
        if rank(unit) >= rank("day") > rank(anchor.grain):
            anchor = replace(
                around(anchor.start, "day").like(anchor), slack=anchor.slack // DAY * DAY
            )
        if reading.nth is not None:
            first = int(words_of("first-day").get((reading.origin,), 0))
            sign, count = 1, reading.nth - (first if unit == "day" else 0)
        elif step := reading.pointer or reading.story:
            sign, count = _SIGNS[step], abs(_SIGNS[step])
        else:
            sign = _SIGNS[reading.shift or reading.beside]
        low, high = _FEW if count is None else (count, reading.most or count)
        found = moved(anchor, sign * low, sign * high, unit)
        if (reading.pointer or reading.story) and rank(unit) >= rank(anchor.grain):
            found = around(found.middle, unit).like(anchor)
        offset = "-" * (sign < 0) + duration(count, unit)
        return Point(replace(found, sure=found.sure and count is not None), name, offset, anchor)

    def _named(self, reading: Reading, tense: str) -> Point:
        cycle = placing.cycle_of(reading)
        if direction := reading.pointer or reading.story:
            name, anchor = self._anchor(reading, tense)
            if rank(anchor.grain) < rank("day"):
                anchor = around(anchor.start, "day").like(anchor)
            if direction == "this" and cycle == "week" and tense in ("past", "future"):
                direction = tense
            found = placing.nearest(reading, anchor, direction).like(anchor)
            sure = found.sure and rank(anchor.grain) <= rank(cycle)
            offset = "-" * (direction == "last") + duration(abs(_SIGNS.get(direction, 0)), "day")
            return Point(replace(found, sure=sure), name, offset if cycle == "day" else None)
        direction = "past" if tense == "perfect" else tense
        if cycle == "day":
            direction = "this"
        elif reading.quarter and tense == "future":
            direction = ""  # A quarter's results are expected after it.
        elif cycle == "week":
            direction = "next" if tense == "future" else "past"
        found = placing.nearest(reading, self.today, direction).like(self.today)
        topical = self._date and cycle == "year" and abs(found.start - self._date) < _TOPICAL
        if not topical and (told := self._in_story(reading, cycle, tense)):
            return Point(told, PREVIOUS)
        # "At night" is a habit more often than a date.
        sure = cycle != "day" or (reading.hour is not None and not self._origins)
        return Point(replace(found, sure=sure), DOCUMENT)

    def _in_story(self, reading: Reading, cycle: str, tense: str) -> Interval | None:
        """A clock time on the day last named, or a day in the year last named."""
        anchor = self.previous
        if not anchor or cycle == "week":
            return None
        if cycle == "day":
            if rank(anchor.grain) > rank("day"):
                return None
            found = placing.within(reading, anchor.start)
            if anchor.start.hour >= 18 and found.start.hour < 6 and reading.hour is not None:
                found = placing.within(reading, anchor.start + DAY)
            return replace(found.like(anchor), sure=anchor.sure and reading.hour is not None)
        if cycle == "month" and rank(anchor.grain) <= rank("day"):
            return placing.nearest(reading, anchor, "future").like(anchor)
        if anchor.frame != CALENDAR or rank(anchor.grain) > rank("month") or anchor.slack:
            return None
        found = placing.nearest(reading, anchor, "")
        if self._date and (tense == "future" or (tense == "past" and found.start > self._date)):
            return None
        return found if -_SAME_STORY / 4 <= found.start - anchor.start <= _SAME_STORY else None
