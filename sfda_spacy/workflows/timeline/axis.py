"""A time axis that is broken where nothing happens, so that 1990 leaves room for last week."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise

from dateutil.rrule import DAILY, HOURLY, MONTHLY, YEARLY, rrule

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
