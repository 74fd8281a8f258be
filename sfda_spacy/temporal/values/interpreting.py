"""What a function word makes of a time: a start, an end and a length."""

from __future__ import annotations

from dataclasses import replace
from datetime import datetime

from . import placing
from .choosing import DUE
from .expressions import Expression, is_one_date
from .intervals import DAY, MINUTE, Interval, between, delta, duration, iso, moment_in, rank
from .lengths import stretch_of
from .meanings import Meaning
from .memory import Memory
from .operators import (
    DOCUMENT,
    Age,
    Between,
    Every,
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
from .ranges import range_of
from .resolving import Resolver, is_edge_of_year, value_of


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
    # What is before a moment or an edge may run right up to it.
    touches = time.grain == "minute" or _edge(node) == ("end" if function == "before" else "start")
    if function == "after":
        return replace(found, opening=time if touches else moment_in(time, time.end), closing=None)
    if function == "before":
        closing = time if touches else moment_in(time, time.start - MINUTE)
        return replace(found, opening=None, closing=closing)
    if bounds:
        return replace(found, closing=None) if function == "from" else replace(found, opening=None)
    return replace(found, length=_whole(node, time), fills=function == "throughout")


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
