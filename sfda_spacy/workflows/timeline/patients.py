"""All of a patient's notes in one line, on a time axis that is broken where nothing happens."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from dateutil.rrule import DAILY, HOURLY, MONTHLY, YEARLY, rrule

from sfda_spacy.temporal.dating import is_told_as_past
from sfda_spacy.temporal.values.intervals import around

from .rows import ASIDE, Timeline, TimelineRow

MOST_LANES = 40
Stretch = tuple[datetime, datetime]
# Places are percentages of the axis.
_BREAK, _LABEL = 3.0, 9.0
_MOST_PIECES = 4
# A gap is cut out if it is this long, and this share of its piece.
_LONG_GAP, _GAP_SHARE = timedelta(days=45), 0.5
# Hours or months between ticks, from fine to coarse, with their labels.
_STEPS = (
    *((HOURLY, count, 1 / 24, "%d %b %H:%M") for count in (1, 3, 6, 12)),
    *((DAILY, count, 1, "%d %b") for count in (1, 2, 4, 7, 14)),
    *((MONTHLY, count, 30.4, "%b") for count in (1, 2, 3, 6)),
    *((YEARLY, count, 365, "") for count in (1, 2, 5, 10, 20, 50, 100, 1000, 5000)),
)


class Entry(NamedTuple):
    """A row of the note with this number, counted from 1 in the input."""

    number: int
    timeline: Timeline
    row: TimelineRow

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


def stands_at_note(entry: Entry) -> bool:
    """Whether an event without a date is told as being so on the day of writing."""
    row, record = entry.row, entry.timeline.record
    if row.start or row.end or row.offset or row.status == "historical" or not record.date:
        return False
    return not is_told_as_past(record.text, row.start_char, row.end_char)


def _stretch(entry: Entry) -> Stretch | None:
    row = entry.row
    if row.status in ASIDE:
        return None
    start, end = row.start or row.end, row.end or row.start
    if not start and stands_at_note(entry):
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


def _unbroken(row: TimelineRow, stretch: Stretch) -> list[Stretch]:
    """What has lasted for years may cross a break in the axis. A year that is a date may not."""
    start, end = stretch
    if not row.length or end - start <= timedelta(days=2):
        return [stretch]
    first = timedelta(days=365 if len(row.value or "") == len("2011") else 1)
    return [(start, min(start + first, end)), (end - timedelta(days=1), end)]


@dataclass(frozen=True, slots=True)
class Piece:
    start: datetime
    end: datetime
    left: float
    width: float

    def place(self, moment: datetime) -> float:
        return self.left + self.width * ((moment - self.start) / (self.end - self.start))


class Axis:
    def __init__(self, stretches: Sequence[Stretch]) -> None:
        """No break falls inside one of `stretches`."""
        groups = [sorted(set(stretches))]
        while len(groups) < _MOST_PIECES and (cut := max(_cuts(groups), default=None)):
            _, number, at = cut
            groups[number : number + 1] = groups[number][:at], groups[number][at:]
        weights = [len(group) ** 0.8 for group in groups]
        room, left = 100 - _BREAK * (len(groups) - 1), 0.0
        self.pieces = []
        for group, weight in zip(groups, weights, strict=True):
            width = room * weight / sum(weights)
            self.pieces.append(Piece(group[0][0], max(end for _, end in group), left, width))
            left += width + _BREAK

    def place(self, moment: datetime) -> float:
        piece = next((piece for piece in self.pieces if moment <= piece.end), self.pieces[-1])
        return piece.place(min(max(moment, piece.start), piece.end))

    def breaks(self) -> list[float]:
        return [piece.left - _BREAK / 2 for piece in self.pieces[1:]]

    def ticks(self) -> Iterator[tuple[float, str, str]]:
        """The place of each tick, its label, and its year where that is new."""
        year = None
        for piece in self.pieces:
            for moment, form in _ticks(piece):
                label = moment.strftime(form).lstrip("0")
                shown = str(moment.year) if moment.year != year or not form else ""
                year = moment.year
                yield piece.place(moment), label, shown


def _cuts(groups: list[list[Stretch]]) -> Iterator[tuple[timedelta, int, int]]:
    for number, group in enumerate(groups):
        reached, span = group[0][1], max(end for _, end in group) - group[0][0]
        for at, ((_, end), (start, _)) in enumerate(pairwise(group), 1):
            reached = max(reached, end)
            if (gap := start - reached) > max(_LONG_GAP, span * _GAP_SHARE):
                yield gap, number, at


def _ticks(piece: Piece) -> list[tuple[datetime, str]]:
    days, start = (piece.end - piece.start) / timedelta(days=1), piece.start
    most = max(piece.width / _LABEL, 1)
    steps = [step for step in _STEPS if days < 1 or step[0] != HOURLY]
    frequency, count, _, form = next((s for s in steps if days / (s[1] * s[2]) <= most), steps[-1])
    first = start.replace(minute=0, hour=0)
    if frequency == MONTHLY:
        first = first.replace(month=1, day=1)
    elif frequency == YEARLY:
        first = datetime(start.year // count * count or count, 1, 1)
    moments = rrule(frequency, first, count, until=piece.end)  # type: ignore[arg-type]
    found = [moment for moment in moments if start <= moment < piece.end]
    return [(moment, form) for moment in found or [start]]
