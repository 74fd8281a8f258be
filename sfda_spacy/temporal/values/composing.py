"""Joins two times into one. Parts that do not fit together give None, and stay apart."""

from __future__ import annotations

from dataclasses import replace

from .intervals import PARTS, rank
from .operators import (
    DOCUMENT,
    YEARLY,
    Between,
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
    grain_of,
)

# A padded hour, as in 09:30, is on the 24-hour clock.
_SAYS_HALF = ("meridiem", "part", "padded")
_HALVES = {"MO": "am", "AF": "pm", "EV": "pm"}
_EDGES = ("start", "mid", "end")
_IN_A_DAY = frozenset(["weekday", "part", "hour"])


def intersect(one: Time, other: Time) -> Time | None:
    """One time for "Monday" and "at 9", and None for "Monday" and "Tuesday"."""
    if isinstance(one, Named) and isinstance(other, Named):
        return merge(one, other)
    for outer, inner in ((one, other), (other, one)):
        if isinstance(outer, Modified):
            # As in "end of day tomorrow" and "year end 2019".
            if outer.modifier in _EDGES and outer.time == Step(0, grain_of(inner)):
                return replace(outer, time=inner)
            found = intersect(outer.time, inner)
            # The hour of "8:00, early morning" is exact.
            keep = outer.modifier in ("approximate", "unsure")
            if found and (keep or grain_of(found) == grain_of(outer)):
                return replace(outer, time=found)
            return found if grain_of(outer) == "hour" else None
    for part, year in ((one, other), (other, one)):
        if grain_of(year) == "year" and (found := _in_year(part, year)):
            return found
    for outer, inner in ((one, other), (other, one)):
        if isinstance(inner, Named):
            return _narrow(outer, inner)
    return None


def merge(one: Named, other: Named) -> Named | None:
    if not one.keys().isdisjoint(other):
        return None
    both = Named(one | other)
    names = both.keys()
    yearly = YEARLY & names
    if len(yearly) > 1 or names & {"decade", "century", "weekend"}:
        return None
    if "day" in names and (yearly or "year" in names) and "month" not in names:
        return None
    has_day = names & {"day", "holiday"} or names >= {"week", "weekday"}
    if names & _IN_A_DAY and (yearly or "year" in names) and not has_day:
        return None
    return both


def _in_year(part: Time, year: Time) -> Time | None:
    """The year of "Labor Day weekend 2019" and "last year, in the first week of May"."""
    if isinstance(part, Step) and isinstance(part.anchor, Named):
        return (found := intersect(part.anchor, year)) and replace(part, anchor=found)
    if isinstance(part, Nth) and isinstance(part.outer, Named):
        return (found := intersect(part.outer, year)) and replace(part, outer=found)
    return None


def _narrow(outer: Time, inner: Named) -> Time | None:
    if isinstance(outer, Step | Intersection | Nth) and isinstance(outer.what, Named):
        if not (both := merge(outer.what, inner)):
            return None
        if both.cycle == outer.what.cycle:
            return replace(outer, what=both)
        # The date in "this Friday, 5/12" says more than "this" does.
        said_again = isinstance(outer, Step) and "weekday" in outer.what and "day" in inner
        return both if said_again else None
    if isinstance(outer, Shift) and outer.anchor == DOCUMENT and not outer.period.modifier:
        fits = inner.cycle in ("day", "week") and rank(outer.period.unit) >= rank(inner.cycle)
        if fits:
            return Intersection(inner, outer)
    return Intersection(inner, outer) if inner.cycle and inner.cycle == grain_of(outer) else None


def between(start: Time, end: Time) -> Between | None:
    """A range. What one end leaves out, as in "3 to 5 pm", is taken from the other."""
    if isinstance(start, Vague) and isinstance(end, Vague):
        return None
    first, last = fields_of(start), fields_of(end)
    if isinstance(start, Named) and first.keys() == {"day"}:
        # The "first" of "from the first to the third quarter" is no day.
        if isinstance(end, Nth) and end.what != "day":
            return Between(replace(end, number=first["day"]), end)
        if counted := last.keys() & {"quarter", "century"}:
            return Between(Named(dict.fromkeys(counted, first["day"])), end)
    if isinstance(start, Nth) and start.what == "week" and start.outer == "course":
        start = Named(week=start.number) if "week" in last else start
    half = last.get("meridiem") or _HALVES.get(last.get("part", ""))
    if is_ambiguous(first) and "hour" in last and half:
        later = half == "pm"
        crosses = first["hour"] % 12 > last["hour"] % 12
        start = intersect(start, Named(meridiem="pm" if later != crosses else "am")) or start
    elif is_ambiguous(last) and _is_clock(start) and "meridiem" in first:
        crosses = first["hour"] % 12 >= last["hour"] % 12
        later = first["meridiem"] == "pm"
        end = intersect(end, Named(meridiem="pm" if later != crosses else "am")) or end
    in_same_month = "month" in first and last.get("day", 0) >= first.get("day", 32)
    if isinstance(end, Named) and end.cycle == "month" and in_same_month:
        end = Named(end, month=first["month"])
    return Between(start, end)


def alike(start: Time, end: Time) -> bool:
    """Whether two times can be a range with no "from" or "between" to say so."""
    if isinstance(end, Vague):
        return True
    one, other = grain_of(start), grain_of(end)
    if not one or one == other:
        return bool(one)
    if one == "year" and isinstance(end, Named) and end.cycle:
        return False
    weekly = any(fields_of(time).keys() == {"weekday"} for time in (start, end))
    to_edge = isinstance(end, Modified) and end.exact
    return min(rank(one), rank(other)) >= rank("day") and (to_edge or not weekly)


def _is_clock(time: Time) -> bool:
    return isinstance(time, Named) and time.cycle == "day" and "hour" in time


def is_ambiguous(clock: Named) -> bool:
    """Whether an hour could be in either half of the day."""
    return 1 <= clock.get("hour", 0) <= 12 and clock.keys().isdisjoint(_SAYS_HALF)


def add(large: Period, small: Period) -> Period | None:
    """One period for "a year" and "3 months", and None for "3 days" and "a year"."""
    if not (large.count and small.count) or large.most or small.most or large.rest:
        return None
    if small.modifier or rank(small.unit) >= rank(large.unit):
        return None
    parts, smaller = PARTS.get(large.unit, (0, ""))
    if small.unit != smaller or small.rest or small.count % 1:
        near = rank(small.unit) >= rank("day") or rank(large.unit) <= rank("day")
        return replace(large, rest=small) if near else None
    if small.count >= parts:
        return None
    count = large.count * parts + small.count
    # ISO 8601 cannot put days beside weeks, and a day's hours would need a clock to count from.
    if large.unit in ("week", "day"):
        return replace(large, count=count, unit=smaller)
    return replace(large, count=count / parts)


def borrow(item: Named, last: Time) -> Time:
    """Complete an item of a list from its last item: "March and April 2019", "3 or 4 pm"."""
    if isinstance(last, Intersection) and item.keys() <= last.what.keys():
        return replace(last, what=fields_of(borrow(item, last.what)))
    if not isinstance(last, Named) or last.grain != item.grain or not item.cycle:
        return item
    names = ["meridiem"] if "hour" in item else ["month", "year"] if item.cycle != "week" else []
    found = Named({name: last[name] for name in names if name in last} | item)
    # November in "November and February 2019" is that of 2018.
    if "year" in found and found.get("month", 0) > last.get("month", 12):
        found["year"] -= 1
    return found
