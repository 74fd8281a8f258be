"""Times that count from another: Last, This, Next, Before, After, Nth, and the edges of a time."""

from __future__ import annotations

from ..chart import Rule
from ..intervals import rank
from ..numerals import Number
from ..operators import (
    DOCUMENT,
    NOW,
    PREVIOUS,
    REPORTED,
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
    grain_of,
)

_COURSE = "course"


def _step(sign: int, what: Time, anchor: str = DOCUMENT) -> Step | None:
    repeats = isinstance(what, Named) and what.cycle and (what.cycle != "day" or "part" in what)
    return Step(sign, what, anchor) if isinstance(what, Named) and repeats else None


def _the(unit: str) -> Time:
    """ "The year" is the one under way, and "the quarter" the one that a report is about."""
    anchor = {"quarter": REPORTED, "day": PREVIOUS}.get(unit, DOCUMENT)
    return Modified("unsure", Step(0, unit, anchor))


def _holding(unit: str, time: Time) -> Time | None:
    """As in "the week of 10 April"."""
    return Step(0, unit, time) if grain_of(time) == "day" else None


def _shift(period: Period, sign: int, time: Time) -> Shift | None:
    if time in (NOW, Step(0, "day")):
        return Shift(sign, period)
    # Neither "3 minutes from Monday" nor "a month after 3 pm" is one time.
    fine = rank(period.unit) < rank("hour") and grain_of(time) != "minute"
    coarse = rank(period.unit) >= rank("day") and isinstance(time, Named) and time.cycle == "day"
    return None if fine or coarse or not grain_of(time) else Shift(sign, period, time)


def _nth(number: int, what: Time, outer: Time, count: float | None = 1) -> Nth | None:
    if isinstance(what, Named):
        if what.cycle != "week":
            return None
        unit = "week"
    elif isinstance(what, str):
        unit = "day" if what == "half" else what
    else:
        return None
    grain = grain_of(outer)
    if not grain or rank(unit) >= rank(grain) or not count or not 0 < abs(number) <= 366:
        return None
    return Nth(number, what, outer, int(count))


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


def _end(unit: str) -> Time:
    return Named(weekend=True) if unit == "week" else Modified("end", Step(0, unit), True)


def _roughly(modifier: str, time: Time) -> Time | None:
    return Modified(modifier, time) if modifier == "approximate" and grain_of(time) else None


def _reach(sign: int, period: Period) -> Reach:
    return Reach(sign, period)


def _year_before(unit: str) -> Time:
    return Modified("unsure", Shift(-1, Period(1, unit), REPORTED))


def _same_time(time: Time) -> Time | None:
    """As in "this time last year"."""
    if not isinstance(time, Step) or not isinstance(time.what, str) or fields_of(time):
        return None
    return Shift(time.sign, Period(abs(time.sign), time.what))


RULES = [
    Rule("TIME", "DAY", lambda sign: Step(sign, "day")),
    Rule("TIME", "VAGUE", Vague),
    Rule("TIME", "POINTER IN_A_ROW? UNIT", lambda sign, _, unit: Step(sign, unit)),
    Rule("TIME", "STORY_POINTER IN_A_ROW? UNIT", lambda sign, _, unit: Step(sign, unit, PREVIOUS)),
    Rule("TIME", "POINTER TIME", _step),
    Rule("TIME", "UPCOMING IN_A_ROW? UNIT", lambda _, __, unit: Step(1, unit)),
    Rule("TIME", "UPCOMING TIME", lambda _, what: _step(1, what) and Step(1, what, soonest=True)),
    Rule("TIME", "STORY_POINTER TIME", lambda sign, what: _step(sign, what, PREVIOUS)),
    Rule("TIME", "last UNIT ' s quarter|period", _year_before),
    Rule("TIME", "the IN_A_ROW? UNIT", lambda _, unit: _the(unit), 2),
    Rule("TIME", "the latest IN_A_ROW? UNIT", lambda _, unit: Modified("unsure", Step(-1, unit))),
    Rule("TIME", "the latest quarter|period", lambda: _the("quarter"), 0),
    Rule("TIME", "the? UNIT after next", lambda unit: Step(2, unit), 0),
    Rule("TIME", "the? UNIT before last", lambda unit: Step(-2, unit), 0),
    Rule(
        "TIME",
        "the? week of|commencing|beginning|starting|ending on? TIME",
        lambda t: _holding("week", t),
    ),
    Rule("TIME", "w / c TIME", lambda time: _holding("week", time)),
    Rule("TIME", "the? weekend of TIME", lambda time: _holding("weekend", time)),
    Rule("TIME", "HOLIDAY_TIME week", lambda time: _holding("week", time)),
    Rule("TIME", "HOLIDAY_TIME weekend", lambda time: _holding("weekend", time)),
    Rule("TIME", "this|the same? time TIME", _same_time),
    Rule(
        "TIME",
        "the? same UNIT of? TIME",
        lambda u, time: (at := _same_time(time)) and Step(0, u, at),
    ),
    # Before and After
    Rule("TIME", "PERIOD AGO", lambda period, sign: Shift(sign, period)),
    Rule("TIME", "many? UNITS ago", lambda unit: Shift(-1, Period(None, unit, modifier="more")), 0),
    Rule("TIME", "PERIOD ago today", lambda period: Shift(-1, period)),
    Rule(
        "TIME", "over PERIOD ago", lambda p: Shift(-1, Period(p.count, p.unit, modifier="more")), -1
    ),
    Rule("TIME", "PERIOD -? LATER|RELATION", lambda period, sign: Shift(sign, period, PREVIOUS)),
    Rule("TIME", "PERIOD -? FROM_EVENT", lambda period, to: Shift(to[0], period, to[1])),
    Rule("TIME", "PERIOD SINCE_EVENT", lambda period, origin: Shift(1, period, origin)),
    Rule("TIME", "PERIOD RELATION TIME", _shift, 2),
    Rule("TIME", "PERIOD from TIME", lambda period, time: _shift(period, 1, time), 2),
    Rule("THE_UNIT", "the? UNIT", lambda unit: Period(1, unit)),
    Rule("TIME", "THE_UNIT LATER|RELATION", lambda period, sign: Shift(sign, period, PREVIOUS), 2),
    Rule("TIME", "THE_UNIT FROM_EVENT", lambda period, to: Shift(to[0], period, to[1]), 2),
    Rule("TIME", "THE_UNIT RELATION TIME", _shift, 2),
    Rule("TIME", "the? UNIT - ago|earlier period|quarter?", _year_before, 0),
    Rule("TIME", "the? same|corresponding|comparable period|quarter of? last UNIT", _year_before),
    Rule("TIME", "the same? period|quarter a UNIT ago|earlier", _year_before),
    Rule(
        "TIME",
        "the TIME RELATION TIME",
        lambda what, sign, time: (
            Step(sign, what, time) if _step(sign, what) and grain_of(time) == "day" else None
        ),
    ),
    Rule(
        "TIME",
        "the TIME FROM_EVENT",
        lambda what, to: _step(to[0], what, to[1]) if grain_of(what) == "hour" else None,
    ),
    Rule("TIME", "the TIME before", lambda what: _step(-1, what, PREVIOUS)),
    # Nth
    Rule("INDEX", "ORDINAL", lambda number: int(number.value)),
    Rule("INDEX", "last|final", lambda: -1),
    Rule("TIME", "the? INDEX -? IN_A_ROW? UNIT of|in TIME", lambda n, _, u, t: _nth(n, u, t), 2),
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
    Rule("TIME", "END_OF", lambda unit: Modified("end", Step(0, unit), True)),
    Rule("TIME", "MID_UNIT", lambda unit: Modified("mid", Step(0, unit))),
    Rule("TIME", "ROUGHLY TIME", _roughly, 2),
    # Last and Next of a period
    Rule("STRETCH", "the? REACH PERIOD", _reach),
    Rule("STRETCH", "the? COUNT REACH UNITS", lambda n, sign, unit: Reach(sign, Period(n, unit))),
    Rule("STRETCH", "the|this? past UNIT", lambda unit: Reach(-1, Period(1, unit)), 0),
    Rule("STRETCH", "the? REACH fortnight", lambda sign: Reach(sign, Period(1, "fortnight")), -1),
    Rule("STRETCH", "the|this last UNIT", lambda unit: Reach(-1, Period(1, unit)), 0),
    Rule("STRETCH", "the? first|latest|final|following|initial PERIOD", lambda period: period),
    Rule("STRETCH", "the PERIOD", lambda period: period if period.count else None, 2),
]
