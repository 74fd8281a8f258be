"""What an expression says of when an event begins and ends."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import datetime

from .choosing import Point
from .intervals import MINUTE, Interval, around, rank
from .operators import Modified, Time
from .resolving import Resolver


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


def boundary(node: Time, resolver: Resolver) -> Point:
    """As a bound, "the end of July" is its last day, while "late July" stays a stretch."""
    if not (isinstance(node, Modified) and node.exact):
        return resolver.point(node)
    point = resolver.point(node.time)
    whole = point.interval
    moments = {"start": whole.start, "mid": whole.middle, "end": whole.end - MINUTE}
    day = moment_in(whole, moments[node.modifier])
    return point.at(replace(day, value=whole.value, sure=day.sure and node.modifier != "mid"))


def moment_in(time: Interval, moment: datetime) -> Interval:
    """The day or the minute at `moment`, as finely and as surely as `time` is known."""
    return around(moment, "day" if rank(time.grain) >= rank("day") else "minute").like(time)
