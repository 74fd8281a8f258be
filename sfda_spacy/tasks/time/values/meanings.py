"""What a function word makes of a time: a start, an end and a length."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import datetime

from . import placing
from .expressions import Expression, is_one_date
from .intervals import DAY, MINUTE, Interval, around, between, delta, iso, moved, rank
from .intervals import duration
from .memory import Memory
from .operators import (
    DOCUMENT,
    PREVIOUS,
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
from .resolving import AHEAD, DUE, Point, Resolver, value_of

_VAGUE = {-1: "PAST_REF", 1: "FUTURE_REF"}


@dataclass(frozen=True, slots=True)
class Meaning:
    """An event starts no sooner than `opening` does, and ends no later than `closing`.

    With `fills`, it lasts all the way from one to the other. `values` has one entry for each core,
    and `named` is the time that "two days later" would count from.
    """

    values: tuple[str | None, ...]
    opening: Interval | None = None
    closing: Interval | None = None
    length: str | None = None
    fills: bool = False
    anchor: str | None = None
    offset: str | None = None
    named: Interval | None = None


def meaning_of(item: Expression, memory: Memory) -> Meaning:
    found = _meaning(item, memory)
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
            return _length(node, function, Resolver(memory, tense))
        if isinstance(node, Between):
            return _range(node, function, Resolver(memory, tense))
        deadline = function in ("until", "by") or (function == "before" and _edge(node) == "end")
        if function == "since":
            tense = "past"
        elif deadline and tense not in ("past", "future"):
            tense = DUE
        return _point(node, function, Resolver(memory, tense))
    except (ValueError, OverflowError):
        return Meaning((None,))


def _point(node: Time, function: str, resolver: Resolver) -> Meaning:
    bounds = function in ("since", "from", "until", "by", "before", "after")
    point = _boundary(node, resolver) if bounds else resolver.point(node)
    time, base = point.interval, point.base
    values: tuple[str, ...] = (value_of(node, time),)
    if isinstance(node, Shift) and not is_one_date(node) and base:
        values = (iso(node.period), value_of(node.anchor, base))
    elif isinstance(node, Nth) and node.count > 1:
        values = (duration(node.count, str(node.what)), *values)
    elif isinstance(node, Shift) and node.period.count is None and point.anchor == DOCUMENT:
        values = (_VAGUE[node.sign],)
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
        return replace(found, opening=time if touches else _beside(time, time.end), closing=None)
    if function == "before":
        closing = time if touches else _beside(time, time.start - MINUTE)
        return replace(found, opening=None, closing=closing)
    if bounds:
        return replace(found, closing=None) if function == "from" else replace(found, opening=None)
    return replace(found, length=_whole(node, time), fills=function == "throughout")


def _edge(node: Time) -> str:
    is_edge = isinstance(node, Modified) and node.modifier in ("start", "end")
    return node.modifier if isinstance(node, Modified) and is_edge else ""


def _boundary(node: Time, resolver: Resolver) -> Point:
    """As a bound, "the end of July" is its last day, while "late July" stays a stretch."""
    if not (isinstance(node, Modified) and node.exact):
        return resolver.point(node)
    point = resolver.point(node.time)
    whole = point.interval
    moment = whole.start if node.modifier == "start" else whole.end - MINUTE
    day = _beside(whole, moment)
    return point.at(replace(day, value=whole.value))


def _range(node: Between, function: str, resolver: Resolver) -> Meaning:
    left, right = node.start, node.end
    # In "3 to 5 March 2019" the end says more than the start.
    if isinstance(left, Named) and _follows(left, right) and _says_more(right, left):
        last = _boundary(right, resolver)
        first = last.at(placing.beside(left, last.interval, "past").like(last.interval))
    else:
        tense = {"start": "past", "end": "future"}
        side = "start" if isinstance(right, Vague) else "end" if isinstance(left, Vague) else ""
        resolver = Resolver(resolver.memory, tense.get(side, resolver.tense))
        first = _boundary(left, resolver)
        last = _after(first, left, right, resolver)
    start, end = first.interval, last.interval
    if start.grain != end.grain:
        start, end = (
            resolver.memory.today if isinstance(time, Vague) else found
            for time, found in ((left, start), (right, end))
        )
    values = (value_of(left, start), value_of(right, end))
    if start.frame == end.frame and end.end <= start.start:
        return Meaning(values)
    fills = function == "from-to"
    return Meaning(values, start, end, between(start, end), fills, first.anchor, first.offset, end)


def _after(first: Point, left: Time, right: Time, resolver: Resolver) -> Point:
    inner = right.time if isinstance(right, Modified) else right
    if isinstance(inner, Named) and _follows(inner, left):
        found = placing.beside(inner, first.interval, "future").like(first.interval)
        if isinstance(right, Modified):
            found = replace(found, sure=found.sure and right.exact)
        return first.at(found)
    # "The next day" at the end of a range counts from its start.
    resolver.memory.previous = first.interval
    return _boundary(right, resolver)


def _follows(named: Named, other: Time) -> bool:
    """Whether one end of a range comes round again, so that the other end says which time.

    The Thursday of "from 4 March to Thursday" is near the day of writing, not 4 March.
    """
    other_day = named.cycle == "week" and "day" in fields_of(other)
    return bool(named.cycle) and not other_day and not isinstance(other, Vague)


def _says_more(time: Time, named: Named) -> bool:
    time = time.time if isinstance(time, Modified) else time
    if isinstance(time, Named):
        return not time.cycle or rank(time.cycle) > rank(named.cycle)
    return named.cycle == "day" or bool(fields_of(time)) and not isinstance(time, Step)


def _length(node: Period | Reach, function: str, resolver: Resolver) -> Meaning:
    period, sign = (node.period, node.sign) if isinstance(node, Reach) else (node, 0)
    value, tense, memory = iso(period), resolver.tense, resolver.memory
    if period.count is None:
        long = sign and rank(period.unit) >= rank("day") and not isinstance(node, Period)
        return Meaning((_VAGUE[sign] if long else value,))
    if not sign and (function == "after" or (function == "in" and tense in (*AHEAD, ""))):
        # "After three days" may count from a time that the text does not give.
        later = Modified("unsure", Shift(1, period, PREVIOUS))
        point = resolver.point(Shift(1, period) if function == "in" else later)
        time = point.interval
        return Meaning((value,), time, time, None, False, point.anchor, point.offset, time)
    anchor: str | None = DOCUMENT
    near = memory.now if rank(period.unit) < rank("day") else memory.today
    if isinstance(node, Reach) and node.anchor != DOCUMENT:
        point = resolver.point(node.anchor)
        anchor, near = point.anchor if isinstance(node.anchor, str) else PREVIOUS, point.interval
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
    fills = function in ("for", "history") and not period.most
    return Meaning((value,), opening, closing, value, fills, anchor, "-" * (sign < 0) + value)


# The function words and tenses with which a bare length runs up to the present, or on from it.
_RUNS = {
    ("for", "perfect"): -1,
    ("history", "present"): -1,
    ("history", ""): -1,
    ("within", "future"): 1,
    ("within", "intended"): 1,
}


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


def _beside(time: Interval, moment: datetime) -> Interval:
    return around(moment, "day" if rank(time.grain) >= rank("day") else "minute").like(time)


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
