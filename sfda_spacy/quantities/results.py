"""A quantity as a clinical result: one number, range or bound, in a unit that can be converted."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Set
from functools import lru_cache
from typing import NamedTuple

from .lexicon import default_lexicon, tokenize, words_of
from .numset import LENGTHS, PERIODS, NumSet, measure_of
from .parser import Parser

DURATIONS = (*PERIODS[1:], "decade", "century")

_SHORT_PERIODS = {"second": "s", "minute": "min", "hour": "h"}
# Units that need no conversion, and so no Pint.
_SAME = {"bpm": "1/min", "K/uL": "10^9/L", "10^3/uL": "10^9/L", "mL/min/1.73m2": "mL/min"}
_SAME |= {"units": "IU", "M/uL": "10^12/L", "10^6/uL": "10^12/L"}
# More than a result has, and fewer than a database's shortest float keeps.
_DIGITS_OF_BOUND = 5
# A laboratory's dictionary has "mm[Hg]" and "mL/min/{1.73_m2}".
_UCUM_MARKS = re.compile(r"\{[^{}]*\}|_(?:av|i)(?=\])|[][]")
_UCUM_NAMES = {"Cel": "°C", "degF": "°F", "iU/L": "IU/L"}
_SCALES = (4, 5, 6, 10, 15, 30)
_PAIR = re.compile(
    r"(\d{1,3}(?:\.\d)?)(?:-(\d{1,3}))?\+? ?([/\\]|out of|over|[x×](?= ?\d+ ?mm ?hg))"
    r" ?(\d{1,4})(?![.,/]?\d)(?: ?mm ?hg)?",
    re.IGNORECASE,
)
_REACHED = re.compile(r"\b(?:to|reach\w*|with) a (?:max|min)imum of $")
_TITRE = re.compile(r"1 ?[:/] ?(\d{1,5})(?![.,/:]?\d)")
_SUM = re.compile(r"([1-5]) ?\+ ?([1-5])\b(?: ?= ?\d+)?")
_TENS = re.compile(r"(\d{1,2}0)'?s\b(?: ?(?:-|to) ?(\d{1,2}0)'?s\b)?")
_SLASHED_SIDES = re.compile(r"(\d+(?:\.\d+)?)(?:/\d+(?:\.\d+)?){1,2} ?([cm]m)(?! ?hg|\w)", re.I)
_MORE_SIDES = re.compile(r"(?: ?(?:[x×*]|by) ?\d+(?:[.,]\d+)?(?: ?[cm]m(?![a-wyz]))?){1,2}", re.I)
_OF_UPPER_LIMIT = re.compile(r" ?(?:[x×]|times|-?fold) ?(?:the )?(?:uln|upper limit|normal)", re.I)
_OTHER_UNIT = re.compile(r" ?([^\W\d]{0,10} ?/ ?(?:\d+ ?)?[^\W\d]{1,6}\d?)\b(?![ :=-]{0,2}\d|/)")
_REST_OF_UNIT = re.compile(r"/(?:24 ?h(?:rs?|ours)?|s|d|hpf)\b", re.IGNORECASE)


class Value(NamedTuple):
    """One end is None for a bound. `start` and `end` count characters."""

    low: float | None
    high: float | None
    unit: str
    start: int
    end: int

    @property
    def is_point(self) -> bool:
        return self.low == self.high


def result_of(
    quantity: NumSet, tokens: Parser, name: Set[str], listed: bool = False
) -> Value | None:
    """None for a date, an ordinal or a length of time. `name` holds the words that lead to it.

    A `listed` quantity has a name of its own, and so is no half of a pair such as 120/80.
    """
    text, first = tokens.text, quantity.numeral[0]
    spelt = text[first].isalpha() and text[first] not in "IViv"
    if spelt or quantity.kind in ("date", "ordinal") and not name & {"level", "count"}:
        return None
    low, high = (end if math.isfinite(end) else None for end in quantity.stated[:2])
    if text[quantity.start : first].lower().startswith("up to"):  # A peak, in a note
        low = high
    if _REACHED.search(text, max(0, first - 30), first):
        low = high = high if low is None else low
    if text[quantity.end - 1] == "+" and quantity.stated.low <= 4:  # "2+ edema"
        high = low
    value = Value(low, high, _unit(quantity, text), quantity.start, quantity.end)
    if titre := _titre(text, first, name):
        return _as(value, titre[0], titre[0], "titer", titre[1])
    if "gleason" in name and (parts := _SUM.match(text, first)):
        total = float(parts[1]) + float(parts[2])
        return Value(total, total, "", first, parts.end())
    sides = None if listed else _SLASHED_SIDES.match(text, first)
    if sides and float(sides[1]) > 7:  # "100/80 mm", and no "1/2 cm"
        return _as(value, float(sides[1]), float(sides[1]), sides[2].lower(), sides.end())
    if not listed and value.unit in ("", "mmHg") and (pair := _PAIR.match(text, first)):
        return _paired(value, pair, name)
    if quantity.kind == "fraction" and not value.unit:
        return None
    if tens := _TENS.match(text, first):
        last = float(tens[2] or tens[1]) + 9
        return _as(value, float(tens[1]), last, "", tens.end()) if is_measure(name) else None
    if value.unit in DURATIONS and name.isdisjoint(words_of("timed")):
        return None
    return _in_plain_unit(_with_whole_unit(value, tokens, name), text[first : value.end], name)


def is_measure(name: Iterable[str]) -> bool:
    return not words_of("measures").isdisjoint(name)


def _as(value: Value, low: float, high: float, unit: str, end: int) -> Value:
    """With other numbers. A bound stays one."""
    ends = (None if value.low is None else low, None if value.high is None else high)
    return Value(*ends, unit, value.start, end)


def _unit(quantity: NumSet, text: str) -> str:
    """A rate is part of the unit. A dose's schedule is not."""
    period, written = quantity.frequency, text[quantity.start : quantity.end].lower()
    if period not in PERIODS or not re.search(rf"(?:/|per) ?{period[0]}", written):
        return quantity.unit
    unit, area, _ = quantity.unit.partition("/1.73m2")
    return f"{unit or 1}/{_SHORT_PERIODS.get(period, period)}{area}"


def _titre(text: str, first: int, name: Set[str]) -> tuple[float, int] | None:
    """The 160 of 1:160, and its end. Dilutions double, which tells them from a date."""
    found = _TITRE.match(text, first)
    dilution = int(found[1]) if found else 0
    named = any(word.startswith(("titer", "titre")) for word in name)
    doubled = dilution % 16 == 0 and dilution >= 64 and not 1900 < dilution < 2040
    return (float(dilution), found.end()) if found and (named or doubled) else None


def _paired(value: Value, pair: re.Match[str], name: Set[str]) -> Value | None:
    """A pressure's systolic number, or a score's points. Any other pair may be a date."""
    top, last, bottom = float(pair[1]), float(pair[2] or pair[1]), float(pair[4])
    if name & {"acuity", "vision", "va", "bcva"} and bottom:
        return _as(value, round(top / bottom, 3), round(top / bottom, 3), "", pair.end())
    named = bool(name & {"bp", "pressure"}) and top > 31
    is_pressure = bottom < top <= last <= 320 and (named or top >= 40 and bottom >= 10)
    if is_pressure or pair[0].lower().endswith("hg"):
        if name & {"diastolic", "dbp"} and "systolic" not in name:
            top = last = bottom
        return _as(value, top, max(top, last), "mmHg", pair.end())
    scored = pair[3] != "/" or top > 12 and bottom in _SCALES
    scored = scored or not name.isdisjoint(words_of("scored"))
    if top <= last <= bottom and scored and (bottom in _SCALES or top > 12 or pair[3] != "/"):
        return _as(value, top, last, "", pair.end())
    return None


def _with_whole_unit(value: Value, tokens: Parser, name: Set[str]) -> Value:
    """Take in the other sides of a size, and units that the lexicon lacks."""
    text, unit, end = tokens.text, value.unit, value.end
    after = tokens.between(value.start, end).stop
    if unit in LENGTHS and (sides := _MORE_SIDES.match(text, end)):
        return value._replace(end=sides.end())
    flagged = unit == "L" and text[end - 2 : end] == " L" and name.isdisjoint(words_of("volumes"))
    if flagged:  # L for low
        value = value._replace(unit="", end=end - 2)
    elif unit:
        rest = _REST_OF_UNIT.match(text, end)
        period = rest and {"/s": "/s", "/hpf": "/hpf"}.get(rest[0].lower(), "/day")
        return value._replace(unit=f"{unit}{period}", end=rest.end()) if rest else value
    after += not flagged and tokens.word(after) == "h"
    if found := _OF_UPPER_LIMIT.match(text, end):
        return value._replace(unit="ULN", end=found.end())
    if tokens.starts_line(after) or after >= len(tokens):
        return value
    found = _OTHER_UNIT.match(text, tokens.ends[after - 1])
    if found and not re.fullmatch(r"\w ?/ ?\w", found[1].lower().replace("/l", "/ll")):  # s/p
        return value._replace(unit=unit_named(found[1]), end=found.end())
    if (word := tokens.word(after)) in words_of("counted_units"):
        unit = {"°": "degrees", "degree": "degrees", "unit": "units"}.get(word, word)
        return value._replace(unit=unit, end=tokens.ends[after])
    if word == "+" and tokens.joined(after):
        return value._replace(end=tokens.ends[after])
    return value


def _in_plain_unit(value: Value, written: str, name: Set[str]) -> Value:
    """Where the number itself shows the unit, or a note's unit is awkward."""
    size = value.high if value.high is not None else value.low or 0
    if value.unit == "foot":
        return _scaled(value, 12, 0, "inch")
    if value.unit in ("", "degrees") and name & {"t", "temp", "temperature", "tmax", "fever"}:
        unit = "degC" if 25 <= size <= 45 else "degF" if 77 <= size <= 113 else value.unit
        return value._replace(unit=unit)
    if value.unit == "1/uL" and value.is_point and re.fullmatch(r"\d+\.\d{3}\D.*", written):
        return _scaled(value, 1000, 0, "1/uL")  # A point for thousands
    if not value.unit and name & {"ef", "lvef", "ejection"}:
        return _scaled(value, 100 if size < 1 else 1, 0, "percent")
    return value


def _scaled(value: Value, scale: float, shift: float, unit: str) -> Value:
    low, high = (end if end is None else float(f"{end * scale + shift:.10g}") for end in value[:2])
    return value._replace(low=low, high=high, unit=unit)


@lru_cache(maxsize=1024)
def unit_named(written: str) -> str:
    """The name that a value would have for this unit. An unknown one stays as it is written."""
    written = _UCUM_MARKS.sub("", written).strip().removesuffix("/")
    written = _UCUM_NAMES.get(written, written)
    text = f"100 {written.removeprefix('1') if written.startswith('1/') else written}"
    found = Parser(text, default_lexicon(), tokenize(text), described=False).parse()
    return _unit(found[0], text) or written if found and found[0].end == len(text) else written


def nearest_within(low: float | None, high: float | None, written: str) -> float:
    """The number that stands for a bound: 39.999 for "<40", and 40 for "at most 40".

    It meets the bound, so the filter `< 40` finds it and `>= 40` does not.
    """
    limit, side = (high or 0, -1) if low is None else (low, 1)
    found = Parser(written, default_lexicon(), tokenize(written), described=False).parse()
    if found and not (found[0].stated.high_open if side < 0 else found[0].stated.low_open):
        return limit
    step = 10.0 ** (math.floor(math.log10(abs(limit) or 1)) - _DIGITS_OF_BOUND + 1)
    return float(f"{limit + side * step:.10g}")


def converted(value: Value, unit: str) -> Value | None:
    """None if it measures something else. A bare number is taken to be in `unit` already."""
    source, target = _SAME.get(value.unit, value.unit), _SAME.get(unit, unit)
    if not source and target == "10^9/L" and (value.low or value.high or 0) >= 2000:
        return _scaled(value, 1e-3, 0, unit)  # "Platelets 250,000"
    if not source and target in ("kg", "lb"):  # One hospital's notes may mean either.
        return None
    if source in ("", target):
        return value._replace(unit=unit)
    old, new = measure_of(source), measure_of(target)
    if not (old and new and old.dimension == new.dimension):
        return None
    return _scaled(value, old.scale / new.scale, (old.offset - new.offset) / new.scale, unit)
