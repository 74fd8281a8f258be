"""The spellings of a date, and each record's day of writing from its date column."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Any, NamedTuple

from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.formats.files.targets import Spool
from sfda_spacy.formats.layers import TIMES
from sfda_spacy.formats.options import Item, Request

from . import columns
from .checks import attempt

# Written only where the input's own "date" holds something else.
DATE = "sfda_date"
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
# Excel counts days from here. Before 1990 the number could be SAS's count of a recent day.
_SERIAL = re.compile(r"\d{5}(?:[.,]\d+)?")
_EXCEL_EPOCH = datetime(1899, 12, 30)
_EARLIEST_SERIAL = 1990
_LONGEST = 60
# A part that the cell lacks is filled in differently from each, which gives it away.
_FILLERS = (datetime(2000, 1, 1), datetime(2004, 3, 3))
_NAMES = (
    *(DATE.replace("_", ""), "date", "notedatetime", "notedttm", "notedate", "reportdate"),
    *("documentdate", "docdate", "charttime", "chartdate", "contactdate", "servicedate"),
    *("dateofservice", "eventenddttm"),
)


class Reading(NamedTuple):
    """A cell's day with the day first and with the month first. Where one is None, the cell shows
    the order of its column. `doubtful` marks `13-03-24`, whose year could also be first."""

    day_first: str | None = None
    month_first: str | None = None
    doubtful: bool = False
    partial: bool = False
    numeric: bool = False


def iso_day(value: Any) -> str | None:
    """The day of a date cell, or of an ISO date with or without a time."""
    if isinstance(value, str | date) and (found := _ISO.fullmatch(str(value).strip())):
        with suppress(ValueError):
            return date.fromisoformat(found[1]).isoformat()
    return None


def read_date(cell: Any) -> tuple[Reading, str | None]:
    """The readings of a cell, and its time of day unless that is midnight."""
    written = " ".join(columns.as_string(cell).split())
    return (Reading(), None) if len(written) > _LONGEST else _read(written)


@lru_cache(maxsize=256)
def _read(written: str) -> tuple[Reading, str | None]:
    if _SERIAL.fullmatch(written):
        moment = _EXCEL_EPOCH + timedelta(float(written.replace(",", ".")), seconds=0.5)
        if _EARLIEST_SERIAL <= moment.year <= date.today().year + 1:
            written = moment.isoformat()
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
        return Reading(_day(year, other, one), _day(year, one, other), doubtful, numeric=True)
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


def dated(items: Iterable[Item], request: Request) -> Iterator[Item]:
    """Records wait while a later date may settle the order, which holds for their text too."""
    column, items = _Column(request), iter(items)
    for item in items:
        if not column.see(item):
            yield column.date(item)
            continue
        with Spool() as waiting:
            waiting.add(item)
            for later in items:
                waiting.add(later)
                if not column.see(later):
                    break
            yield from map(column.date, waiting)


@lru_cache(maxsize=64)
def _candidates(names: tuple[str, ...], given: str | None) -> list[str]:
    if given:
        return [names[at] for at in columns.named(names, given)[:1]]
    found = (columns.among(names, [name]) for name in _NAMES)
    return [names[places[0]] for places in found if len(places) == 1]


class _Column:
    """`orders` holds True for day first and False for month first, as flags and values show."""

    def __init__(self, request: Request) -> None:
        options = request.options
        self.given, self.flagged = options.date_column, options.day_first or options.month_first
        self.orders = {options.day_first} if self.flagged else set()
        # A column that nobody named stops only the jobs that count from the date.
        self.strict = (
            bool(self.given) or request.links or (request.passes_labels and request.target == TIMES)
        )
        self.day_first = options.day_first
        self.guessed = self.warned = self.is_open = self.has_date = False

    def _cell(self, record: Record, own: bool = False) -> tuple[str, Any] | None:
        """With `own`, the user's own spelling, though an earlier run has written the day too."""
        if not record.extra or (record.date and not self.given and not own):
            return None
        names = _candidates(tuple(record.extra), self.given)
        for name in names:
            if (not own or name != DATE) and not columns.is_null(cell := record.extra[name]):
                return name, cell
        return None

    def see(self, item: Item) -> bool:
        """Note what the record's date shows of the order, and say whether that is still open."""
        if isinstance(item, Record) and (found := self._cell(item, own=True)):
            reading = read_date(found[1])[0]
            if bool(reading.day_first) != bool(reading.month_first) and not reading.doubtful:
                self.orders.add(bool(reading.day_first))
                if len(self.orders) > 1 and self.guessed:
                    raise SfdaError(f"{item.place}: {self._cause(found[0], reading)}")
            self.is_open |= reading.numeric or _is_ambiguous(reading)
            self.has_date = True
        elif isinstance(item, Record) and not self.has_date:
            # Nothing but empty cells so far.
            return not item.date and bool(_candidates(tuple(item.extra), self.given))
        return self.is_open and not self.orders

    def date(self, item: Item) -> Item:
        if isinstance(item, Record) and (self.day_first or self.orders == {True}):
            item = replace(item, day_first=True)
        if isinstance(item, RecordError) or not (item.extra or self.given):
            return item
        return attempt(self._dated, item)

    def _dated(self, record: Record) -> Record:
        place = record.place or Place("input")
        if self.given and not _candidates(tuple(record.extra), self.given):
            raise RecordError(
                place,
                f'no column or key named "{self.given}".{columns.listing(list(record.extra))} '
                "Check --date-column.",
            )
        if (found := self._cell(record)) is None:
            return replace(record, date=None) if self.given else record
        reading, clock = read_date(found[1])
        day = reading.day_first or reading.month_first
        if reading.doubtful and not self.flagged:
            day = None
        elif _is_ambiguous(reading):
            self.guessed = len(self.orders) == 1
            day = reading[not min(self.orders)] if self.guessed else None  # type: ignore[assignment]
        if day:
            return record.with_date(day, clock)
        cause = self._cause(found[0], reading)
        if self.given or (self.strict and (reading.day_first or reading.month_first)):
            raise RecordError(place, cause)
        if not self.warned:
            self.warned = True
            warn(f"{place}: {cause} Such dates are not used.")
        return record

    def _cause(self, name: str, reading: Reading) -> str:
        iso = "as year-month-day, like 2024-03-01."
        if not (reading.day_first or reading.month_first):
            fault = (
                "can be read as more than one day"
                if reading.partial
                else "is not a possible day with its year"
            )
            return f'the date in "{name}" {fault}. Write it {iso}'
        if len(self.orders) > 1:
            others = "--day-first or --month-first says" if self.flagged else "other dates have"
            fault = f"has day and month in another order than {others}"
            return f'a date in "{name}" {fault}. Write them {iso}'
        return (
            f'the date in "{name}" can be read as more than one day, and no other date settles the '
            "order. Pass --day-first or --month-first."
        )


def _is_ambiguous(reading: Reading) -> bool:
    return bool(
        reading.day_first and reading.month_first and reading.day_first != reading.month_first
    )
