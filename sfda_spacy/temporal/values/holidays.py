"""The holidays that move from year to year."""

from __future__ import annotations

from datetime import datetime, timedelta
from functools import lru_cache


@lru_cache(maxsize=1024)
def holiday(key: str, year: int) -> datetime:
    """`key` is as in words.yml. Raises ValueError for a year that the library does not cover."""
    from holidays import country_holidays

    country, name, days = key.split("/")
    calendar = country_holidays(
        country,
        years=year,
        observed=False,
        language="en_US",
        categories=country_holidays(country).supported_categories,
    )
    day = min(calendar.get_named(name))
    return datetime(day.year, day.month, day.day) + timedelta(days=int(days))
