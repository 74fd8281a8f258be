"""Puts repeating intervals and parts of intervals on the calendar. No such time is a ValueError."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import lru_cache

from .composing import is_ambiguous
from .intervals import DAY, MINUTE, Interval, around, delta, rank
from .operators import Named

# Seasons are the northern ones, in whole months. A winter takes the year of its December.
_SEASONS = {"SP": 3, "SU": 6, "FA": 9, "WI": 12}
_PARTS = {
    "MO": (0, 12),
    "MI": (11, 14),
    "AF": (12, 18),
    "EV": (17, 24),
    "NI": (18, 30),
    "DT": (6, 18),
}
_NEAR = timedelta(days=60)
_HALF_DAY = timedelta(hours=12)


def within(named: Named, moment: datetime) -> Interval:
    """What is named in the year, month, week or day that holds `moment`."""
    found = _days(named, moment)
    if "weekday" in named and found.start.isoweekday() != named["weekday"]:
        found = replace(found, sure=False)
    if "hour" in named:
        return _clock(named, found)
    if part := named.get("part"):
        start, end = (found.start + timedelta(hours=hour) for hour in _PARTS[part])
        return Interval(start, end, "hour", f"{found.value}T{part}", sure=found.sure)
    return found


def nearest(named: Named, anchor: Interval, direction: str) -> Interval:
    """The occurrence in a direction from the anchor.

    "last" and "next" leave out the one under way, "past" and "future" count it in, "this" keeps to
    the anchor's own year, week or day, and any other direction takes the closest.
    """
    cycle = named.cycle
    if direction == "this" and named.get("season") != "WI":
        return within(named, anchor.start)
    if direction == "last" and cycle == "day":
        return within(named, anchor.start - DAY)
    # Four turns are enough to find a 29 February.
    for reach in (1, 4):
        found = _occurrences(named, anchor.start, reach)
        wanted = [item for item in found if _lies(item, direction, anchor)]
        if wanted:
            break
    closest = min(wanted, key=lambda item: abs(item.middle - anchor.middle))
    if closest.sure:
        return closest
    # A weekday that fits says more than the tense does: "said on Saturday, April 25".
    near = (item for item in found if item in wanted or abs(item.start - anchor.start) < _NEAR)
    fitting = (item for item in near if item.sure)
    best = min(fitting, key=lambda item: abs(item.middle - anchor.middle), default=closest)
    return (
        replace(best, sure=False)
        if cycle == "month" and abs(best.start - anchor.start) > _NEAR
        else best
    )


def beside(named: Named, other: Interval, direction: str) -> Interval:
    """The closest occurrence to the other end of a range, in either half of the day."""
    if "part" in named and other.grain == "hour" and direction == "past":
        other = replace(other, end=min(other.end, around(other.start, "day").end))
    if not is_ambiguous(named) or other.grain != "minute":
        return nearest(named, other, direction)
    found = [nearest(Named(named, meridiem=half), other, direction) for half in ("am", "pm")]
    return min(found, key=lambda item: abs(item.start - other.start) or DAY)


def nth(number: int, what: Named | str, outer: Interval, count: int) -> Interval:
    """The `count` units or weekdays from the nth on. A week belongs where its Thursday is."""
    if what == "half":
        if abs(number) > 2:
            raise ValueError("no such half")
        return edge("start" if number == 1 else "end", outer, exact=True)
    unit = what if isinstance(what, str) else "week"
    turn = number - 1 if number > 0 else number + 1
    moment = outer.start if number > 0 else outer.end - MINUTE
    if unit == "week":
        weekday = 4 if isinstance(what, str) else what.get("weekday", 6)
        sign = 1 if number > 0 else -1
        moment += DAY * sign * (sign * (weekday - moment.isoweekday()) % 7)
    moment += delta(turn, unit)
    if not outer.start <= moment < outer.end:
        raise ValueError("no such part")
    if isinstance(what, Named):
        return within(what, moment)
    if unit == "hour":
        start = moment.replace(minute=0) - delta(count - 1 if number < 0 else 0, unit)
        return Interval(start, start + delta(count, unit), unit, outer.value)
    one = around(moment, unit)
    other = around(moment + delta((count - 1) * (1 if number > 0 else -1), unit), unit)
    value = one.value if count == 1 else outer.value
    start, end = min(one.start, other.start), max(one.end, other.end)
    # Some count the first week of a month from its first day.
    sure = unit != "week" or (outer.start if number > 0 else outer.end).weekday() == 0
    return Interval(start, end, one.grain, value, sure=sure)


def edge(which: str, outer: Interval, exact: bool = False, share: int = 2) -> Interval:
    """The first half, the middle third or the second half, under the name of the whole.

    With a `share` of 3, the first and the last part are thirds too.
    """
    start, end = outer.start, outer.end
    unit = "hour" if rank(outer.grain) <= rank("day") else "day"
    unit = "month" if rank(outer.grain) >= rank("year") else unit
    if unit == "month":
        size = (end.year - start.year) * 12 + end.month - start.month
    else:
        size = (end - start) // (DAY if unit == "day" else DAY / 24)
    head, tail = size // share, size * (share - 1) // share
    cuts = {"start": (0, head), "mid": (size // 3, size - size // 3), "end": (tail, size)}
    if outer.grain == "month":
        cuts = {"start": (0, 15), "mid": (9, 20), "end": (15, size)}
    low, high = cuts[which]
    value = outer.value
    if exact and outer.grain == "year":
        value += "-H1" if which == "start" else "-H2"
    grain = "hour" if unit == "hour" else outer.grain
    first, last = start + delta(low, unit), start + delta(high, unit)
    return replace(
        outer, start=first, end=last, grain=grain, value=value, sure=outer.sure and exact
    )


def weekend_of(day: Interval) -> Interval:
    """The weekend that a day is in or beside, with the days that join them."""
    found = within(Named(weekend=True), day.start - DAY * (day.start.weekday() < 2) * 2)
    if day.start.weekday() in (0, 3, 4):
        return replace(found, start=min(found.start, day.start), end=max(found.end, day.end))
    return found


def _occurrences(named: Named, moment: datetime, reach: int) -> list[Interval]:
    found = []
    reach += (named.get("season") == "WI") + 5 * ("weekday" in named and named.cycle == "month")
    for turn in range(-reach, reach + 1):
        with suppress(ValueError, OverflowError):
            found.append(within(named, moment + delta(turn, named.cycle)))
    return found


def _lies(item: Interval, direction: str, anchor: Interval) -> bool:
    if direction == "last":
        # Last Tuesday's night runs on into Wednesday.
        return (item.start + MINUTE if item.grain == "hour" else item.end) <= anchor.start
    if direction == "next":
        return item.start >= anchor.end
    if direction == "past":
        return item.start < anchor.end
    return direction != "future" or item.end > anchor.start


def _days(named: Named, moment: datetime) -> Interval:
    year = moment.year
    if "day" in named:
        return around(datetime(year, named.get("month", moment.month), named["day"]), "day")
    if "month" in named:
        return around(datetime(year, named["month"], 1), "month")
    if "holiday" in named:
        return around(holiday(named["holiday"], year), "day")
    if "quarter" in named:
        return around(datetime(year, named["quarter"] * 3, 1), "quarter")
    if season := named.get("season"):
        start = datetime(year, _SEASONS[season], 1)
        return Interval(start, start + delta(1, "quarter"), "quarter", f"{year}-{season}")
    if "half" in named:
        return nth(named["half"], "half", around(moment, "year"), 1)
    if "week" in named:
        moment = datetime.fromisocalendar(year, named["week"], 1)
    elif "year" in named:
        return around(moment, "year")
    if "weekday" in named:
        return around(moment + DAY * (named["weekday"] - moment.isoweekday()), "day")
    if "weekend" in named:
        week = around(moment, "week")
        return replace(week, start=week.end - 2 * DAY, value=f"{week.value}-WE")
    return around(moment, "week" if "week" in named else "day")


def _clock(named: Named, day: Interval) -> Interval:
    hour, minute = named["hour"], named.get("minute", 0)
    meridiem, part = named.get("meridiem"), named.get("part")
    if hour == 24 and minute > 0:
        raise ValueError("no such time of day")
    sure = day.sure and not (meridiem == "am" and hour > 12)
    is_small = hour < (9 if meridiem == "am" else 6) or hour == 12
    if part == "NI" and is_small and meridiem != "pm":
        hour = hour % 12 + 24
    elif meridiem and hour <= 12:
        hour = hour % 12 + 12 * (meridiem == "pm")
    elif part and 1 <= hour <= 12:
        hour = hour % 12 + 12 * (part != "MO" and not (part in ("MI", "DT") and 6 < hour < 12))
    if part and not _PARTS[part][0] - 1 <= hour <= _PARTS[part][1] + 1:
        sure = False  # As in "3 pm this morning".
    found = around(day.start + timedelta(hours=hour, minutes=minute), "minute")
    # "At 3" may be in the afternoon.
    margin = _HALF_DAY if is_ambiguous(named) and hour != 12 else timedelta()
    return replace(found, margin=margin, sure=sure) if margin or not sure else found


@lru_cache(maxsize=1024)
def holiday(key: str, year: int) -> datetime:
    """`key` is as in words.yml. Raises ValueError for a year that the library does not cover."""
    from holidays import country_holidays

    country, name, days = key.split("/")
    calendar = country_holidays(
        country,
        years=year,
        observed=False,
        language="en_US",
        categories=country_holidays(country).supported_categories,
    )
    day = min(calendar.get_named(name))
    return datetime(day.year, day.month, day.day) + timedelta(days=int(days))
