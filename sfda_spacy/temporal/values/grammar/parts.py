"""Parts of a time: its nth unit, and its edges."""

from __future__ import annotations

from ..chart import Rule
from ..intervals import rank
from ..numerals import Number
from ..operators import (
    DOCUMENT,
    Between,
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

_COURSE = "course"


def _is_month(time: Time) -> bool:
    return isinstance(time, Named) and time.grain == "month"


def _nth(number: int, what: Time, outer: Time, count: float | None = 1) -> Nth | None:
    if isinstance(what, Named):
        if what.cycle != "week":
            return None
        unit = "week"
    elif isinstance(what, str):
        unit = "hour" if what == "half" else what
    else:
        return None
    grain = grain_of(outer)
    if not grain or rank(unit) >= rank(grain) or not count or not 0 < abs(number) <= 366:
        return None
    return Nth(number, what, outer, int(count))


def _bare_nth(number: Number, what: str, outer: Time) -> Nth | None:
    """As in "first week July" and "2019 second half"."""
    return _nth(int(number.value), what, outer) if isinstance(outer, Named) else None


def _nth_unit(number: int, kind: str | None, unit: str, outer: Time) -> Time | None:
    found = _nth(number, unit, outer)
    return Modified("unsure", found) if found and kind == "working" else found


def _numbered(number: Number, unit: str, origin: str) -> Nth | None:
    value = number.whole(0, 9999)
    return None if value is None else Nth(value, unit, origin)


def _course(unit: str, number: Number, origin: str | None) -> Nth | None:
    return _numbered(number, unit, origin or _COURSE) if number.label == "NthFromStart" else None


def _edge(edge: str, time: Time, exact: bool = False) -> Time | None:
    if isinstance(time, Vague) or grain_of(time) == "minute":
        return None
    if isinstance(time, Modified) and time.modifier == "unsure":
        time = time.time
    if "part" in fields_of(time):
        return Modified("unsure", time)
    # "Later that day" and "earlier on Monday" do not say which part.
    if edge in ("earlier", "later") and not (isinstance(time, Step) and time.anchor == DOCUMENT):
        return time if grain_of(time) in ("day", "hour") else Modified("approximate", time)
    return Modified(edge, time, exact)


def _edges(one: str, other: str, time: Time) -> Between | None:
    """As in "mid to late 2019"."""
    start, end = _edge(one, time), _edge(other, time)
    return Between(start, end) if start and end else None


def _end(unit: str) -> Time:
    return Named(weekend=True) if unit == "week" else Modified("end", Step(0, unit), True)


def _roughly(modifier: str, time: Time) -> Time | None:
    return Modified(modifier, time) if modifier == "approximate" and grain_of(time) else None


RULES = [
    # Nth
    Rule("INDEX", "ORDINAL", lambda number: int(number.value)),
    Rule("INDEX", "last|final|latter", lambda: -1),
    Rule("INDEX", "ORDINAL -? to|from? -? last", lambda number: -int(number.value)),
    Rule("TIME", "UNIT #|number? NUMBER of TIME", lambda u, n, t: _nth(int(n.value), u, t), 2),
    Rule("TIME", "the first of the year", lambda: Named(month=1, day=1)),
    Rule("TIME", "the? INDEX -? IN_A_ROW? UNIT of|in TIME", _nth_unit, 2),
    Rule("TIME", "TIME ' s INDEX UNIT|TIME", lambda time, n, what: _nth(n, what, time)),
    Rule("TIME", "TIME ORDINAL week", lambda time, n: _bare_nth(n, "week", time), 2),
    Rule("TIME", "TIME ORDINAL half", lambda time, n: _bare_nth(n, "half", time), 2),
    Rule("TIME", "the? ORDINAL week TIME", lambda n, time: _bare_nth(n, "week", time), 2),
    Rule("TIME", "the? INDEX TIME of|in TIME", _nth, 0),
    Rule("TIME", "the? INDEX -? half of|in TIME", lambda n, time: _nth(n, "half", time)),
    Rule(
        "TIME",
        "the? INDEX PERIOD of|in TIME",
        lambda n, period, time: _nth(n, period.unit, time, period.count) if abs(n) == 1 else None,
    ),
    Rule(
        "TIME", "NUMBERED_DAY #|-|number? NUMBER", lambda origin, n: _numbered(n, "day", origin), 0
    ),
    Rule("TIME", "the? ORDINAL DAY_KIND UNIT", lambda n, origin, unit: _numbered(n, unit, origin)),
    Rule("TIME", "UNIT #|number? NUMBER OF_EVENT?", _course),
    Rule(
        "TIME",
        "the? ORDINAL -? IN_A_ROW? UNIT OF_EVENT?",
        lambda number, _, unit, origin: _numbered(number, unit, origin or _COURSE),
        2,
    ),
    Rule("NUMBERED", "UNIT #|number? NUMBER", lambda unit, number: Period(number.value, unit)),
    Rule("NUMBERED", "the? ORDINAL -? UNIT", lambda number, unit: Period(number.value, unit)),
    Rule("TIME", "NUMBERED FROM_EVENT", lambda period, to: Shift(to[0], period, to[1])),
    Rule("TIME", "the? day OF_EVENT", lambda origin: Shift(1, Period(0, "day"), origin)),
    Rule("TIME", "the day of? TIME", lambda time: time if grain_of(time) == "day" else None),
    # Modifiers
    Rule("TIME", "the? EDGE -? TIME", _edge),
    Rule(
        "TIME", "the EDGE -? '? DECADE", lambda edge, decade: Modified(edge, Named(decade=decade))
    ),
    Rule("TIME", "the? EDGE -? UNIT", lambda edge, unit: Modified(edge, Step(0, unit)), 2),
    Rule("TIME", "the? BOUNDARY TIME", lambda edge, time: _edge(edge, time, True)),
    Rule("TIME", "the? BOUNDARY the? UNIT", lambda edge, unit: _edge(edge, Step(0, unit), True), 0),
    Rule("TIME", "the? UNIT -? end", _end),
    Rule("TIME", "end -? TIME", lambda t: _edge("end", t, True) if _is_month(t) else None, 2),
    Rule("TIME", "the? UNIT ' s end", lambda unit: Modified("end", Step(0, unit), True)),
    Rule("RANGE", "the? beginning|start TO the? end of TIME", lambda _, t: Between(t, t)),
    Rule("RANGE", "the? EDGE -? to|or|/ -? EDGE -? TIME", _edges),
    Rule("TIME", "END_OF", lambda unit: Modified("end", Step(0, unit), True)),
    Rule("TIME", "MID_UNIT", lambda unit: Modified("mid", Step(0, unit))),
    Rule("TIME", "ROUGHLY TIME", _roughly, 2),
]
