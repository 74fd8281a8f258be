"""Stretches of the calendar, and their ISO 8601 forms."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Literal

from dateutil.relativedelta import relativedelta

from .operators import Period

CALENDAR = "calendar"
DAY = timedelta(days=1)
MINUTE = timedelta(minutes=1)

# From fine to coarse: each unit as a number of the ISO 8601 unit that writes it.
_UNITS = {
    "second": (1, "seconds"),
    "minute": (1, "minutes"),
    "hour": (1, "hours"),
    "day": (1, "days"),
    "week": (1, "weeks"),
    "fortnight": (2, "weeks"),
    "month": (1, "months"),
    "quarter": (3, "months"),
    "year": (1, "years"),
    "decade": (10, "years"),
    "century": (100, "years"),
}
_RANKS = {unit: number for number, unit in enumerate(_UNITS)} | {"weekend": 4, "half": 7}
_DAYS_IN_MONTH = 30
# "A few" is taken as anything in this range.
_FEW = (2, 9)
# How many of the next unit make up each one.
PARTS = {
    "year": (12, "month"),
    "week": (7, "day"),
    "day": (24, "hour"),
    "hour": (60, "minute"),
    "minute": (60, "second"),
}


@dataclass(frozen=True, slots=True)
class Interval:
    """From `start` up to, but without, `end`. `value` names it as TimeML does.

    If `frame` is not "calendar", the dates count from an assumed day, and can be compared only
    with others of that frame.

    `margin` is how far "two months ago" may be off, and `sure` is False
    where the reading itself is a guess.
    """

    start: datetime
    end: datetime
    grain: str
    value: str
    frame: str = CALENDAR
    margin: timedelta = timedelta()
    sure: bool = True

    @property
    def middle(self) -> datetime:
        return self.start + (self.end - self.start) / 2

    def like(self, anchor: Interval) -> Interval:
        """This interval, with the frame and the uncertainty of the one it was counted from."""
        if anchor.frame == self.frame and anchor.sure and not anchor.margin:
            return self
        sure = self.sure and anchor.sure
        return replace(self, frame=anchor.frame, margin=self.margin + anchor.margin, sure=sure)


def rank(unit: str) -> int:
    return _RANKS[unit]


@lru_cache(maxsize=1024)
def delta(count: float, unit: str) -> relativedelta | timedelta:
    size, name = _UNITS[unit]
    amount = count * size
    if name in ("months", "years"):
        months = round(amount * (12 if name == "years" else 1), 6)
        days = round((months - int(months)) * _DAYS_IN_MONTH)
        return relativedelta(months=int(months), days=days)
    return timedelta(seconds=round(timedelta(**{name: amount}).total_seconds()))


def duration(count: float | None, unit: str) -> str:
    """Such as P3D or PT1H30M. An unknown count is an X, as in TimeML."""
    size, name = _UNITS[unit]
    lead, letter = "PT" if rank(unit) < rank("day") else "P", name[0].upper()
    if count is None:
        return f"{lead}X{letter}"
    if name in ("years", "hours", "minutes") and count % 1:
        parts, smaller = PARTS[name[:-1]]
        whole, rest = divmod(round(count * size * parts), parts)
        tail = f"{rest}{smaller[0].upper()}" * bool(rest)
        return lead + f"{whole}{letter}" * bool(whole or not rest) + tail
    return lead + f"{count * size:.4f}".rstrip("0").rstrip(".") + letter


def iso(period: Period) -> str:
    """A period as ISO 8601 writes it. Of a range, that is the shorter end."""
    found = duration(period.count, period.unit)
    if not period.rest:
        return found
    return found + iso(period.rest).removeprefix("PT" if "T" in found else "P")


def around(moment: datetime, unit: str) -> Interval:
    """The day, week, month or other unit of the calendar that holds a moment."""
    day = moment.replace(hour=0, minute=0, second=0, microsecond=0)
    year = f"{day.year:04}"
    if rank(unit) < rank("day"):
        start, unit = moment.replace(second=0, microsecond=0), "minute"
        value = start.isoformat(timespec="minutes")
    elif unit == "day":
        start, value = day, day.date().isoformat()
    elif unit in ("week", "fortnight"):
        start, unit = day - DAY * day.weekday(), "week"
        value = "{:04}-W{:02}".format(*day.isocalendar())
    elif unit == "month":
        start, value = day.replace(day=1), f"{year}-{day.month:02}"
    elif unit == "quarter":
        passed = (day.month - 1) // 3
        start, value = day.replace(month=passed * 3 + 1, day=1), f"{year}-Q{passed + 1}"
    else:
        size = _UNITS[unit][0]
        start, value = datetime(day.year // size * size, 1, 1), year[: 5 - len(str(size))]
    return Interval(start, start + delta(1, unit), unit, value)


def moment_in(time: Interval, moment: datetime) -> Interval:
    """The day or the minute at `moment`, as finely and as surely as `time` is known."""
    return around(moment, "day" if rank(time.grain) >= rank("day") else "minute").like(time)


def moved(anchor: Interval, period: Period, sign: int) -> Interval:
    """An interval moved on (1) or back (-1) by a period. A range of counts widens it."""
    unit, count = period.unit, period.count
    counts = _FEW if count is None else (count, period.most or count)
    low, high = sorted(sign * count for count in counts)
    start = _add(anchor.start, low, period)
    # Moving the last moment, not the one after it, keeps 31 March less a month in February.
    end = _add(anchor.end - MINUTE, high, period) + MINUTE
    if anchor.grain == "day" and abs(start - anchor.start) < DAY / 4:
        start, end = anchor.start, anchor.end
    if period.rest:
        return moved(replace(anchor, start=start, end=end), period.rest, sign)
    # "Half a century ago" names a year, and not the century that holds it.
    named = max(min(unit, "year", key=rank), anchor.grain, key=rank)
    value = around(start + (end - start) / 2, named).value
    margin = anchor.margin + (length_of(unit) / 2 if rank(unit) > rank("day") else timedelta())
    # Hours counted from a whole day may end on the day beside it.
    sure = count is not None and (rank(unit) >= rank("day") or anchor.grain == "minute")
    return Interval(start, end, anchor.grain, value, anchor.frame, margin, sure and anchor.sure)


def _add(moment: datetime, count: float, period: Period) -> datetime:
    if not period.working:
        return moment + delta(count, period.unit)
    import numpy as np

    roll: Literal["forward", "backward"] = "backward" if count > 0 else "forward"
    days = np.busday_offset(moment.date(), int(count), roll) - np.datetime64(moment.date())
    return moment + DAY * int(days.astype(int))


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


def length_of(unit: str) -> timedelta:
    """About how long a unit lasts."""
    day = datetime(2001, 4, 1)
    return day + delta(1, unit) - day


def first_moment(interval: Interval) -> str:
    return _written(interval.start, interval.grain)


def last_moment(interval: Interval) -> str:
    return _written(interval.end - MINUTE, interval.grain)


def _written(moment: datetime, grain: str) -> str:
    timed = rank(grain) < rank("day")
    return moment.isoformat(timespec="minutes") if timed else moment.date().isoformat()
