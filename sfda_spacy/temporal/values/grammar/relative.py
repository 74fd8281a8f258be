"""Times that count from another (Last, This, Next, Before, After), and parts of a time."""

from __future__ import annotations

from ..chart import Rule
from ..composing import intersect
from ..intervals import rank
from ..numerals import Number
from ..operators import (
    DOCUMENT,
    NOW,
    PREVIOUS,
    REPORTED,
    Between,
    Intersection,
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


PART_RULES = [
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


def _step(sign: int, what: Time, anchor: str = DOCUMENT) -> Step | None:
    if not isinstance(what, Named) or what.keys() >= {"weekday", "day"}:
        return None
    repeats = what.cycle and (what.cycle != "day" or "part" in what)
    return Step(sign, what, anchor) if repeats else None


def _turns(count: float, what: Named, sign: int) -> Step | None:
    """As in "two Fridays ago"."""
    return Step(sign * int(count), what, soonest=True) if count in range(1, 53) else None


def _dated_weekday(time: Time) -> Time | None:
    return time if isinstance(time, Named) and time.keys() >= {"weekday", "day"} else None


def _is_yearly(time: Time) -> bool:
    return not fields_of(time).keys().isdisjoint(["month", "holiday"])


def _weekly(sign: int, what: Time) -> Step | None:
    return _step(sign, what) if fields_of(what).cycle == "week" else None


def _counted_from(sign: int, period: Period, day: Time) -> Shift | None:
    """As in "a week on Friday" and "a year ago yesterday"."""
    named = isinstance(day, Step) or (sign > 0 and fields_of(day).keys() == {"weekday"})
    fits = named and grain_of(day) == "day" and rank(period.unit) > rank("day")
    return _shift(period, sign, day) if fits else None


def _ahead(period: Period, time: Time) -> Time | None:
    """As in "on Friday in two weeks"."""
    if not (isinstance(time, Named) and period.count):
        return None
    fits = time.keys() & {"weekday", "hour"} or time.cycle == period.unit == "year"
    return intersect(Shift(1, period), time) if fits else None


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
    # The hour of "the day after tomorrow at 3" belongs to the whole.
    bare = time.time if isinstance(time, Modified) else time
    timed = isinstance(bare, Named | Intersection) and fields_of(time).cycle == "day"
    coarse = rank(period.unit) >= rank("day") and timed
    return None if fine or coarse or not grain_of(time) else Shift(sign, period, time)


def _year_before(unit: str) -> Time:
    return Modified("unsure", Shift(-1, Period(1, unit), REPORTED))


def _same_time(time: Time) -> Time | None:
    """As in "this time last year"."""
    if not isinstance(time, Step) or not isinstance(time.what, str) or fields_of(time):
        return None
    return Shift(time.sign, Period(abs(time.sign), time.what))


RELATIVE_RULES = [
    Rule("TIME", "DAY", lambda sign: Step(sign, "day")),
    Rule("TIME", "VAGUE", Vague),
    Rule("TIME", "POINTER IN_A_ROW? UNIT", lambda sign, _, unit: Step(sign, unit)),
    Rule("TIME", "STORY_POINTER IN_A_ROW? UNIT", lambda sign, _, unit: Step(sign, unit, PREVIOUS)),
    Rule("TIME", "POINTER TIME", _step),
    # The date in "next Friday the 25th" says more than "next" does.
    Rule("TIME", "POINTER|UPCOMING TIME", lambda _, time: _dated_weekday(time)),
    Rule("TIME", "TIME after next", lambda what: _weekly(2, what), 0),
    Rule("TIME", "TIME before last", lambda what: _step(-2, what), 0),
    Rule("TIME", "COUNT WEEKDAYS AGO", lambda n, day, sign: _turns(n, Named(weekday=day), sign)),
    Rule("TIME", "COUNT weekends AGO", lambda n, sign: _turns(n, Named(weekend=True), sign)),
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
        "the? week|wk of|commencing|beginning|starting|ending on? TIME",
        lambda t: _holding("week", t),
    ),
    Rule("TIME", "w / c TIME", lambda time: _holding("week", time)),
    Rule("TIME", "the? weekend of TIME", lambda time: _holding("weekend", time)),
    Rule("TIME", "the? HOLIDAY_TIME week", lambda time: _holding("week", time)),
    Rule("TIME", "TIME weekend", lambda t: _holding("weekend", t) if _is_yearly(t) else None),
    Rule("TIME", "this|the|same same? time TIME", _same_time),
    Rule("TIME", "this day|date TIME", _same_time),
    Rule(
        "TIME",
        "the? same UNIT of? TIME",
        lambda u, time: (at := _same_time(time)) and Step(0, u, at),
    ),
    # Before and After
    Rule("TIME", "PERIOD AGO", lambda period, sign: Shift(sign, period)),
    Rule("TIME", "many? UNITS ago", lambda unit: Shift(-1, Period(None, unit, modifier="more")), 0),
    Rule("TIME", "PERIOD ago TIME", lambda period, day: _counted_from(-1, period, day)),
    Rule("TIME", "a week on TIME", lambda day: _counted_from(1, Period(1, "week"), day)),
    Rule("TIME", "TIME ,? IN_FUTURE PERIOD", lambda time, _, period: _ahead(period, time)),
    Rule("TIME", "IN_FUTURE PERIOD ,? on|at TIME", lambda _, period, time: _ahead(period, time)),
    Rule(
        "TIME", "over PERIOD ago", lambda p: Shift(-1, Period(p.count, p.unit, modifier="more")), -1
    ),
    Rule("TIME", "PERIOD -? LATER|RELATION", lambda period, sign: Shift(sign, period, PREVIOUS)),
    Rule("TIME", "PERIOD -? FROM_EVENT", lambda period, to: Shift(to[0], period, to[1])),
    Rule("TIME", "PERIOD SINCE_EVENT", lambda period, origin: Shift(1, period, origin)),
    Rule("TIME", "PERIOD RELATION TIME", _shift, 0.5),
    Rule("TIME", "PERIOD from TIME", lambda period, time: _shift(period, 1, time), 2),
    Rule("THE_UNIT", "the? UNIT", lambda unit: Period(1, unit)),
    Rule("TIME", "THE_UNIT LATER|RELATION", lambda period, sign: Shift(sign, period, PREVIOUS), 2),
    Rule("TIME", "THE_UNIT FROM_EVENT", lambda period, to: Shift(to[0], period, to[1]), 2),
    Rule("TIME", "THE_UNIT RELATION TIME", _shift, 1.5),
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
    # Last and Next of a period
    Rule("STRETCH", "the? REACH PERIOD", Reach),
    Rule("STRETCH", "the? COUNT REACH UNITS", lambda n, sign, unit: Reach(sign, Period(n, unit))),
    Rule("STRETCH", "the|this? past UNIT", lambda unit: Reach(-1, Period(1, unit)), 0),
    Rule("STRETCH", "the? REACH fortnight", lambda sign: Reach(sign, Period(1, "fortnight")), -1),
    Rule("STRETCH", "the|this last UNIT", lambda unit: Reach(-1, Period(1, unit)), 0),
    Rule("STRETCH", "the? first|latest|final|following|initial PERIOD", lambda period: period),
    Rule("STRETCH", "the PERIOD", lambda period: period if period.count else None, 2),
]
