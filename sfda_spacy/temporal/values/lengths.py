"""Lengths, and when they run up to the present or on from it."""

from __future__ import annotations

from dataclasses import replace

from .choosing import AHEAD
from .intervals import Interval, around, iso, moved, rank
from .meanings import Meaning
from .operators import DOCUMENT, PREVIOUS, Modified, Period, Reach, Shift
from .resolving import Resolver, value_of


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
    fills = function in ("for", "history") and not period.most
    return Meaning(values, opening, closing, value, fills, anchor, "-" * (sign < 0) + value)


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
