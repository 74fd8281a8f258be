"""Years, months and days, and their intersections."""

from __future__ import annotations

from ..chart import Rule
from ..composing import intersect
from ..numerals import Number
from ..operators import Modified, Named, Step, Time, fields_of

_YEAR_LABELS = ("Year", "Two-Digit-Year")


def _year(number: Number) -> int | None:
    """A year of four digits, or one in words, where other words make it a year."""
    return number.whole(1000, 2999) if number.alone or number.label in _YEAR_LABELS else None


def _spoken_year(century: Number, rest: Number, least: int = 10) -> Number | None:
    if century.digits or rest.digits or century.value not in (19, 20) or not rest.whole(least, 99):
        return None
    return Number(century.value * 100 + rest.value, "", century.label, rest.alone)


def _short_year(number: Number) -> int | None:
    return int(number.value) if len(number.digits) == 2 else None


def _with_short_year(time: Time, number: Number) -> Time | None:
    year, fields = _short_year(number), fields_of(time)
    if year is None or fields.keys().isdisjoint(["month", "season"]) or "hour" in fields:
        return None
    likely = number.label in _YEAR_LABELS or (number.alone and year > 31)
    return intersect(time, Named(year=year)) if likely else None


def _day(number: Number) -> int | None:
    return number.whole(1, 31) if number.alone or number.label == "Day-Of-Month" else None


def _lone_day(number: Number) -> Named | None:
    day = _day(number)
    return Named(day=day) if day and number.label != "NthFromStart" else None


def _date(month: int, number: Number, year: int | None = None) -> Named | None:
    """With a year, "March 45" is a date that does not exist rather than no date."""
    day = number.whole(0, 99) if year else _day(number)
    if day is None:
        return None
    return Named(month=month, day=day, year=year) if year else Named(month=month, day=day)


def _day_first(number: Number, month: int) -> Named | None:
    return _date(month, number._replace(alone=number.label in ("", "Number", "NthFromStart")))


def _plain_day(number: Number) -> Named | None:
    return _lone_day(number) if number.digits and number.label in ("", "Day-Of-Month") else None


def _weekday_and_day(weekday: int, number: Number) -> Named | None:
    day = _plain_day(number)
    return day and Named(day, weekday=weekday)


def _holiday(name: str) -> Named:
    if name[0].isdecimal():
        return Named(month=int(name[:2]), day=int(name[3:]))
    return Named(holiday=name)


def _numbered(name: str, most: int, number: Number, year: int | None = None) -> Named | None:
    if not (value := number.whole(1, most)):
        return None
    return Named({name: value} if year is None else {name: value, "year": year})


def _quarter_of(number: Number, year: Number) -> Named | None:
    """As in "3Q19", but not "1 q12 hours"."""
    short = _short_year(year) if year.alone and year.label != "Number" else None
    return _numbered("quarter", 4, number, short) if short else None


def _winter(year: int, following: Number) -> Named | None:
    return Named(season="WI", year=year) if (following.value - year) % 100 == 1 else None


def _labelled(number: Number, label: str, name: str) -> Named | None:
    return Named({name: int(number.value)}) if number.label == label else None


def _joined(one: Time, glue: str | None, other: Time) -> Time | None:
    """Neither "May 2019, 3" nor "the third Tuesday" names a day of the month."""
    if isinstance(one, Named) and isinstance(other, Named):
        if other.keys() == {"day"} and "month" in one:
            return None
        if one.keys() == {"day"} and "weekday" in other and not glue:
            return None
    return intersect(one, other)


def _day_of(number: Number, month: Time) -> Time | None:
    day = _plain_day(number)
    return day and (intersect(month, day) if isinstance(month, Step) else None)


def _week_of(number: Number, year: Time) -> Time | None:
    week = _numbered("week", 53, number)
    return week and (intersect(year, week) if isinstance(year, Step) else None)


def _with_year(time: Time, year: int) -> Time | None:
    return intersect(time, Named(year=year))


def _mixed(day: Number, month: int, year: Number) -> Named | None:
    """A date such as 03-Feb-20 or Feb-11-19."""
    if day.whole(1, 31) and len(year.digits) in (2, 4) and day.digits:
        return Named(day=int(day.value), month=month, year=int(year.value))
    return None


def _year_inside(day: Number, year: Number, month: int) -> Named | None:
    """A date such as 23-2020-Sep or Sep-2020-23."""
    return _mixed(day, month, year) if len(year.digits) == 4 else None


RULES = [
    Rule("YEAR", "NUMBER", _year),
    Rule("YEAR", "SPOKEN_YEAR", _year),
    Rule("YEAR", "' NUMBER", _short_year),
    Rule("SPOKEN_YEAR", "NUMBER -? NUMBER", _spoken_year),
    Rule("SPOKEN_YEAR", "NUMBER oh NUMBER", lambda century, rest: _spoken_year(century, rest, 1)),
    Rule("TIME", "NUMBER", lambda n: _labelled(n, "Year", "year") if n.value >= 1000 else None),
    Rule("TIME", "SPOKEN_YEAR", lambda number: _labelled(number, "Year", "year")),
    Rule("TIME", "' NUMBER", lambda number: _labelled(number, "Two-Digit-Year", "year")),
    Rule("TIME", "the? calendar? year of? YEAR", lambda year: Named(year=year)),
    Rule("TIME", "the? YEAR calendar year", lambda year: Named(year=year)),
    Rule("TIME", "the? YEAR OTHER_YEAR", lambda year, kind: Named(year=year, kind=kind)),
    Rule("TIME", "cy YEAR", lambda year: Named(year=year)),
    Rule("TIME", "the? OTHER_YEAR -? YEAR", lambda kind, year: Named(year=year, kind=kind)),
    Rule(
        "TIME",
        "the? OTHER_YEAR NUMBER",
        lambda kind, n: Named(year=int(n.value), kind=kind) if len(n.digits) == 2 else None,
    ),
    Rule("DECADE", "nineteen -? DECADE", lambda decade: 1900 + decade if decade < 100 else None),
    Rule("TIME", "the? '? DECADE", lambda decade: Named(decade=decade)),
    Rule("TIME", "the? ORDINAL -? century", lambda n: _numbered("century", 30, n), 0),
    Rule("TIME", "the? ORDINAL -? fiscal? quarter|qtr", lambda n: _numbered("quarter", 4, n), 0),
    Rule("TIME", "the? fiscal ORDINAL -? quarter", lambda n: _numbered("quarter", 4, n), 0),
    Rule("TIME", "q NUMBER", lambda n: _numbered("quarter", 4, n) if n.label != "Number" else None),
    Rule("TIME", "q NUMBER -|,|/|of? YEAR", lambda n, year: _numbered("quarter", 4, n, year), 0),
    Rule("TIME", "NUMBER q -? YEAR", lambda n, year: _numbered("quarter", 4, n, year), 0),
    Rule("TIME", "NUMBER q NUMBER", _quarter_of, 0),
    Rule("TIME", "NUMBER h YEAR", lambda n, year: _numbered("half", 2, n, year), 0),
    Rule("TIME", "the? YEAR -? q NUMBER", lambda year, n: _numbered("quarter", 4, n, year), 0),
    Rule("TIME", "the YEAR ORDINAL -? quarter", lambda year, n: _numbered("quarter", 4, n, year)),
    Rule("TIME", "h NUMBER -|of? YEAR", lambda n, year: _numbered("half", 2, n, year)),
    Rule("TIME", "YEAR -? h NUMBER", lambda year, n: _numbered("half", 2, n, year)),
    Rule("TIME", "w|week NUMBER of|,|in? YEAR", lambda n, year: _numbered("week", 53, n, year), 0),
    Rule("TIME", "YEAR ,|-? w|week NUMBER", lambda year, n: _numbered("week", 53, n, year)),
    Rule("TIME", "the? winter of? YEAR -|/ NUMBER", _winter, 0),
    Rule("TIME", "the? SEASON", lambda season: Named(season=season)),
    Rule("HOLIDAY_TIME", "HOLIDAY", _holiday, 0),
    Rule("TIME", "HOLIDAY_TIME", lambda time: time, 0),
    Rule("TIME", "HOLIDAY_NAME YEAR", lambda name, year: _with_year(_holiday(name), year), 0),
    Rule("TIME", "MONTH", lambda month: Named(month=month)),
    Rule("TIME", "the month of MONTH", lambda month: Named(month=month)),
    Rule("TIME", "the? WEEKDAY", lambda weekday: Named(weekday=weekday)),
    Rule("TIME", "the? weekend", lambda: Named(weekend=True)),
    Rule("TIME", "the? ORDINAL", _lone_day, 2),
    Rule("TIME", "NUMBER", lambda number: _labelled(number, "Day-Of-Month", "day"), 2),
    Rule("TIME", "the NUMBER", _plain_day, 3),
    Rule("TIME", "YEAR -|/ NUMBER -|/ MONTH", lambda year, n, month: _date(month, n, year)),
    Rule("TIME", "MONTH -|/|.|the? NUMBER|ORDINAL", _date),
    Rule("TIME", "MONTH the? ORDINAL", lambda month, n: _date(month, n._replace(alone=True))),
    Rule("TIME", "MONTH -|/|.? NUMBER|ORDINAL ,|-|/|.? YEAR", _date),
    Rule("TIME", "TIME of|on the TIME", lambda one, other: _joined(one, "of", other), 2),
    Rule("TIME", "the? NUMBER|ORDINAL -|/|.|of? MONTH", _day_first),
    Rule("TIME", "the? NUMBER|ORDINAL -|/|.|of? MONTH", lambda n, month: _date(month, n)),
    Rule("TIME", "YEAR -|/|. MONTH -|/|. NUMBER", lambda year, month, n: _date(month, n, year)),
    Rule("TIME", "NUMBER -|/|. MONTH -|/|. NUMBER", _mixed, 0),
    Rule("TIME", "MONTH -|/|. NUMBER -|/|. NUMBER", lambda month, a, b: _year_inside(b, a, month)),
    Rule("TIME", "NUMBER -|/|. NUMBER -|/|. MONTH", _year_inside),
    Rule("TIME", "WEEKDAY ,? the? NUMBER", _weekday_and_day, 6),
    Rule("TIME", "WEEKDAY ,? PAIR", lambda weekday, pair: Named(pair, weekday=weekday), 0),
    Rule("TIME", "TIME ,|-|/|.|of|in? YEAR", _with_year),
    Rule("TIME", "TIME ,|of? NUMBER", _with_short_year, 2),
    Rule("TIME", "TIME -|/ NUMBER", _with_short_year, 2),
    Rule("TIME", "MONTH -|/ NUMBER -|/ NUMBER", lambda month, a, b: _mixed(a, month, b), 0),
    Rule("TIME", "NUMBER of TIME", _day_of, 3),
    Rule("TIME", "week NUMBER of|in TIME", _week_of, 0),
    Rule("TIME", "TIME GLUE? TIME", _joined),
    Rule("TIME", "TIME , a WEEKDAY", lambda time, day: intersect(time, Named(weekday=day))),
    Rule("TIME", "TIME ( TIME )", lambda one, other: _joined(one, None, other)),
    Rule(
        "TIME",
        "POINTER OTHER_YEAR",
        lambda sign, kind: Modified(kind, Step(sign, "year")),
        0,
    ),
]
