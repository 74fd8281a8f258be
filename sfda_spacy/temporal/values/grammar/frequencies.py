"""How often something happens."""

from __future__ import annotations

from dataclasses import replace

from ..chart import Rule
from ..composing import merge
from ..numerals import Dial
from ..operators import Between, Every, Named, Period, Time, fields_of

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
    return _at(every, dial.clock) if dial.free and every.period.unit in ("day", "week") else None


def _during(every: Every, span: tuple[str, Between]) -> Every | None:
    """ "Every Friday from 2 to 4" recurs at its start."""
    start = fields_of(span[1].start)
    return _at(every, start) if "hour" in start else None


def _days(first: int, last: int) -> Every:
    return Every(_WEEKLY, times=(last - first) % 7 + 1)


RULES = [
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
