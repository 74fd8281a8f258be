"""The start, end and length that a time, a period or a range gives to an event."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from . import placing
from .choosing import AHEAD, DUE, Memory, Point
from .composing import is_ambiguous
from .expressions import Expression, is_one_date
from .intervals import (
    DAY,
    MINUTE,
    Interval,
    around,
    between,
    delta,
    duration,
    iso,
    moment_in,
    moved,
    rank,
)
from .operators import (
    DOCUMENT,
    PREVIOUS,
    Age,
    Between,
    Every,
    Intersection,
    Modified,
    Named,
    Nth,
    Period,
    Reach,
    Shift,
    Step,
    Time,
    Vague,
    fields_of,
)
from .resolving import Resolver, is_edge_of_year, value_of

# The function words and tenses with which a bare length runs up to the present, or on from it.
_RUNS = {
    ("for", "perfect"): -1,
    ("history", "present"): -1,
    ("history", ""): -1,
    ("within", "future"): 1,
    ("within", "intended"): 1,
}


@dataclass(frozen=True, slots=True)
class Meaning:
    """An event starts no sooner than `opening` does, and ends no later than `closing`.

    With `lasts`, it lasts all the way from one to the other. `values` has one entry for each core,
    and `named` is the time that "two days later" would count from.
    """

    values: tuple[str | None, ...]
    opening: Interval | None = None
    closing: Interval | None = None
    length: str | None = None
    lasts: bool = False
    anchor: str | None = None
    offset: str | None = None
    named: Interval | None = None


def meaning_of(item: Expression, memory: Memory) -> Meaning:
    found = _meaning(item, memory)
    start, end = found.opening, found.closing
    if start and end and start.frame == end.frame and end.end <= start.start:
        return Meaning(found.values)
    if not item.doubtful:
        return found
    opening, closing, named = (
        time and replace(time, sure=False) for time in (found.opening, found.closing, found.named)
    )
    return replace(found, opening=opening, closing=closing, named=named)


def _meaning(item: Expression, memory: Memory) -> Meaning:
    node, function, tense = item.node, item.function, item.tense
    try:
        if isinstance(node, Vague):
            return Meaning((node.value,), anchor=DOCUMENT)
        if isinstance(node, Every):
            return Meaning((_frequency(node),))
        if isinstance(node, Age):
            return Meaning((iso(node.period),))
        if isinstance(node, Period | Reach):
            return stretch_of(node, function, Resolver(memory, tense))
        if isinstance(node, Between):
            return range_of(node, function, Resolver(memory, tense))
        deadline = function in ("until", "by") or (function == "before" and _edge(node) == "end")
        if function == "since":
            tense = "past"
        elif deadline and tense not in ("past", "future"):
            tense = DUE
        elif function == "until" and tense == "past" and fields_of(node).keys() == {"month", "day"}:
            # What "was prescribed until 6 March" may still run.
            near = _point(node, function, Resolver(memory, ""))
            if near.closing and near.closing.sure:
                return near
        return _point(node, function, Resolver(memory, tense))
    except (ValueError, OverflowError):
        return Meaning((None,))


def _point(node: Time, function: str, resolver: Resolver) -> Meaning:
    bounds = function in ("since", "from", "until", "by", "before", "after")
    recalled = function in ("since", "from") and is_edge_of_year(node) and _edge(node) == "end"
    point = resolver.boundary(node) if bounds and not recalled else resolver.point(node)
    if not function and _edge(node) == "end" and point.interval.grain == "hour":
        # A bare "end of day" is a deadline, and not the evening.
        last = moment_in(point.interval, point.interval.end - MINUTE)
        point = point.at(last)
    time, base = point.interval, point.base
    values: tuple[str, ...] = (value_of(node, time),)
    if isinstance(node, Shift) and not is_one_date(node) and base:
        values = (iso(node.period), value_of(node.anchor, base))
    elif isinstance(node, Nth) and node.count > 1:
        values = (duration(node.count, str(node.what)), *values)
    elif isinstance(node, Shift) and node.period.count is None and point.anchor == DOCUMENT:
        values = ("PAST_REF" if node.sign < 0 else "FUTURE_REF",)
    found = Meaning(values, time, time, None, False, point.anchor, point.offset, time)
    if isinstance(node, Shift) and not bounds and node.period.modifier in ("more", "less"):
        # "More than a year ago" has no start, and "less than a year ago" runs up to the present.
        ends = (None, time) if node.period.modifier == "more" else (time, base)
        opening, closing = ends if node.sign < 0 else reversed(ends)
        return replace(found, opening=opening, closing=closing)
    if function == "since":
        now = resolver.memory.now if time.grain == "minute" else resolver.memory.today
        closing = now if now.frame == time.frame and now.end > time.start else None
        return replace(found, closing=closing, length=between(time, closing))
    # "Before 3 pm" and "before the end of May" may last right up to that moment.
    touches = time.grain == "minute" or _edge(node) == ("end" if function == "before" else "start")
    if function == "after":
        return replace(found, opening=time if touches else moment_in(time, time.end), closing=None)
    if function == "before":
        closing = time if touches else moment_in(time, time.start - MINUTE)
        return replace(found, opening=None, closing=closing)
    if bounds:
        return replace(found, closing=None) if function == "from" else replace(found, opening=None)
    return replace(found, length=_whole(node, time), lasts=function == "throughout")


def _edge(node: Time) -> str:
    return node.modifier if isinstance(node, Modified) and node.exact else ""


def _frequency(every: Every) -> str:
    what = every.what
    if not what:
        return iso(every.period)
    clock = f"T{what['part']}" if "part" in what else ""
    if "hour" in what:
        clock = placing.within(Named(what), datetime(2000, 1, 1)).value[10:]
    if "weekday" in what or "weekend" in what:
        return f"XXXX-WXX-{what.get('weekday', 'WE')}{clock}"
    if what.keys() & {"holiday", "quarter", "half", "week"}:
        return iso(every.period)
    if "season" in what:
        return f"XXXX-{what['season']}"
    month, day = (f"{what[name]:02}" if name in what else "XX" for name in ("month", "day"))
    return f"XXXX-{month}" if what.grain == "month" else f"XXXX-{month}-{day}{clock}"


def _whole(node: Time, time: Interval) -> str | None:
    """How long a named stretch of the calendar is. A time that was counted to has no length."""
    while isinstance(node, Modified):
        node = node.time
    counted = isinstance(node, Shift) or isinstance(getattr(node, "outer", None), str)
    # "The next day" of a time known to the year lies somewhere in a year, but does not last one.
    unit = node.what if isinstance(node, Step) and node.what != "weekend" else None
    inside = isinstance(unit, str) and rank(unit) < rank(time.grain)
    if counted or inside or rank(time.grain) < rank("day") or time.frame in ("FY", "SY"):
        return None
    if time.start + delta(1, time.grain) == time.end:
        return duration(1, time.grain)
    if time.start.day == time.end.day == 1:
        months = (time.end.year - time.start.year) * 12 + time.end.month - time.start.month
        return duration(months, "month") if months % 12 else duration(months // 12, "year")
    return duration((time.end - time.start) // DAY, "day")


def stretch_of(node: Period | Reach, function: str, resolver: Resolver) -> Meaning:
    period, sign = (node.period, node.sign) if isinstance(node, Reach) else (node, 0)
    value, tense, memory = iso(period), resolver.tense, resolver.memory
    if period.count is None:
        return Meaning((value,))
    if not sign and (function == "after" or (function == "in" and tense in (*AHEAD, ""))):
        # "After three days" may count from a time that the text does not give.
        later = Modified("unsure", Shift(1, period, PREVIOUS))
        point = resolver.point(Shift(1, period) if function == "in" else later)
        time = point.interval
        ends = {"less": (point.base, time), "more": (time, None)}.get(period.modifier, (time, time))
        return Meaning((value,), *ends, None, False, point.anchor, point.offset, time)
    anchor: str | None = DOCUMENT
    values: tuple[str, ...] = (value,)
    near = memory.now if rank(period.unit) < rank("day") else memory.today
    if isinstance(node, Reach) and node.anchor != DOCUMENT:
        point = resolver.boundary(node.anchor)
        anchor, near = point.anchor if isinstance(node.anchor, str) else PREVIOUS, point.interval
        values += (value_of(node.anchor, near),)
    elif sign > 0 and tense == "past":
        sign = 0
    elif not sign and (function, tense) == ("history", "past") and (arrival := memory.arrival()):
        (anchor, near), sign = arrival, -1
    elif not sign:
        sign = -1 if function == "since" else _RUNS.get((function, tense), 0)
    if not sign:
        return Meaning((value,), length=value)
    try:
        near, far = _ends(near, period, sign)
    except (ValueError, OverflowError):
        return Meaning((value,), length=value)
    opening, closing = (far, near) if sign < 0 else (near, far)
    lasts = function in ("for", "history") and not period.most
    return Meaning(values, opening, closing, value, lasts, anchor, "-" * (sign < 0) + value)


def _ends(anchor: Interval, period: Period, sign: int) -> tuple[Interval, Interval]:
    """The near and the far end of a stretch. Quarters and working days are counted whole."""
    longest = replace(period, count=period.most or period.count, most=None)
    far = moved(anchor, longest, sign)
    if period.unit == "quarter" or period.working:
        near = moved(anchor, replace(longest, count=1), sign)
        return (
            around(near.start, period.unit).like(anchor),
            around(far.start, period.unit).like(anchor),
        )
    return anchor, replace(far, sure=far.sure and period.modifier in ("", "approximate"))


class _Beside(Resolver):
    """Takes the May or the Monday that lies closest to the other end, on one side of it."""

    def __init__(self, resolver: Resolver, other: Interval, side: str) -> None:
        super().__init__(resolver.memory, resolver.tense)
        self.other, self.side = other, side

    def choose(self, named: Named) -> Point:
        return Point(placing.beside(named, self.other, self.side).like(self.other))


def range_of(node: Between, function: str, resolver: Resolver) -> Meaning:
    left, right = node.start, node.end
    one, other = _outermost(left), _outermost(right)
    # In "3 to 5 March 2019" the end says more than the start.
    # "Will be away from May to July" may be under way.
    under_way = resolver.tense == "future" and isinstance(other, Named) and other.cycle == "year"
    if isinstance(one, Named) and _follows(one, right) and (under_way or _says_more(right, one)):
        last = resolver.boundary(right)
        if one.cycle == "day" and is_ambiguous(fields_of(right)):
            last = last.at(_in_one_day(one, last.interval))
        first = last.at(_Beside(resolver, last.interval, "past").boundary(left).interval)
    else:
        tense = {"start": "past", "end": "future"}
        side = "start" if isinstance(right, Vague) else "end" if isinstance(left, Vague) else ""
        resolver = Resolver(resolver.memory, tense.get(side, resolver.tense))
        first = resolver.boundary(left)
        if isinstance(other, Named) and _follows(other, left):
            last = _Beside(resolver, first.interval, "future").boundary(right)
        else:
            # "The next day" at the end of a range counts from its start.
            resolver.memory.previous = first.interval
            last = resolver.boundary(right)
    start, end = first.interval, last.interval
    if start.grain != end.grain:
        start, end = (
            resolver.memory.today if isinstance(time, Vague) else found
            for time, found in ((left, start), (right, end))
        )
    values = (value_of(left, start), value_of(right, end))
    lasts = function == "from-to"
    return Meaning(values, start, end, between(start, end), lasts, first.anchor, first.offset, end)


def _in_one_day(opening: Named, end: Interval) -> Interval:
    """The 3 of "from noon to 3 yesterday" is after noon, so that the range stays in its day."""
    later = replace(around(end.start + DAY / 2, "minute").like(end), margin=timedelta())
    for found in (end, later):
        if placing.beside(opening, found, "past").start.date() == end.start.date():
            return found if found.start.date() == end.start.date() else end
    return end


def _outermost(time: Time) -> Time:
    """The May of "late May" and of "Friday in the first week of May"."""
    if isinstance(time, Modified):
        return _outermost(time.time)
    return _outermost(time.outer) if isinstance(time, Nth | Intersection) else time


def _follows(named: Named, other: Time) -> bool:
    """Whether one end of a range, such as "May", takes its year or week from the other end.

    The Thursday of "from 4 March to Thursday" is near the day of writing, not 4 March.
    """
    other_day = named.cycle == "week" and "day" in fields_of(other)
    return bool(named.cycle) and not other_day and not isinstance(other, Vague)


def _says_more(time: Time, named: Named) -> bool:
    outer = _outermost(time)
    if isinstance(outer, Named):
        return not outer.cycle or rank(outer.cycle) > rank(named.cycle)
    time = time.time if isinstance(time, Modified) else time
    return named.cycle == "day" or isinstance(time, Nth | Intersection)
