"""The day that a document was written, from a column or key of its record."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from typing import Any

from sfda_spacy.core.errors import Place, RecordError
from sfda_spacy.core.records import Record

from . import columns
from .columns import as_string

# Written only where the input's own "date" holds something else.
DATE = "sfda_date"
_ISO = re.compile(r"(\d{4}-\d\d-\d\d)(?:[T ].*)?", re.ASCII)
_YEAR = re.compile(r"\d{4}")
_LONGEST = 60
# A part that the cell lacks is filled in differently from each, which gives it away.
_FILLERS = (datetime(2000, 1, 1), datetime(2004, 3, 3))


def iso_day(value: Any) -> str | None:
    """The day of a date cell, or of an ISO date with or without a time."""
    if isinstance(value, str | date) and (found := _ISO.fullmatch(str(value).strip())):
        with suppress(ValueError):
            return date.fromisoformat(found[1]).isoformat()
    return None


def dated(record: Record, column: str | None) -> Record:
    """Without a `column`, whatever is not plainly a date is let be."""
    if column is None:
        day = record.date or _own_day(record.extra)
        return replace(record, date=day) if day else record
    place, names = record.place or Place("input"), list(record.extra)
    if not (found := columns.named(names, column)):
        raise RecordError(
            place,
            f'no column or key named "{column}".{columns.listing(names, True)} '
            "Check --date-column.",
        )
    return replace(record, date=_day(record.extra[names[found[0]]], column, place))


def has_unread_date(record: Record) -> bool:
    """Whether a column or key named "date" holds something, and the record got no day."""
    return record.date is None and any(
        _is_date(name) and as_string(value).strip() for name, value in record.extra.items()
    )


def with_date(record: Record) -> Mapping[str, Any]:
    """The record's other keys, and its date if they do not already give it."""
    if record.date is None or record.date == _own_day(record.extra):
        return record.extra
    taken = DATE in record.extra or columns.among(list(record.extra), ["date"])
    return {**record.extra, DATE if taken else "date": record.date}


def _is_date(name: object) -> bool:
    return str(name).strip().casefold() == "date"


def _own_day(extra: Mapping[str, Any]) -> str | None:
    found = [name for name in extra if name == DATE]
    found = found or [name for name in extra if _is_date(name)]
    return iso_day(extra[found[0]]) if len(found) == 1 else None


def _day(cell: Any, column: str, place: Place) -> str | None:
    written = as_string(cell).strip()
    if not written:
        return None
    if day := iso_day(cell):
        return day
    days = _readings(written)
    if len(days) == 1:
        return days.pop().isoformat()
    cause = "can be read as more than one day" if days else "is not a possible day with its year"
    raise RecordError(
        place, f'the date in "{column}" {cause}. Write it as year-month-day, like 2024-03-01.'
    )


def _readings(written: str) -> set[date]:
    from dateutil.parser import parse

    if len(written) > _LONGEST or not _YEAR.search(written) or _ISO.fullmatch(written):
        return set()
    orders = (False,) if _YEAR.match(written) else (False, True)
    try:
        return {
            parse(written, default=filler, dayfirst=day_first, ignoretz=True).date()
            for day_first in orders
            for filler in _FILLERS
        }
    except (ValueError, ArithmeticError):
        return set()
