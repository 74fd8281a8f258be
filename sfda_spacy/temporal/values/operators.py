"""What an expression says before any calendar is consulted, in SCATE's terms.

Periods and repeating intervals are the leaves. Operators take them to intervals, and nest:
"two days before last Friday" is `Shift(-1, Period(2, "day"), Step(-1, Named(weekday=5)))`.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

# Anchors that are not themselves expressions. Any other string names an event, such as "operation".
DOCUMENT = "document"
PREVIOUS = "previous"
EVENT = "event"
# The quarter that a report is about, or else the day of writing.
REPORTED = "reported"

YEARLY = frozenset(["half", "quarter", "season", "month", "holiday", "week"])
_GRAINS = {
    "hour": "minute",
    "part": "hour",
    **dict.fromkeys(["weekday", "day", "holiday"], "day"),
    **dict.fromkeys(["weekend", "week"], "week"),
    "month": "month",
    **dict.fromkeys(["quarter", "season", "half"], "quarter"),
    "decade": "decade",
    "century": "century",
}


class Named(dict[str, Any]):
    """An intersection of calendar fields, such as month=3 and day=22. Without a year it repeats."""

    @property
    def cycle(self) -> str:
        """How often it comes round: a month every year, a weekday every week. Empty if never."""
        if "year" in self or "decade" in self or "century" in self:
            return ""
        if not YEARLY.isdisjoint(self):
            return "year"
        if "day" in self:
            return "month"
        return "week" if "weekday" in self or "weekend" in self else "day"

    @property
    def grain(self) -> str:
        return next((grain for name, grain in _GRAINS.items() if name in self), "year")


@dataclass(frozen=True, slots=True)
class Period:
    """A length. `count` is None for "several", `most` ends "2-3 days", and `rest` is added on."""

    count: float | None
    unit: str
    most: float | None = None
    modifier: str = ""
    rest: Period | None = None
    working: bool = False


@dataclass(frozen=True, slots=True)
class Step:
    """Last (-1), This (0) or Next (1) of a unit of the calendar or of a repeating interval.

    "Next Friday" is in next week, and "this coming Friday" is the `soonest` one.
    """

    sign: int
    what: Named | str
    anchor: Time = DOCUMENT
    soonest: bool = False


@dataclass(frozen=True, slots=True)
class Shift:
    """Before (-1) or After (1): the anchor, moved by a period."""

    sign: int
    period: Period
    anchor: Time = DOCUMENT


@dataclass(frozen=True, slots=True)
class Nth:
    """NthFromStart, or NthFromEnd for a negative `number`. `count` is the 3 of "first 3 days".

    Where `outer` names an event, this is a numbered day such as "POD 3".
    """

    number: int
    what: Named | str
    outer: Time
    count: int = 1


@dataclass(frozen=True, slots=True)
class Intersection:
    """A repeating interval inside another time: "Tuesday" in "next week"."""

    what: Named
    outer: Time


@dataclass(frozen=True, slots=True)
class Modified:
    """A part ("start", "mid", "end", "earlier", "later", "rest"), "approximate" or "unsure".

    An `exact` edge can be a boundary: "the end of July" is one, and "late July" is not.
    """

    modifier: str
    time: Time
    exact: bool = False


@dataclass(frozen=True, slots=True)
class Vague:
    value: str


@dataclass(frozen=True, slots=True)
class Between:
    start: Time
    end: Time


@dataclass(frozen=True, slots=True)
class Reach:
    """Last (-1) or Next (1) of a period: the stretch of that length that touches the anchor."""

    sign: int
    period: Period
    anchor: Time = DOCUMENT


@dataclass(frozen=True, slots=True)
class Every:
    """A frequency: `times` in each period, and at `what` if the text names a day or an hour."""

    period: Period
    what: Named | None = None
    times: float | None = None


@dataclass(frozen=True, slots=True)
class Age:
    period: Period


Time = Named | Step | Shift | Nth | Intersection | Modified | Vague | str
Node = Time | Between | Period | Reach | Every | Age
NOW = Vague("PRESENT_REF")


def fields_of(time: Node) -> Named:
    """The calendar fields that a time names outright."""
    if isinstance(time, Modified):
        return fields_of(time.time)
    what = time.what if isinstance(time, Step | Intersection | Nth) else time
    return what if isinstance(what, Named) else Named()


def grain_of(time: Time) -> str:
    """The unit of the calendar that a time is given in."""
    if isinstance(time, Modified):
        return grain_of(time.time)
    if isinstance(time, Shift):
        return time.period.unit
    if isinstance(time, Vague | str):
        return ""
    what = time if isinstance(time, Named) else time.what
    return what if isinstance(what, str) else what.grain


def is_event(anchor: object) -> bool:
    return isinstance(anchor, str) and anchor not in (DOCUMENT, PREVIOUS, REPORTED)
