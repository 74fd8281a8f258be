"""Times that count from another: Last, This, Next, Before and After."""

from __future__ import annotations

from ..chart import Rule
from ..composing import intersect
from ..intervals import rank
from ..operators import (
    DOCUMENT,
    NOW,
    PREVIOUS,
    REPORTED,
    Intersection,
    Modified,
    Named,
    Period,
    Reach,
    Shift,
    Step,
    Time,
    Vague,
    fields_of,
    grain_of,
)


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
    Rule("STRETCH", "the? REACH PERIOD", _reach),
    Rule("STRETCH", "the? COUNT REACH UNITS", lambda n, sign, unit: Reach(sign, Period(n, unit))),
    Rule("STRETCH", "the|this? past UNIT", lambda unit: Reach(-1, Period(1, unit)), 0),
    Rule("STRETCH", "the? REACH fortnight", lambda sign: Reach(sign, Period(1, "fortnight")), -1),
    Rule("STRETCH", "the|this last UNIT", lambda unit: Reach(-1, Period(1, unit)), 0),
    Rule("STRETCH", "the? first|latest|final|following|initial PERIOD", lambda period: period),
    Rule("STRETCH", "the PERIOD", lambda period: period if period.count else None, 2),
]
