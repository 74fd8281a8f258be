"""The times that later ones count from: the moment of writing, and what the text has named."""

from __future__ import annotations

from dataclasses import replace
from datetime import datetime, time, timedelta

from .intervals import CALENDAR, Interval, around
from .operators import DOCUMENT, EVENT

# A day without a year that falls this soon after a full date continues its story.
SAME_STORY = timedelta(days=120)


class Memory:
    """`assumed` stands in for every day that the text counts from but does not give."""

    def __init__(self, written: datetime | None, assumed: datetime) -> None:
        self.written, self._assumed = written, around(assumed, "day")
        self.today = around(written, "day") if written else replace(self._assumed, frame=DOCUMENT)
        # Databases write midnight for a day with no clock time.
        timed = written and written.time() != time.min
        self.now = around(written, "minute") if written and timed else self.today
        self.previous: Interval | None = None
        self.quarter: Interval | None = None
        self.origins: dict[str, Interval] = {}
        self._latest_origin = datetime.min
        self._unknown = 0

    def remember(self, origin: str, day: Interval) -> None:
        """Note the day of an operation, an admission or the like."""
        self.origins.pop(origin, None)
        self.origins[origin] = day
        if day.frame == CALENDAR:
            self._latest_origin = max(self._latest_origin, day.start)

    def origin(self, name: str, days: int | None = None) -> Interval:
        """When an event was, or else a stand-in. `days` is the number of a day counted from it."""
        known = self.origins.get(name)
        if known and not (days is not None and self._is_long_past(known, days)):
            return known
        if name != EVENT:
            return replace(self._assumed, frame=name)
        self._unknown += 1
        return replace(self._assumed, frame=f"event {self._unknown}")

    def arrival(self) -> tuple[str, Interval] | None:
        """The presentation or admission last dated, which a history probably leads up to."""
        for name, day in reversed(self.origins.items()):
            if name in ("presentation", "admission") and not self._is_long_past(day):
                return name, replace(around(day.start, "day").like(day), sure=False)
        return None

    def _is_long_past(self, day: Interval, days: int = 0) -> bool:
        """The "POD 3" of this stay does not count from an operation in the patient's history."""
        gap = self._latest_origin - day.start
        return day.frame == CALENDAR and (gap - SAME_STORY).days > days
