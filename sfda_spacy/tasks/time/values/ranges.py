"""The two ends of a range, each of which may leave out what the other says."""

from __future__ import annotations

from dataclasses import replace

from . import placing
from .intervals import CALENDAR, Interval, duration, rank
from .readings import Reading
from .resolving import Point, Resolver


def ends_of(left: Reading, right: Reading, tense: str, resolver: Resolver) -> tuple[Point, Point]:
    if left.hour is not None and right.hour is not None and not left.half:
        left = replace(left, half=right.half if left.hour % 12 <= right.hour % 12 else "MO")
    if right.day is not None and right.year is not None and right.month is None:
        right = replace(right, month=left.month)
    # In "3 to 5 March 2019" the end says more than the start.
    coarser = _recurs(left) and min(right.levels(), default=9) < min(left.levels())
    if coarser and not _is_other_weekday(left, right):
        last = resolver.point(right, tense)
        return _counted_from(last, left, "past"), last
    first = resolver.point(left, tense)
    if _recurs(right) and not _is_other_weekday(right, left):
        return first, _counted_from(first, right, "future")
    if right.year is not None and right.year < 100 and right.month is None:
        year = first.interval.start.year
        right = replace(right, year=year + (right.year - year) % 100)
    return first, resolver.point(right, tense)


def between(start: Interval, end: Interval | None) -> str | None:
    """The time from one to the other, in the coarser of their units."""
    if end is None or start.frame != end.frame:
        return None
    grain, one, two = max(start.grain, end.grain, key=rank), start.start, end.start
    if grain == "minute":
        return duration((two - one).total_seconds() / 3600, "hour")
    if start.frame != CALENDAR:
        return None
    if rank(grain) >= rank("year"):
        return duration(two.year - one.year, "year")
    if rank(grain) >= rank("month"):
        return duration((two.year - one.year) * 12 + two.month - one.month, "month")
    return duration((two.date() - one.date()).days, "day")


def _recurs(reading: Reading) -> bool:
    """Whether it names something that comes round again, and does not say which time."""
    fixed = reading.year is not None or reading.unit or reading.pointer or reading.story
    return bool(reading.levels()) and not fixed


def _is_other_weekday(reading: Reading, other: Reading) -> bool:
    """The Thursday of "from 4 March to Thursday" is near the day of writing, not 4 March."""
    return bool(reading.weekday and not reading.day and other.day)


def _counted_from(other: Point, reading: Reading, direction: str) -> Point:
    found = placing.nearest(reading, other.interval, direction).like(other.interval)
    return Point(found, other.anchor)
