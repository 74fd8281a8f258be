"""Each record's day of writing, from a column whose own values settle its order."""

from __future__ import annotations

import pickle
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.formats.layers import TIMES
from sfda_spacy.formats.options import Item, Request

from . import columns
from .checks import attempt
from .dates import DATE, Reading, is_null, read_date

_NAMES = (
    *(DATE.replace("_", ""), "date", "notedatetime", "notedttm", "notedate", "reportdate"),
    *("documentdate", "docdate", "charttime", "chartdate", "contactdate", "servicedate"),
    "dateofservice",
)
_IN_MEMORY = 1 << 24


def dated(items: Iterable[Item], request: Request) -> Iterator[Item]:
    """From the first date with two readings, records wait until another date settles the order."""
    column, count = _Column(request), 0
    with SpooledTemporaryFile(_IN_MEMORY) as waiting:
        for item in items:
            unsettled = isinstance(item, Record) and column.see(item)
            if count and column.orders:
                yield from map(column.date, _replayed(waiting, count))
                count = 0
            if count or unsettled:
                pickle.dump(item, waiting)
                count += 1
            else:
                yield column.date(item)
        yield from map(column.date, _replayed(waiting, count))


def _replayed(file: IO[bytes], count: int) -> Iterator[Item]:
    file.seek(0)
    return (pickle.load(file) for _ in range(count))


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
        self.guessed = self.warned = False

    def _cell(self, record: Record) -> tuple[str, Any] | None:
        if not record.extra or (record.date and not self.given):
            return None
        names = _candidates(tuple(record.extra), self.given)
        return next(((n, record.extra[n]) for n in names if not is_null(record.extra[n])), None)

    def see(self, record: Record) -> bool:
        """Note what the record's date shows of the order, and say whether it has to wait."""
        if (found := self._cell(record)) is None:
            return False
        reading = read_date(found[1])[0]
        if bool(reading.day_first) != bool(reading.month_first) and not reading.doubtful:
            self.orders.add(bool(reading.day_first))
            if len(self.orders) > 1 and self.guessed:
                self.guessed, cause = False, self._cause(found[0], reading)
                if self.strict:
                    raise SfdaError(f"{record.place}: {cause}")
                warn(f"{record.place}: {cause} Earlier dates may be wrong.")
        return not self.orders and _is_ambiguous(reading) and not reading.doubtful

    def date(self, item: Item) -> Item:
        if isinstance(item, Record) and self.day_first:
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
            return replace(record, date=day, clock=clock)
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
