"""The two ends of a range, each of which may leave out what the other says."""

from __future__ import annotations

from dataclasses import replace

from . import placing
from .choosing import Point
from .intervals import between, rank
from .meanings import Meaning, boundary
from .operators import Between, Modified, Named, Step, Time, Vague, fields_of
from .resolving import Resolver, value_of


def range_of(node: Between, function: str, resolver: Resolver) -> Meaning:
    left, right = node.start, node.end
    # In "3 to 5 March 2019" the end says more than the start.
    # "Will be away from May to July" may be under way.
    under_way = resolver.tense == "future" and isinstance(right, Named) and right.cycle == "year"
    if isinstance(left, Named) and _follows(left, right) and (under_way or _says_more(right, left)):
        last = boundary(right, resolver)
        first = last.at(placing.beside(left, last.interval, "past").like(last.interval))
    else:
        tense = {"start": "past", "end": "future"}
        side = "start" if isinstance(right, Vague) else "end" if isinstance(left, Vague) else ""
        resolver = Resolver(resolver.memory, tense.get(side, resolver.tense))
        first = boundary(left, resolver)
        last = _after(first, left, right, resolver)
    start, end = first.interval, last.interval
    if start.grain != end.grain:
        start, end = (
            resolver.memory.today if isinstance(time, Vague) else found
            for time, found in ((left, start), (right, end))
        )
    values = (value_of(left, start), value_of(right, end))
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
    return boundary(right, resolver)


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
