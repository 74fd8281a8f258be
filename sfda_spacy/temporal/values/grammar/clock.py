"""Clock times and parts of the day."""

from __future__ import annotations

from ..chart import Rule
from ..composing import intersect
from ..numerals import Dial, Number
from ..operators import Modified, Named, Step, Time, fields_of, grain_of
from ..tokens import HINT

_HALF_DAYS = {"am": "MO", "pm": "AF"}


def _hour(number: Number) -> Dial | None:
    hour = number.whole(0, 24 if number.digits else 12)
    if hour is None or len(number.digits) > 2:
        return None
    return Dial(Named(hour=hour), number.label, number.alone, number.led)


def _spoken(hour: Number, minute: Number, least: int = 10) -> Dial | None:
    """As in "two forty-five"."""
    if hour.digits or minute.digits or not (hour.whole(1, 12) and minute.whole(least, 59)):
        return None
    return Dial(Named(hour=int(hour.value), minute=int(minute.value)), hour.label, minute.alone)


def _labelled(dial: Dial) -> Named | None:
    hinted = dial.label == HINT and "minute" in dial.clock and dial.alone
    return dial.clock if hinted or dial.label == "Hour-Of-Day" else None


def _spaced(hour: Number, minute: Number, meridiem: str) -> Named | None:
    """As in "at 5 30 pm", but not "bed 5 10 pm"."""
    minutes = minute.whole(0 if hour.led and len(minute.digits) == 2 else 13, 59)
    if minutes is None or not hour.whole(1, 12) or hour.label == "Day-Of-Month":
        return None
    return Named(hour=int(hour.value), minute=minutes, meridiem=meridiem)


def _hundreds(number: Number) -> Named | None:
    """As in "at eighteen hundred hours"."""
    hour, minute = divmod(int(number.value), 100)
    fits = number.led and not number.digits and 5 < hour < 24 and not minute
    return Named(hour=hour, minute=0, padded=True) if fits else None


def _with_meridiem(dial: Dial, _: object, meridiem: str | None) -> Named:
    return Named(dial.clock, meridiem=meridiem) if meridiem else dial.clock


def _beside(minutes: float, clock: Named | Dial) -> Named | None:
    """As in "ten past six" and, for negative minutes, "a quarter to noon"."""
    if isinstance(clock, Dial):
        if not (clock.alone or clock.label == "Hour-Of-Day"):
            return None
        clock = clock.clock
    if "minute" in clock or not 0 < abs(minutes) < 60 or minutes % 1:
        return None
    # Midnight is hour 24 of the day that it ends, and "five past" lies in the next.
    hour = 0 if clock["hour"] == 24 and minutes > 0 else clock["hour"]
    return Named(clock, hour=hour, minute=int(minutes))


def _is_minutes(number: Number) -> bool:
    """Tells "twenty to nine" from the range "five to nine"."""
    return number.label == "Minute-Of-Hour" or (not number.digits and number.value in (20, 25))


def _at(time: Time, dial: Dial) -> Time | None:
    """A bare number is an hour beside a day or a part of one: "last night at 9"."""
    return intersect(time, dial.clock) if dial.alone and grain_of(time) in ("day", "hour") else None


def _near(time: Time, dial: Dial) -> Time | None:
    found = _at(time, dial)
    return Modified("approximate", found) if found else None


def _bound(function: str, dial: Dial, time: Time) -> tuple[str, Time] | None:
    """As in "since 7 this morning"."""
    found = _at(time, dial) if function in ("since", "until", "by", "before", "after") else None
    return (function, found) if found else None


def _before_part(dial: Dial, time: Time) -> Time | None:
    """The 21 of "Mon 21 in the evening" is no hour."""
    hour = dial.alone and (dial.clock["hour"] <= 12 or "minute" in dial.clock)
    return intersect(time, dial.clock) if hour and "part" in fields_of(time) else None


def _zoned(time: Time, _: object) -> Time | None:
    return time if "hour" in fields_of(time) else None


def _named_hour(dial: Dial | None, hour: int) -> Named | None:
    if dial and (dial.clock["hour"] != 12 or dial.clock.get("minute")):
        return None
    return Named(hour=hour, padded=True)


RULES = [
    Rule("DIAL", "NUMBER", _hour),
    Rule("DIAL", "NUMBER -? NUMBER", _spoken),
    Rule("DIAL", "NUMBER oh|o NUMBER", lambda hour, minute: _spoken(hour, minute, 1)),
    Rule("CLOCK", "DIAL", _labelled, 0),
    Rule("CLOCK", "DIAL -|.? OCLOCK? MERIDIEM", _with_meridiem, 0),
    Rule("CLOCK", "NUMBER NUMBER MERIDIEM", _spaced),
    Rule("CLOCK", "oh|o|zero? NUMBER hours", _hundreds, -3),
    Rule("CLOCK", "NUMBER after CLOCK", lambda n, c: _beside(n.value, c) if n.led else None),
    Rule("CLOCK", "DIAL -? OCLOCK", lambda dial, _: dial.clock, 0),
    Rule(
        "CLOCK",
        "DIAL hours|hrs|h|hr",
        lambda dial: dial.clock if "minute" in dial.clock and dial.label == "Hour-Of-Day" else None,
        -2,
    ),
    Rule("CLOCK", "DIAL? OCLOCK? NAMED_HOUR", lambda dial, _, hour: _named_hour(dial, hour), 0),
    Rule("CLOCK", "QUARTERS past|after CLOCK|DIAL", lambda n, clock: _beside(n * 15, clock), 0),
    Rule("CLOCK", "a? quarter to|till|before|of CLOCK|DIAL", lambda clock: _beside(-15, clock), 0),
    Rule("CLOCK", "NUMBER minutes|mins|min? past CLOCK|DIAL", lambda n, c: _beside(n.value, c), 0),
    Rule("CLOCK", "NUMBER minutes|mins|min to|till CLOCK|DIAL", lambda n, c: _beside(-n.value, c)),
    Rule(
        "CLOCK",
        "NUMBER to CLOCK|DIAL",
        lambda n, clock: _beside(-n.value, clock) if _is_minutes(n) else None,
        -2,
    ),
    Rule("TIME", "CLOCK", lambda clock: clock, 0),
    Rule("TIME", "TIME ZONE", _zoned, 0),
    Rule("TIME", "TIME ( ZONE )", _zoned, 0),
    Rule("TIME", "DIAL -? ish", lambda dial: Modified("approximate", dial.clock)),
    Rule("TIME", "CLOCK -? ish", lambda clock: Modified("approximate", clock)),
    Rule("TIME", "TIME ,? at|@ DIAL", _at, 0),
    Rule("TIME", "TIME ,? at? around|about|approximately DIAL", _near, 0),
    Rule("TIME", "TIME ,? DIAL", lambda t, d: _at(t, d) if "minute" in d.clock else None, 3),
    Rule("TIME", "DIAL ,|in|at TIME", _before_part),
    Rule("TIME", "DIAL TIME", lambda d, t: _before_part(d, t) if d.led else None),
    Rule("AT_TIME", "at|@ DIAL ,|on? TIME", lambda dial, time: _at(time, dial)),
    Rule("AT_TIME", "at? around|about|approximately DIAL ,|on? TIME", lambda d, t: _near(t, d)),
    Rule("BOUND", "FUNCTION DIAL on? TIME", _bound),
    Rule("BOUND", "on? TIME ,? FUNCTION DIAL", lambda time, word, dial: _bound(word, dial, time)),
    # The morning starts at midnight, so that "before breakfast" lies inside it.
    Rule("TIME", "before|after breakfast|dawn|sunrise", lambda: Named(part="MO"), -2),
    Rule("TIME", "after dinner|supper|dinnertime|suppertime time?", lambda: Named(part="EV"), -2),
    Rule("TIME", "CLOCK or so", lambda clock: Modified("approximate", clock)),
    Rule("TIME", "TIME DIAL", lambda t, d: None if isinstance(t, Named) else _before_part(d, t), 3),
    Rule("TIME", "the? PART", lambda part: Named(part=part)),
    Rule("TIME", "the MERIDIEM", lambda half: Named(part=_HALF_DAYS[half])),
    Rule(
        "TIME",
        "TIME MERIDIEM",
        lambda t, half: (
            intersect(t, Named(part=_HALF_DAYS[half])) if grain_of(t) == "day" else None
        ),
        3,
    ),
    Rule("TIME", "POINTER MERIDIEM", lambda sign, half: Step(sign, Named(part=_HALF_DAYS[half]))),
    Rule("TIME", "TONIGHT", lambda _: Step(0, Named(part="NI"))),
    Rule("TIME", "overnight", lambda: Modified("unsure", Step(-1, Named(part="NI")))),
]
