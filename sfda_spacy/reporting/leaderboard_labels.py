"""Placing the names of a scatter plot's points, clear of the points and of each other."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import cos, dist, sin, tau
from typing import NamedTuple

FONT_SIZE = 12
# An SVG file cannot measure its text, so this is a generous mean for lower-case names.
_LETTER_WIDTH = 0.53 * FONT_SIZE
_DISTANCES = (8, 18, 30, 46, 66, 90, 120, 160)
_DIRECTIONS = 24
_PASSES = 3
# In pixels of distance that a name would rather move.
_COVERING, _LINE_THROUGH_NAME, _LINE_THROUGH_POINT = 1000, 150, 25

Spot = tuple[float, float]


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def nearest(self, x: float, y: float) -> Spot:
        return min(max(x, self.left), self.right), min(max(y, self.top), self.bottom)

    def overlaps(self, other: Box) -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def is_crossed(self, start: Spot, end: Spot) -> bool:
        (x0, y0), (x1, y1) = start, end
        if not self.overlaps(Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))):
            return False
        corners = ((x, y) for x in (self.left, self.right) for y in (self.top, self.bottom))
        return len({(x1 - x0) * (y - y0) > (y1 - y0) * (x - x0) for x, y in corners}) == 2


def place_labels(spots: Sequence[Spot], names: Sequence[str], frame: Box) -> list[Box]:
    """A box for each name. Each in turn takes the best place that the others leave it."""
    markers = [Box(x - 6, y - 6, x + 6, y + 6) for x, y in spots]
    placed: dict[int, Box] = {}

    def cost(number: int, box: Box) -> float:
        spot = spots[number]
        line = spot, box.nearest(*spot)
        total = dist(*line)
        for at, marker in enumerate(markers):
            total += _COVERING * box.overlaps(marker)
            total += _LINE_THROUGH_POINT * (dist(spot, spots[at]) > 8 and marker.is_crossed(*line))
        for at, other in placed.items():
            total += _COVERING * box.overlaps(other)
            total += _LINE_THROUGH_NAME * other.is_crossed(*line)
            total += _LINE_THROUGH_NAME * box.is_crossed(spots[at], other.nearest(*spots[at]))
        inside = frame.nearest(*box[:2]) == box[:2] and frame.nearest(*box[2:]) == box[2:]
        return total + 2 * _COVERING * (not inside)

    crowded_first = sorted(range(len(spots)), key=lambda n: sum(dist(spots[n], s) for s in spots))
    for number in crowded_first * _PASSES:
        placed.pop(number, None)
        costs = {box: cost(number, box) for box in _candidates(spots[number], names[number])}
        placed[number] = min(costs, key=costs.__getitem__)
    return [placed[number] for number in range(len(spots))]


def _candidates(spot: Spot, name: str) -> Iterator[Box]:
    half_width, half_height = _LETTER_WIDTH * len(name) / 2 + 2, FONT_SIZE / 2 + 1.5
    for distance in _DISTANCES:
        for turn in range(_DIRECTIONS):
            across, down = cos(tau * turn / _DIRECTIONS), sin(tau * turn / _DIRECTIONS)
            x = spot[0] + distance * across + half_width * max(-1, min(1, 2 * across))
            y = spot[1] + distance * down + half_height * max(-1, min(1, 2 * down))
            yield Box(x - half_width, y - half_height, x + half_width, y + half_height)
