"""The spellings of a date, and the keys that hold a record's day of writing."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache
from typing import Any, NamedTuple

from sfda_spacy.core.records import Record

from . import columns

# Written only where the input's own "date" holds something else.
DATE = "sfda_date"
_NULLS = ("", "null", "(null)", "na", "n/a", "#n/a", "<na>", "nan", "nat", "none", "\\n", ".", "-")
_ISO = re.compile(r"(\d{4}-\d\d-\d\d)(?:[T ].*)?", re.ASCII)
# As SAS, Oracle and people write it.
_CLOCK = re.compile(
    r"(?<=\d)(?:[T :_,]+|,? at )(\d\d?)[:.](\d\d)(?:[:.]\d\d(?:[.,:]\d+)?)? ?(?:([ap])\.?m\b\.?)?"
    r" ?(?:[A-Z]{1,4}|[+-][\d:]{2,5})?\Z",
    re.IGNORECASE,
)
_STAMP = re.compile(r"(\d{8})T?(\d\d)(\d\d)(?:\d\d(?:\.\d+)?)?(?:Z|[+-]\d{4})?")
_NUMBERS = re.compile(r"(?:[A-Za-z]+,? )?(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d)\.?")
_DAY_MONTH_YEAR = re.compile(r"(\d\d?)[-/. ]?([A-Za-z]{3,9})[-/. ]?(\d{4}|\d\d)")
_YEAR = re.compile(r"\d{4}")
_LONGEST = 60
# A part that the cell lacks is filled in differently from each, which gives it away.
_FILLERS = (datetime(2000, 1, 1), datetime(2004, 3, 3))


class Reading(NamedTuple):
    """A cell's day with the day first and with the month first. Where one is None, the cell shows
    the order of its column. `doubtful` marks `13-03-24`, whose year could also be first."""

    day_first: str | None = None
    month_first: str | None = None
    doubtful: bool = False
    partial: bool = False


def iso_day(value: Any) -> str | None:
    """The day of a date cell, or of an ISO date with or without a time."""
    if isinstance(value, str | date) and (found := _ISO.fullmatch(str(value).strip())):
        with suppress(ValueError):
            return date.fromisoformat(found[1]).isoformat()
    return None


def is_null(cell: Any) -> bool:
    return columns.as_string(cell).strip().casefold() in _NULLS


def read_date(cell: Any) -> tuple[Reading, str | None]:
    """The readings of a cell, and its time of day unless that is midnight."""
    written = " ".join(columns.as_string(cell).split())
    return (Reading(), None) if len(written) > _LONGEST else _read(written)


@lru_cache(maxsize=256)
def _read(written: str) -> tuple[Reading, str | None]:
    day, hour, minute = iso_day(written), 0, 0
    if stamp := _STAMP.fullmatch(written):
        written, hour, minute = stamp[1], int(stamp[2]), int(stamp[3])
    elif clock := _CLOCK.search(written):
        written, hour, minute = written[: clock.start()], int(clock[1]), int(clock[2])
        hour = hour % 12 + 12 * (clock[3] in "pP") if clock[3] else hour
    time = f"{hour:02}:{minute:02}" if (hour or minute) and hour < 24 and minute < 60 else None
    return Reading(day, day) if day else _reading(written), time


@lru_cache(maxsize=20_000)
def _reading(written: str) -> Reading:
    if found := _NUMBERS.fullmatch(written):
        one, other, year = int(found[1]), int(found[3]), _year(found[4])
        doubtful = found[2] == "-" and len(found[4]) == len(found[1]) == 2
        doubtful = doubtful and bool(_day(2000 + one, other, int(found[4])))
        return Reading(_day(year, other, one), _day(year, one, other), doubtful)
    if found := _DAY_MONTH_YEAR.fullmatch(written):
        written = f"{found[1]} {found[2]} {_year(found[3])}"
    if not _YEAR.search(written) or _ISO.fullmatch(written):
        return Reading()
    from dateutil.parser import parse

    orders = (False, False) if _YEAR.match(written) else (True, False)
    try:
        days = [
            parse(written, default=filler, dayfirst=day_first, ignoretz=True).date().isoformat()
            for filler in _FILLERS
            for day_first in orders
        ]
    except (ValueError, ArithmeticError):
        return Reading()
    return Reading(days[0], days[1]) if days[:2] == days[2:] else Reading(partial=True)


def _year(digits: str) -> int:
    """Two digits are the latest year that is not past next year: notes are not written ahead."""
    latest = date.today().year + 1
    return int(digits) if len(digits) == 4 else latest - (latest - int(digits)) % 100


def _day(year: int, month: int, day: int) -> str | None:
    with suppress(ValueError):
        return date(year, month, day).isoformat()
    return None


def with_date(record: Record) -> Mapping[str, Any]:
    """The record's other keys, and its date if they do not already give it."""
    if record.date is None:
        return record.extra
    own = [name for name in record.extra if str(name).strip().casefold() == "date"]
    own = [DATE] if DATE in record.extra else own
    if len(own) == 1 and iso_day(record.extra[own[0]]) == record.date:
        return record.extra
    taken = DATE in record.extra or columns.among(list(record.extra), ["date"])
    return {**record.extra, DATE if taken else "date": record.date}
