"""The two ends of a range, each of which may leave out what the other says."""

from __future__ import annotations

from dataclasses import replace
from datetime import timedelta

from . import placing
from .choosing import Point
from .composing import is_ambiguous
from .intervals import DAY, Interval, around, between, rank
from .meanings import Meaning
from .operators import Between, Intersection, Modified, Named, Nth, Time, Vague, fields_of
from .resolving import Resolver, value_of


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
    fills = function == "from-to"
    return Meaning(values, start, end, between(start, end), fills, first.anchor, first.offset, end)


def _in_one_day(opening: Named, end: Interval) -> Interval:
    """The 3 of "from noon to 3 yesterday" is after noon, so that the range stays in its day."""
    later = replace(around(end.start + DAY / 2, "minute").like(end), slack=timedelta())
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
    """Whether one end of a range comes round again, so that the other end says which time.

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
