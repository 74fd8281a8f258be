"""Stretches of the calendar, and their ISO 8601 forms."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from dateutil.relativedelta import relativedelta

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
_DAYS_IN_MONTH = 30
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

    Outside the `frame` "calendar" the dates rest on an assumed day, and mean something only beside
    those of the same frame. `slack` is how far "two months ago" may be off, and `sure` is False
    where the reading itself is a guess.
    """

    start: datetime
    end: datetime
    grain: str
    value: str
    frame: str = CALENDAR
    slack: timedelta = timedelta()
    sure: bool = True

    @property
    def middle(self) -> datetime:
        return self.start + (self.end - self.start) / 2

    def like(self, anchor: Interval) -> Interval:
        """This interval, known no better than the one that it was counted from."""
        sure = self.sure and anchor.sure
        return replace(self, frame=anchor.frame, slack=self.slack + anchor.slack, sure=sure)


def rank(unit: str) -> int:
    return list(_UNITS).index(unit)


def delta(count: float, unit: str) -> relativedelta:
    size, name = _UNITS[unit]
    amount = count * size
    if name in ("months", "years"):
        months = round(amount * (12 if name == "years" else 1), 6)
        days = round((months - int(months)) * _DAYS_IN_MONTH)
        return relativedelta(months=int(months), days=days)
    return relativedelta(seconds=round(timedelta(**{name: amount}).total_seconds()))


def duration(count: float | None, unit: str) -> str:
    """Such as P3D or PT1H30M. An unknown count is an X, as in TimeML."""
    size, name = _UNITS[unit]
    lead, letter = "PT" if rank(unit) < rank("day") else "P", name[0].upper()
    if count is None:
        return f"{lead}X{letter}"
    if name in ("years", "hours", "minutes"):
        parts, smaller = PARTS[name[:-1]]
        whole, rest = divmod(round(count * size * parts), parts)
        tail = f"{rest}{smaller[0].upper()}" * bool(rest)
        return lead + f"{whole}{letter}" * bool(whole or not rest) + tail
    return lead + f"{count * size:.4f}".rstrip("0").rstrip(".") + letter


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


def moved(anchor: Interval, count: float, most: float, unit: str) -> Interval:
    """An interval moved by between `count` and `most` units. Negative counts move it back."""
    low, high = sorted((count, most))
    start = anchor.start + delta(low, unit)
    # Moving the last moment, not the one after it, keeps 31 March less a month in February.
    end = (anchor.end - MINUTE) + delta(high, unit) + MINUTE
    grain = max(unit, anchor.grain, key=rank)
    found = Interval(start, end, anchor.grain, "").like(anchor)
    slack = length_of(unit) / 2 if rank(unit) > rank("day") else timedelta()
    return replace(found, value=around(found.middle, grain).value, slack=found.slack + slack)


def length_of(unit: str) -> timedelta:
    """About how long a unit lasts."""
    day = datetime(2001, 4, 1)
    return day + delta(1, unit) - day


def first_moment(interval: Interval) -> str:
    if rank(interval.grain) < rank("day"):
        return interval.start.isoformat(timespec="minutes")
    return interval.start.date().isoformat()


def last_moment(interval: Interval) -> str:
    return first_moment(replace(interval, start=interval.end - MINUTE))
