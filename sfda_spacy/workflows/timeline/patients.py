"""All of a patient's notes in one line."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from sfda_spacy.temporal.values.intervals import around

from .axis import Axis, Stretch
from .rows import ASIDE, Row, Timeline

MOST_LANES = 40


class Entry(NamedTuple):
    """A row of the note with this number, counted from 1 in the input."""

    number: int
    timeline: Timeline
    row: Row

    @property
    def name(self) -> str:
        return self.row.concept or self.row.phrase.casefold()


class Mark(NamedTuple):
    """`own` is False where the text gives no date, and the mark stands at the day of writing."""

    entry: Entry
    left: float
    width: float
    own: bool


@dataclass
class Chart:
    """One patient's notes, or one note of no known patient."""

    patient: str | None
    notes: list[tuple[int, Timeline]] = field(default_factory=list)

    def entries(self) -> list[Entry]:
        return [Entry(number, made, row) for number, made in self.notes for row in made.rows]

    def placed(self) -> list[Entry]:
        """The earliest first. Only dates can order the events of different notes."""
        entries = [entry for entry in self.entries() if entry.row.position]
        if len(self.notes) == 1:
            return entries
        dated = [entry for entry in entries if entry.row.start or entry.row.end]
        return sorted(dated, key=lambda entry: entry.row.start or entry.row.end or "")

    def lanes(self) -> tuple[Axis, dict[str, list[Mark]]] | None:
        """The marks of each thing that the patient had or may have had, the earliest first."""
        drawn = [(entry, found) for entry in self.entries() if (found := _stretch(entry))]
        drawn.sort(key=lambda pair: pair[1][0])
        names = dict.fromkeys(entry.name for entry, _ in drawn if entry.row.status != "absent")
        # Without a term list, a note has too many words to give each undated one a lane.
        named = {e.name for e, _ in drawn if e.row.concept or e.row.start or e.row.end}
        lanes: dict[str, list[Mark]] = {name: [] for name in names if name in named}
        drawn = [pair for pair in drawn if pair[0].name in lanes]
        if not drawn:
            return None
        axis = Axis([part for entry, stretch in drawn for part in _unbroken(entry.row, stretch)])
        for entry, (start, end) in drawn:
            left, own = axis.place(start), bool(entry.row.start or entry.row.end)
            lanes[entry.name].append(Mark(entry, left, axis.place(end) - left, own))
        return axis, lanes


def charts(timelines: Iterable[Timeline]) -> Iterator[Chart]:
    """Notes of no known patient stream. The others wait, as a patient's notes may lie anywhere."""
    waiting: dict[str, Chart] = {}
    for number, made in enumerate(timelines, 1):
        if made.patient is None:
            yield Chart(None, [(number, made)])
        else:
            waiting.setdefault(made.patient, Chart(made.patient)).notes.append((number, made))
    for chart in waiting.values():
        chart.notes.sort(key=lambda note: note[1].record.written or "")
        yield chart


def _stretch(entry: Entry) -> Stretch | None:
    row = entry.row
    if row.status in ASIDE:
        return None
    start, end = row.start or row.end, row.end or row.start
    if not start and row.status != "historical" and not row.offset:
        start = end = entry.timeline.record.date
    if not (start and end):
        return None
    # "Two years ago" names a year, though it was counted to a day.
    if row.start and row.start == row.end and re.fullmatch(r"\d{4}(-\d\d)?", row.value or ""):
        named = around(datetime.fromisoformat(start), "month" if "-" in str(row.value) else "year")
        return named.start, named.end
    unit = timedelta(minutes=1) if "T" in end else timedelta(days=1)
    return datetime.fromisoformat(start), min(
        datetime.fromisoformat(end), datetime.max - unit
    ) + unit


def _unbroken(row: Row, stretch: Stretch) -> list[Stretch]:
    """What has lasted for years may cross a break in the axis. A year that is a date may not."""
    start, end = stretch
    if not row.length or end - start <= timedelta(days=2):
        return [stretch]
    first = timedelta(days=365 if len(row.value or "") == len("2011") else 1)
    return [(start, min(start + first, end)), (end - timedelta(days=1), end)]
