"""Puts named months, days and clock times on the calendar. An impossible one is a ValueError."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from dateutil.easter import easter
from dateutil.relativedelta import TH, relativedelta

from .intervals import DAY, Interval, around, delta
from .readings import Reading

# Seasons are the northern ones, in whole months. A winter takes the year of its December.
_SEASONS = {"SP": 3, "SU": 6, "FA": 9, "WI": 12}
_PARTS = {"MO": (0, 12), "AF": (12, 18), "EV": (17, 24), "NI": (18, 30)}
_CYCLES = {0: "year", 1: "year", 3: "month", 4: "week", 5: "day", 6: "day"}
# Far enough to find a 29 February.
_TURNS = range(-4, 5)


def cycle_of(reading: Reading) -> str:
    """How often what the reading names comes round: a month every year, a weekday every week."""
    return _CYCLES[min(reading.levels())]


def within(reading: Reading, moment: datetime) -> Interval:
    """What the reading names in the year, month, week or day that holds `moment`."""
    found = _days(reading, moment)
    if reading.hour is None and not reading.part:
        return found
    if found.grain != "day":
        return found
    if reading.hour is not None:
        return _clock(reading, found)
    start, end = (found.start + timedelta(hours=hour) for hour in _PARTS[reading.part])
    return Interval(start, end, "hour", f"{found.value}T{reading.part}")


def nearest(reading: Reading, anchor: Interval, direction: str) -> Interval:
    """The occurrence in a direction from the anchor.

    "last" and "next" leave out the one under way, "past" and "future" count it in, "this" keeps to
    the anchor's own year, week or day, and any other direction takes the closest.
    """
    cycle = cycle_of(reading)
    if direction == "this" and reading.season != "WI":
        return within(reading, anchor.start)
    found = []
    for turn in _TURNS:
        with suppress(ValueError):
            found.append(within(reading, anchor.start + delta(turn, cycle)))
    if direction == "last" and cycle == "day":
        return within(reading, anchor.start - DAY)
    wanted = {
        "last": [item for item in found if item.end <= anchor.start],
        "past": [item for item in found if item.start < anchor.end],
        "future": [item for item in found if item.end > anchor.start],
        "next": [item for item in found if item.start >= anchor.end],
    }.get(direction, found)
    return min(wanted, key=lambda item: abs(item.middle - anchor.middle))


def _days(reading: Reading, moment: datetime) -> Interval:
    year = moment.year
    if reading.holiday:
        return around(_holiday(reading.holiday, year), "day")
    if reading.season:
        start = datetime(year, _SEASONS[reading.season], 1)
        return Interval(start, start + delta(1, "quarter"), "quarter", f"{year}-{reading.season}")
    if reading.quarter is not None:
        return around(datetime(year, reading.quarter * 3, 1), "quarter")
    if reading.semester is not None:
        start = datetime(year, reading.semester * 6 - 5, 1)
        return Interval(start, start + delta(6, "month"), "year", f"{year}-H{reading.semester}")
    month = moment.month if reading.month is None else reading.month
    if reading.day is not None and (reading.month is not None or reading.year is None):
        return around(datetime(year, month, reading.day), "day")
    if reading.month is not None:
        return around(datetime(year, month, 1), "month")
    if reading.year is not None:
        return around(moment, "year")
    week = around(moment, "week")
    if reading.weekday:
        return around(week.start + DAY * (reading.weekday - 1), "day")
    if reading.weekend:
        return replace(week, start=week.end - 2 * DAY, value=f"{week.value}-WE")
    return around(moment, "day")


def _holiday(name: str, year: int) -> datetime:
    if name == "easter":
        return datetime.combine(easter(year), datetime.min.time())
    if name == "thanksgiving":
        return datetime(year, 11, 1) + relativedelta(weekday=TH(4))
    month, day = name.split("-")
    return datetime(year, int(month), int(day))


def _clock(reading: Reading, day: Interval) -> Interval:
    hour, minute = reading.hour or 0, reading.minute or 0
    half = reading.half if reading.half in _PARTS else reading.part or reading.half
    if hour > 24 or minute > 59 or (hour == 24 and minute):
        raise ValueError("no such time of day")
    if half == "NI" and (hour < 6 or hour == 12):
        hour = hour % 12 + 24
    elif half in _PARTS and hour <= 12:
        hour = hour % 12 + (0 if half == "MO" else 12)
    found = around(day.start + timedelta(hours=hour, minutes=minute), "minute")
    # "At 3" may be in the afternoon.
    return found if half or hour > 12 else replace(found, slack=timedelta(hours=12))
