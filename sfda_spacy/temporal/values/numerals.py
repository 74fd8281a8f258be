"""Reads numbers, in digits or words, and the dates and clock times that are written in digits."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from sfda_spacy.rules.numbers import CARDINALS, ORDINALS, read_cardinal

from .chart import Item
from .operators import Modified, Named, Period, Time
from .tokens import Tokens
from .vocabulary import words_of

_END = r"(?![./:]?\d)"
_INSIDE = re.compile(r"(?<=\d[./:])|(?<=\d,)\d{3}(?!\d)")
_NUMBER = re.compile(r"(\d{1,3}(?:,\d{3}){1,2}|\d{1,9})(\.\d{1,4})?(?:(st|nd|rd|th)\b)?(?![.:]?\d)")
_FRACTION = re.compile(r"(?:(\d\d?)[-\s])?([13])/([24])" + _END)
_DATE = re.compile(r"(\d{1,4}) ?([-/.]) ?(\d\d?) ?\2 ?(\d{4}|\d\d?)(?![/:]?\d)")
_DATE_START = re.compile(r"([1-3])(?=(\d) ?[-/.] ?(\d\d?) ?[-/.] ?\d)")
_SPACED = re.compile(r"(\d{4}|\d\d?)( )(\d\d?) (\d{4}|\d\d?)" + _END)
_PACKED = re.compile(r"(\d{4})(\d\d)(\d\d)(?:t?(\d\d)(\d\d)(?:\d\d)?)?(?!\d)")
_PAIR = re.compile(r"(\d{4}|\d\d?)([-/.])(\d{4}|\d\d?)" + _END)
_CLOCK = re.compile(r"(\d\d??)([:.h]?)(\d\d)(?::\d\d(?:\.\d{1,6})?)?(?![:/]?\d)")
_DECADE = re.compile(r"((?:1\d|20)?\d0) ?'?s\b")
_DATE_LABELS = frozenset(["Year", "Month-Of-Year", "Day-Of-Month", "Two-Digit-Year"])
# British notes write three days as 3/7, three weeks as 3/52 and three months as 3/12.
FRACTION_UNITS = {7: "day", 12: "month", 52: "week"}
_SCALES = {"hundred": 100, "thousand": 1000}
CARDINAL_WORDS = frozenset([*CARDINALS, *_SCALES, "dozen"])
NUMBER_WORDS = CARDINAL_WORDS.union(ORDINALS)


class Number(NamedTuple):
    """A number with its entity's `label`. `digits` is empty for one in words.

    It stands `alone` if no noun that it counts follows it. It is `led` if it follows a word such
    as "from", which the 4 of "room 4 this morning" does not.
    """

    value: float
    digits: str
    label: str
    alone: bool
    led: bool = False

    def whole(self, least: int, most: int) -> int | None:
        fits = least <= self.value <= most and self.value % 1 == 0 and "," not in self.digits
        return int(self.value) if fits else None


class Dial(NamedTuple):
    """Digits or words that could be a clock time. The grammar decides by their context."""

    clock: Named
    label: str
    alone: bool
    led: bool = True


def numerals(tokens: Tokens, first: int, day_first: bool) -> Iterator[Item]:
    if not tokens.words[first].isdecimal():
        yield from _spoken(tokens, first)
        return
    text, start, label = tokens.folded, tokens.starts[first], tokens.labels[first]
    if _INSIDE.match(text, start) and not (
        tokens.word(first - 1) == "/" and _in_date(tokens, first)
    ):
        return

    def stop(match: re.Match[str]) -> int:
        return bisect_left(tokens.ends, match.end(), first) + 1

    if label in _DATE_LABELS or tokens.word(first + 1) in ("-", "/", "."):
        match = _DATE.match(text, start)
        if match and _DATE_LABELS.intersection(tokens.labels[first : stop(match)]):
            yield Item("TIME", first, stop(match), _date(match, day_first))
            return
        if label and (match := _PACKED.match(text, start)):
            names = zip(("year", "month", "day", "hour", "minute"), match.groups(), strict=True)
            fields = Named({name: int(digits) for name, digits in names if digits})
            yield Item("TIME", first, stop(match), _on_full_clock(fields))
            return
    if (match := _SPACED.match(text, start)) and stands_alone(tokens, stop(match)):
        *_, most, year = sorted(map(int, match[0].split()))
        if most <= 31 < year and "Year" in tokens.labels[first : stop(match)]:
            yield Item("TIME", first, stop(match), Modified("unsure", _date(match, day_first)), 3)
    if match := _PAIR.match(text, start):
        yield from _pairs(tokens, match, first, stop(match), day_first)
    if match := _NUMBER.match(text, start):
        value = float(match[1].replace(",", "") + (match[2] or ""))
        if text[max(start - 2, 0) : start] == " ." and match[0].isdecimal():
            value = float(f".{match[0]}")
        number = _number(tokens, first, stop(match), value, match[1])
        yield Item("ORDINAL" if match[3] else "NUMBER", first, stop(match), number)
    if match := _FRACTION.match(text, start):
        yield Item("COUNT", first, stop(match), int(match[1] or 0) + int(match[2]) / int(match[3]))
    if match := _DECADE.match(text, start):
        yield Item("DECADE", first, stop(match), int(match[1]))
    if (match := _CLOCK.match(text, start)) and int(match[1]) <= 24 and int(match[3]) < 60:
        clock = Named(hour=int(match[1]), minute=int(match[3]))
        # 09:30 and 1130 are on the 24-hour clock, while 9:30 could be either.
        if match[1][0] == "0" or match[2] == "h" or (not match[2] and len(match[1]) == 2):
            clock["padded"] = True
        alone = stands_alone(tokens, stop(match)) and label != "Year"
        yield Item("DIAL", first, stop(match), Dial(clock, label, alone))


def stands_alone(tokens: Tokens, stop: int) -> bool:
    word = tokens.word(stop)
    if not word.isalpha():
        return word not in ("%", "°", "/")
    if not tokens.together(stop - 1, stop) or words_of("after-number").has(word):
        return True
    return tokens.labels[stop] not in ("", "Period", "Frequency") and not words_of("UNIT").has(word)


def _in_date(tokens: Tokens, index: int) -> bool:
    """The 17 of "2016/17" and the 23 of "2020/23/Sep" are numbers, unlike the 80 of "120/80"."""
    beside = (tokens.word(index + 2), tokens.word(index - 4))
    return tokens.labels[index] in _DATE_LABELS or any(map(words_of("MONTH").has, beside))


def _on_full_clock(fields: Named) -> Named:
    return Named(fields, padded=True) if "hour" in fields else fields


def _month_and_day(one: int, two: int, day_first: bool) -> Named:
    month, day = (two, one) if day_first else (one, two)
    # 25/12 can only be read one way, whatever the setting.
    return Named(month=day, day=month) if month > 12 >= day else Named(month=month, day=day)


def writes_day_first(tokens: Tokens) -> bool:
    """Whether the text has a date such as 25/12/2018, and none such as 12/25/2018."""
    starts = (tokens.starts[index] for index in tokens.labelled if tokens.words[index].isdecimal())
    text = tokens.folded
    dates = (_DATE.match(text, start) for start in starts if not _INSIDE.match(text, start))
    pairs = [(int(date[1]), int(date[3])) for date in dates if date and len(date[1]) < 3]
    return {one > 12 for one, two in pairs if min(one, two) <= 12 < max(one, two) <= 31} == {True}


def may_write_day_first(text: str) -> bool:
    """A quick test of a plain text, which is true wherever `writes_day_first` is."""
    found = _DATE_START.findall(text)
    return any(int(month) <= 12 < int(tens + ones) <= 31 for tens, ones, month in found)


def _date(match: re.Match[str], day_first: bool) -> Time:
    one, two, three = int(match[1]), int(match[3]), int(match[4])
    if len(match[1]) > 2:
        return Named(_month_and_day(two, three, False), year=one)
    found = Named(_month_and_day(one, two, day_first), year=three)
    # Those who write 7.4.2015 mostly put the day first.
    either = match[2] == "." and not day_first and one != two and max(one, two) <= 12
    return Modified("unsure", found) if either else found


def _pairs(
    tokens: Tokens, match: re.Match[str], first: int, stop: int, day_first: bool
) -> Iterator[Item]:
    """Two numbers may be a month and a day, a month and a year, two years, or a length."""
    left, mark, right = match.groups()
    one, two = int(left), int(right)
    labels, before = tokens.labels[first:stop], tokens.word(first - 1)
    if mark == "/" and two in FRACTION_UNITS and left[0] != "0" and len(left) < 3:
        counted = before in ("x", "×") or tokens.word(stop) in ("ago", "history", "hx")
        if counted or two == 52:
            yield Item("PERIOD", first, stop, Period(one, FRACTION_UNITS[two]))
            return
    found: Time
    if len(left) == 4:
        if len(right) == 4 or not 1 <= two <= 12 or not _DATE_LABELS.intersection(labels):
            return
        if len(right) == 2 and two == (one + 1) % 100 and "Month-Of-Year" not in labels:
            return  # The season 2010-11.
        found = Named(year=one, month=two)
        found = Modified("unsure", found) if mark == "-" and two > one % 100 else found
    elif "Month-Of-Year" not in labels:
        # After a weekday, "7-6" is a date if the two numbers are no likely hours of work.
        hours = mark == "-" and not 0 < one - two < 3 and max(one, two) <= 24
        if len(right) < 3 and min(one, two) <= 12 and stands_alone(tokens, stop) and not hours:
            yield Item("PAIR", first, stop, _month_and_day(one, two, day_first))
        return
    elif (
        len(right) == 4
        or two > 31
        or right == "00"
        or len(right) == 2
        and one <= 12
        and before in ("in", "during")
    ):
        found = Named(month=one, year=two)
    else:
        found = _month_and_day(one, two, day_first)
        # In "since 3/07" the month has no leading zero, so 07 is a year and not a day.
        if len(left) == 1 and right[0] == "0" and before != "on":
            found = Modified("unsure", Named(month=one, year=two))
        elif right[0] == "0" and before != "on" and one <= 12:
            found = Modified("unsure", found)
    yield Item("TIME", first, stop, found)


def _spoken(tokens: Tokens, first: int) -> Iterator[Item]:
    """The longest cardinal or ordinal in words, such as "two hundred and twenty-first"."""
    word = tokens.words[first]
    readings: dict[str, tuple[float, int]] = {}
    if word in ORDINALS:
        readings["ORDINAL"] = ORDINALS[word], first + 1
    elif word == "dozen":
        readings["NUMBER"] = 12, first + 1
    elif word in CARDINAL_WORDS:
        value, stop = read_cardinal(tokens.words, first, _SCALES)
        readings["NUMBER"] = value, stop
        # One more word can fill the zeros at the end: "twenty-first", "twenty and four".
        last = stop + (tokens.word(stop) in ("-", "and"))
        word = tokens.word(last)
        rest = ORDINALS.get(word) or CARDINALS.get(word)
        if rest and value >= 20 and value % (10 if rest < 10 else 100) == 0:
            readings["ORDINAL" if word in ORDINALS else "NUMBER"] = value + rest, last + 1
    for symbol, (value, stop) in readings.items():
        yield Item(symbol, first, stop, _number(tokens, first, stop, value))


def _number(tokens: Tokens, first: int, stop: int, value: float, digits: str = "") -> Number:
    led = bool(words_of("before-hour").ending(tokens.words, first))
    return Number(value, digits, tokens.labels[first], stands_alone(tokens, stop), led)
