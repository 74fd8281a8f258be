"""Lengths of time, ages and frequencies."""

from __future__ import annotations

from dataclasses import replace

from ..chart import Rule
from ..composing import add, merge
from ..numerals import Dial, Number
from ..operators import Age, Between, Every, Named, Period, Time, fields_of

_DAILY, _WEEKLY = Period(1, "day"), Period(1, "week")
_HALF_DAYS = {"am": "MO", "pm": "EV"}


def _listed(key: str) -> Every:
    count, unit, *times = key.split()
    return Every(Period(int(count), unit), times=int(times[0]) if times else None)


def _each(what: Time, count: float = 1) -> Every | None:
    if not isinstance(what, Named) or not what.cycle:
        return None
    return Every(Period(count, what.cycle), what)


def _times(times: float, every: Every) -> Every | None:
    return None if every.times else replace(every, times=times)


def _at(every: Every, what: Time) -> Every | None:
    """As in "weekly on Mondays" and "every Monday at 4 pm"."""
    if not isinstance(what, Named) or what.cycle not in ("day", every.period.unit):
        return None
    both = merge(every.what, what) if every.what else what
    return replace(every, what=both) if both else None


def _both(one: Every, other: Every) -> Every | None:
    return _at(one, other.what) if other.what else None


def _further_day(every: Every, _: int) -> Every | None:
    """As in "every Monday and Thursday"."""
    if every.period.unit != "week" or not (every.what or every.times):
        return None
    return Every(every.period, times=(every.times or 1) + 1)


def _at_hour(every: Every, dial: Dial) -> Every | None:
    return _at(every, dial.clock) if dial.alone and every.period.unit in ("day", "week") else None


def _during(every: Every, span: tuple[str, Between]) -> Every | None:
    """ "Every Friday from 2 to 4" recurs at its start."""
    start = fields_of(span[1].start)
    return _at(every, start) if "hour" in start else None


def _days(first: int, last: int) -> Every:
    return Every(_WEEKLY, times=(last - first) % 7 + 1)


FREQUENCY_RULES = [
    Rule("SET", "FREQUENCY", _listed),
    Rule("SET", "DOSE_PART", lambda part: Every(_DAILY, Named(part=part))),
    Rule("SET", "PARTS", lambda part: Every(_DAILY, Named(part=part))),
    Rule("SET", "the PARTS", lambda part: Every(_DAILY, Named(part=part))),
    Rule("SET", "WEEKDAYS", lambda day: Every(_WEEKLY, Named(weekday=day))),
    Rule("SET", "weekends", lambda: Every(_WEEKLY, Named(weekend=True))),
    Rule("SET", "WEEKDAY PARTS", lambda day, part: Every(_WEEKLY, Named(weekday=day, part=part))),
    Rule("SET", "EVERY|PER UNIT", lambda _, unit: Every(Period(1, unit))),
    Rule("SET", "EVERY PERIOD", lambda _, period: Every(period), 0),
    Rule("SET", "EVERY TIME", lambda _, what: _each(what)),
    Rule("SET", "any TIME", _each),
    Rule("SET", "any UNIT", lambda unit: Every(Period(1, unit))),
    Rule("SET", "EVERY MERIDIEM", lambda _, half: _each(Named(part=_HALF_DAYS[half]))),
    Rule("SET", "EVERY other|alternate UNIT", lambda _, unit: Every(Period(2, unit))),
    Rule("SET", "EVERY other|alternate TIME", lambda _, what: _each(what, 2)),
    Rule("SET", "alternate|alternating WEEKDAYS", lambda day: _each(Named(weekday=day), 2)),
    Rule("SET", "EVERY ORDINAL UNIT", lambda _, n, unit: Every(Period(n.value, unit)), 0),
    Rule("SET", "EVERY ORDINAL WEEKDAY", lambda _, n, day: _each(Named(weekday=day), n.value)),
    Rule("SET", "alternate|alternating PARTS", lambda part: _each(Named(part=part), 2)),
    Rule("SET", "EVERY single UNIT", lambda _, unit: Every(Period(1, unit))),
    Rule("SET", "COUNT -? hourly", lambda count: Every(Period(count, "hour"))),
    Rule("SET", "COUNT - weekly", lambda count: Every(Period(count, "week"))),
    Rule("SET", "COUNT - monthly", lambda count: Every(Period(count, "month"))),
    Rule("SET", "EVERY WEEKDAY DASH|TO WEEKDAY", lambda _, one, __, other: _days(one, other)),
    Rule("SET", "WEEKDAY DASH|TO WEEKDAY ,? HOURS", lambda one, _, other, __: _days(one, other)),
    Rule("SET", "the? INDEX WEEKDAY of|in SET", lambda _, __, every: every),
    Rule("SET", "SOME times ONE|PER UNIT", lambda _, __, unit: Every(Period(1, unit))),
    Rule("SET", "SET ,? at|@ DIAL", _at_hour),
    Rule("SET", "SET ,? SPAN|LOOSE_SPAN", _during),
    Rule("OFTEN", "SO_OFTEN", lambda times: times),
    Rule("OFTEN", "COUNT -? times|time|x", lambda times: times),
    Rule("OFTEN", "COUNT|SO_OFTEN -|to|or OFTEN", lambda _, times: times),
    Rule("SET", "OFTEN -? SET", _times),
    Rule(
        "SET", "OFTEN -? ONE|PER -? UNIT|SHORT_UNIT", lambda n, _, u: Every(Period(1, u), times=n)
    ),
    Rule("SET", "OFTEN in ONE UNIT", lambda n, _, unit: Every(Period(1, unit), times=n)),
    Rule("SET", "SET ,? at|on|in? TIME", _at),
    Rule("SET", "TIME ,|of? SET", lambda what, every: _at(every, what), 2),
    Rule("SET", "SET at|on|in? SET", _both),
    Rule("SET", "SET ,|/? and|&? WEEKDAY|WEEKDAYS", _further_day, 2),
    Rule("SET", "WEEKDAY ,|/|- WEEKDAY ,|/|-? and? WEEKDAY", lambda *_: Every(_WEEKLY, times=3)),
]


_OLDEST = 120
_ANY_UNIT = "UNIT|UNITS|SHORT_UNIT"


def _count(number: Number) -> float | None:
    dated = number.label in ("Year", "Day-Of-Month") and number.digits
    return None if dated else number.value


def _period(count: float | None, kind: str | None, unit: str) -> Period:
    return Period(count, unit, working=kind == "working" and unit == "day")


def _range(least: float, period: Period) -> Period | None:
    if not period.count or period.most or period.modifier or least >= period.count:
        return None
    return replace(period, count=least, most=period.count)


def _and_quarters(period: Period, quarters: int) -> Period | None:
    if not period.count or period.most or period.rest:
        return None
    return replace(period, count=period.count + quarters / 4)


def _with_m(period: Period, count: float) -> Period | None:
    """The m of "1h30m" is minutes, and that of "2y3m" months."""
    unit = {"hour": "minute", "year": "month"}.get(period.unit)
    return add(period, Period(count, unit)) if unit else None


def _with_minutes(period: Period, number: Number) -> Period | None:
    """As in "2 hours 30" and "an hour and twenty"."""
    fits = period.unit == "hour" and number.alone and number.value in range(10, 60, 5)
    return add(period, Period(number.value, "minute")) if fits else None


def _modified(modifier: str, period: Period) -> Period | None:
    return None if period.modifier else replace(period, modifier=modifier)


def _years(number: Number, most: Number | None = None) -> Age | None:
    if not (most or number).alone or number.value > _OLDEST:
        return None
    return Age(Period(number.value, "year", most and most.value))


def _decade_of_life(_: str | None, decade: int) -> Age | None:
    return Age(Period(decade, "year", decade + 9)) if decade < _OLDEST else None


PERIOD_RULES = [
    Rule("COUNT", "NUMBER", _count, 0),
    Rule(
        "COUNT",
        "a NUMBER",
        lambda n: n.value if (n.value == 12 or n.value >= 100) and not n.digits else None,
    ),
    Rule("COUNT", "COUNT -? and -? QUARTERS", lambda count, quarters: count + quarters / 4),
    Rule("COUNT", "COUNT -? and -? a -? half", lambda count: count + 0.5),
    Rule("COUNT", "COUNT dozen", lambda count: count * 12),
    Rule("COUNT", "a? half -|a? dozen", lambda: 6),
    Rule("COUNT", "COUNT and? ½", lambda count: count + 0.5),
    Rule("COUNT", "COUNT and COUNT", lambda whole, part: whole + part if part < 1 else None),
    Rule("PERIOD", f"COUNT -|+|plus? IN_A_ROW? {_ANY_UNIT}", _period),
    Rule("PERIOD", "ONE IN_A_ROW? UNIT", lambda _, kind, unit: _period(1, kind, unit)),
    Rule("PERIOD", "a second", lambda: Period(1, "second"), 2),
    Rule("PERIOD", "another|all UNIT", lambda unit: Period(1, unit)),
    Rule("PERIOD", "the? whole|entire|full UNIT", lambda unit: Period(1, unit)),
    Rule("PERIOD", "another PERIOD", lambda period: period),
    Rule("PERIOD", "SOME IN_A_ROW? UNITS", lambda _, kind, unit: _period(None, kind, unit)),
    Rule("PERIOD", "SOME - UNIT", lambda _, unit: Period(None, unit)),
    Rule("PERIOD", "UNITS", lambda unit: Period(None, unit), 2),
    Rule("PERIOD", "a? couple of? UNITS", lambda unit: Period(2, unit, modifier="approximate")),
    Rule(
        "PERIOD", "QUARTERS -|of? a|an? UNIT", lambda quarters, unit: Period(quarters / 4, unit), 0
    ),
    Rule("PERIOD", "COUNT of a|an UNIT", lambda n, unit: Period(n, unit) if n < 1 else None),
    Rule("PERIOD", "UNIT and QUARTERS", lambda unit, n: Period(1 + n / 4, unit), 2),
    Rule("PERIOD", "COUNT weekdays|workdays", lambda count: _period(count, "working", "day")),
    Rule("PERIOD", "PERIOD COUNT m", _with_m),
    Rule("PERIOD", "PERIOD and? NUMBER", _with_minutes, 3),
    Rule("PERIOD", "PERIOD or less|fewer", lambda period: _modified("less", period)),
    Rule("PERIOD", "LONG_UNIT", lambda unit: Period(1, unit)),
    Rule("PERIOD", "UNIT - long", lambda unit: Period(1, unit)),
    Rule("PERIOD", "COUNT -? DASH|TO PERIOD", lambda least, _, period: _range(least, period), 0),
    Rule("PERIOD", "COUNT -? or PERIOD", _range),
    Rule("PERIOD", "between COUNT and PERIOD", _range),
    Rule("PERIOD", "ONE UNIT or two|2", lambda _, unit: Period(1, unit, 2)),
    Rule("PERIOD", "PERIOD and QUARTERS", _and_quarters),
    Rule("PERIOD", "PERIOD ,|and|+? COUNTED", add),
    Rule(
        "PERIOD", "COUNT + COUNT weeks|wks|w", lambda a, b: add(Period(a, "week"), Period(b, "day"))
    ),
    Rule("PERIOD", "ROUGHLY PERIOD", _modified),
    Rule("PERIOD", "PERIOD or so", lambda period: _modified("approximate", period)),
    Rule("PERIOD", "PERIOD or more|longer", lambda period: _modified("more", period)),
    Rule("COUNTED", "PERIOD", lambda period: period, 0),
    Rule("AGE", "PERIOD -? OLD", lambda period, _: Age(period)),
    Rule("AGE", "PERIOD '|-? GESTATION", lambda period, _: Age(period)),
    Rule("AGE", "NUMBER -? YEARS_OLD", lambda number, _: _years(number._replace(alone=True))),
    Rule("AGE", "the? gestational? age|aged|ages of|:? PERIOD", Age),
    Rule("AGE", "the? age|aged|ages of|:? NUMBER", _years),
    Rule("AGE", "the? age|aged|ages of? NUMBER DASH|TO NUMBER", lambda a, _, b: _years(a, b)),
    Rule("AGE", "his|her|their EDGE? -? DECADE", _decade_of_life),
    Rule(
        "STATED_AGE", "AT_AGE NUMBER", lambda _, n: None if n.label == "Hour-Of-Day" else _years(n)
    ),
    Rule(
        "STATED_AGE", "AT_AGE PERIOD", lambda _, p: Age(p) if p.unit in ("month", "year") else None
    ),
]
