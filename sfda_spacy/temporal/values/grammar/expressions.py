"""Ranges, and whole expressions. The value of a CUE is its function word and its node."""

from __future__ import annotations

from dataclasses import replace

from ..chart import Rule
from ..composing import alike, between, intersect
from ..numerals import Dial, Number
from ..operators import (
    DOCUMENT,
    NOW,
    Age,
    Between,
    Modified,
    Named,
    Node,
    Nth,
    Period,
    Reach,
    Step,
    Time,
    fields_of,
    grain_of,
)

# "At 5 years" is as likely a follow-up as an age.
_LONGEST_FOLLOW_UP = 10
_END = "TIME|NUMBER|DIAL"


def _like(number: Time | Number | Dial, other: Time | Number | Dial) -> Time | None:
    """The 4 of "4 to 22 May" is a day, and the 7 of "7 to 9 pm" an hour."""
    if not isinstance(number, Number | Dial):
        return number
    if isinstance(other, Number | Dial):
        return None
    fields = fields_of(other)
    if isinstance(number, Dial):
        # Nobody writes "from 21 to 5 pm".
        mixed = number.clock["hour"] > 12 and "minute" not in number.clock and "meridiem" in fields
        return number.clock if "hour" in fields and not mixed else None
    if "hour" in fields:
        return None
    if "day" in fields:
        return Named(day=day) if (day := number.whole(1, 31)) else None
    if fields.keys() == {"year"} and number.value >= 1000:
        year = number.whole(1000, 2999)
        return Named(year=year) if year and year != fields["year"] else None
    if (
        fields.keys() == {"year"}
        and len(number.digits) == 2
        and number.value > fields["year"] % 100
    ):
        later = Named(year=fields["year"] // 100 * 100 + int(number.value))
        return Modified("unsure", later) if number.value <= 12 else later
    return None


def _range(left: Time | Number | Dial, right: Time | Number | Dial) -> Between | None:
    if (
        isinstance(right, Number | Dial)
        and not right.alone
        and right.label in ("", "Month-Of-Year")
    ):
        return None
    start, end = _like(left, right), _like(right, left)
    return between(start, end) if start and end else None


def _bare_range(left: Time | Number | Dial, _: object, right: Time | Number | Dial) -> Node | None:
    found = _range(left, right)
    return found if found and alike(found.start, found.end) else None


def _hours(left: Dial, right: Dial) -> Between | None:
    return Between(left.clock, right.clock) if right.alone else None


def _hours_of(left: Dial, _: object, right: Dial, day: Time) -> Between | None:
    """As in "available 6-8 on Monday", but not "pain 6-8 on Monday"."""
    hours = _hours(left, right) if left.led and grain_of(day) == "day" else None
    return hours and _opening(day, hours)


def _nth_range(number: int, hours: Between, month: Time) -> Between | None:
    """As in "the first Monday 1 to 3 pm of next month"."""
    weekday = fields_of(hours.start)
    fits = weekday.keys() >= {"weekday", "hour"} and weekday.cycle == "week"
    return Between(Nth(number, weekday, month), hours.end) if fits else None


def _open_on(clock: Time, function: str, day: Time) -> tuple[str, Node] | None:
    """As in "3 pm or later tomorrow"."""
    return _led(day, (function, clock))


def _days(left: Number, right: Number, month: Time) -> Between | None:
    first, last = left.whole(1, 31), right.whole(1, 31)
    if not (first and last and first < last and grain_of(month) == "month"):
        return None
    end = intersect(month, Named(day=last))
    return Between(Named(day=first), end) if end else None


def _quarters(number: Number, _: object, end: Time) -> Between | None:
    first = number.whole(1, 4)
    return between(Named(quarter=first), end) if first and "quarter" in fields_of(end) else None


def _opening(time: Time, stretch: Between) -> Between | None:
    """A day in front of a range belongs to its start, and the end follows from that."""
    start = intersect(time, stretch.start)
    return between(start, stretch.end) if start else None


def _closing(stretch: Between, time: Time) -> Between | None:
    end = intersect(stretch.end, time)
    return between(stretch.start, end) if end else None


def _led(time: Time, cue: tuple[str, Node]) -> tuple[str, Node] | None:
    """As in "tomorrow before 5 pm" and "yesterday from 2 to 4"."""
    function, node = cue
    if isinstance(node, Between):
        found: Node | None = _opening(time, node)
    elif isinstance(node, Reach) and isinstance(node.anchor, Named) and node.anchor.cycle == "day":
        found = (start := intersect(time, node.anchor)) and replace(node, anchor=start)
    elif isinstance(node, Named) and node.cycle == "day" and function not in ("", "at", "for"):
        found = intersect(time, node)
    else:
        return None
    return (function, found) if found else None


def _cue(function: str | None, node: Node) -> tuple[str, Node]:
    return function or "", node


def _at_period(period: Period) -> tuple[str, Node]:
    old = period.unit == "year" and (period.count or 0) > _LONGEST_FOLLOW_UP
    return "at", Age(period) if old else period


def _to_date(unit: str) -> Between:
    return Between(Modified("start", Step(0, unit), True), NOW)


def _rest(time: Time) -> Time | None:
    time = time.time if isinstance(time, Modified) else time
    if isinstance(time, Named):
        return Modified("rest", time)
    if isinstance(time, Step) and not time.sign:
        return Modified("rest", replace(time, anchor=DOCUMENT))
    return None


def _has_year(time: Time) -> bool:
    return "year" in fields_of(time)


def _span(function: str, found: Between | None) -> tuple[str, Between] | None:
    return (function, found) if found else None


RULES = [
    Rule("RANGE", f"{_END} DASH|TO {_END}", _bare_range),
    Rule("RANGE", "TIME / NUMBER", lambda a, b: _range(a, b) if grain_of(a) == "year" else None, 3),
    Rule("RANGE", "UNIT -? to -? date", _to_date),
    Rule("RANGE", "this|the UNIT so|thus|to far|date", _to_date),
    Rule("RANGE", "so|thus far this UNIT", _to_date),
    Rule("RANGE", "TIME DASH|TO present|date", lambda time, _: between(time, NOW)),
    Rule("RANGE", "now through|thru|until|till TIME", lambda time: between(NOW, time)),
    Rule("RANGE", "q NUMBER DASH|TO TIME", _quarters),
    Rule("RANGE", "ytd", lambda: _to_date("year")),
    Rule("RANGE", "RANGE ,|of|in|on? TIME", _closing, 2),
    Rule("RANGE", "TIME ,|at? HOURS|RANGE", _opening, 2),
    Rule("RANGE", "NUMBER DASH|TO NUMBER in|of TIME", lambda a, _, b, month: _days(a, b, month), 3),
    Rule(
        "SPAN",
        "between NUMBER and NUMBER in|of? TIME",
        lambda *parts: _span("between", _days(*parts)),
        3,
    ),
    Rule(
        "SPAN",
        "from NUMBER DASH|TO NUMBER in|of? TIME",
        lambda first, _, last, month: _span("from-to", _days(first, last, month)),
        3,
    ),
    Rule("RANGE", "DIAL DASH|TO DIAL ,|on? TIME", _hours_of, 3),
    Rule("RANGE", "the? INDEX RANGE of|in TIME", _nth_range),
    Rule("HOURS", "DIAL DASH|TO DIAL", lambda left, _, right: _hours(left, right)),
    Rule("SPAN", f"from {_END} DASH|TO {_END}", lambda a, _, b: _span("from-to", _range(a, b)), 0),
    Rule("SPAN", f"between {_END} and|& {_END}", lambda a, b: _span("between", _range(a, b)), 0),
    Rule("SPAN", "from|between RANGE", lambda found: ("from-to", found)),
    Rule("SPAN", "starting|beginning on|from? RANGE", lambda found: ("from-to", found)),
    Rule(
        "SPAN",
        "starting|beginning on|in|at? TIME ,? and? ending on|in|at? TIME",
        lambda start, end: _span("from-to", between(start, end)),
    ),
    Rule("SPAN", "SPAN ,|of|in|on? TIME", lambda s, time: _span(s[0], _closing(s[1], time)), 2),
    Rule("LOOSE_SPAN", "from HOURS", lambda found: ("from-to", found)),
    Rule("LOOSE_SPAN", "between DIAL and DIAL", lambda a, b: _span("between", _hours(a, b))),
    Rule("SPAN", "LOOSE_SPAN ,|on? TIME", lambda s, t: _span(s[0], _opening(t, s[1])), 3),
    Rule("CUE", "SPAN", lambda span: span, 0),
    Rule("CUE", "FUNCTION? RANGE", lambda _, found: ("from-to", found), 2),
    Rule("CUE", "TIME ,? CUE|LOOSE_SPAN", _led, 2),
    Rule("CUE", "FUNCTION TIME ,? SPAN|LOOSE_SPAN", lambda _, time, span: _led(time, span), 2),
    Rule("CUE", "FUNCTION? TIME|PERIOD|STRETCH|SET|AGE", _cue),
    Rule("CUE", "BOUND", lambda cue: cue, 2),
    Rule("CUE", "AT_TIME", lambda time: ("at", time), 0),
    Rule("CUE", "STATED_AGE", lambda age: ("at", age), -3),
    Rule("CUE", "in|on? TIME OPEN_END", lambda time, function: (function, time)),
    Rule("CUE", "at? CLOCK OPEN_END on? TIME", _open_on),
    Rule("CUE", "from TIME on|onward|onwards|forward", lambda time: ("from", time)),
    Rule("CUE", "pre|< -? TIME", lambda time: ("before", time) if _has_year(time) else None),
    Rule("CUE", ">|beyond TIME", lambda time: ("after", time) if _has_year(time) else None),
    Rule("CUE", "post - TIME", lambda time: ("after", time)),
    Rule("CUE", "in PERIOD", lambda period: ("in", period), 0),
    Rule("CUE", "in STRETCH", lambda stretch: ("in", stretch), 0),
    Rule("CUE", "at PERIOD", _at_period, 0),
    Rule("CUE", "PERIOD '|-? HISTORY", lambda period, _: ("history", period)),
    Rule("CUE", "to -? date", lambda: ("until", NOW)),
    Rule("TIME", "the? rest|remainder|remaining of TIME", _rest),
    Rule("TIME", "the? rest|remainder of my|his|her|our UNIT", lambda unit: _rest(Step(0, unit))),
    Rule("START", ",? from|starting|beginning on|at|from? TIME", lambda time: time),
    Rule("START", ",? from|starting at? DIAL", lambda dial: dial.clock if dial.alone else None, 2),
    Rule("CUE", "for PERIOD START", lambda period, time: ("for", Reach(1, period, time)), -1),
    Rule(
        "CUE",
        "from|starting|beginning on|at? TIME ,? for PERIOD",
        lambda time, period: ("for", Reach(1, period, time)),
    ),
    Rule(
        "CUE",
        "from|starting|beginning at? CLOCK ,? for PERIOD ,|on? TIME",
        lambda clock, period, day: _led(day, ("for", Reach(1, period, clock))),
    ),
    Rule(
        "CUE",
        "PERIOD ,? starting|beginning on|at|from? TIME",
        lambda period, time: ("for", Reach(1, period, time)),
    ),
    Rule(
        "CUE",
        "for PERIOD ,? ending|until|till on|at? TIME",
        lambda period, time: ("for", Reach(-1, period, time)) if grain_of(time) else None,
    ),
]
