"""The geometry of the line plots, which a template draws as SVG."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, isfinite

from .evidence import RoundPoint

WIDTH, HEIGHT = 420, 190
LEFT, RIGHT, TOP, BOTTOM = 52, 392, 14, 162
_STEPS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25)
_MOST_TICKS, _MOST_LABELS, _MOST_POINTS = 4, 6, 100


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    value: float
    label: str
    kept: bool


@dataclass(frozen=True)
class Plot:
    """`ticks` pairs a height with its label, and `level` is the height of the rules' line."""

    dots: list[Dot]
    ticks: list[tuple[float, str]]
    level: float | None


def line_plot(rounds: Sequence[RoundPoint], measure: str, level: float | None = None) -> Plot:
    """One share by round. A round whose weights overflowed has no value, and gets no dot."""
    rounds = [*rounds[: -1 : ceil(len(rounds) / _MOST_POINTS)], rounds[-1]]
    values = [getattr(point, measure) for point in rounds]
    shown = [value for value in (*values, level) if value is not None and isfinite(value)] or [0.0]
    spread = max(max(shown) - min(shown), 0.2 * min(max(shown), 1 - min(shown)))
    step = next(step for step in _STEPS if spread <= step * _MOST_TICKS)
    high = min(floor(max(shown) / step) + 1, round(1 / step))
    low = max(ceil(min(shown) / step) - 1, 0)

    def height(value: float) -> float:
        return round(BOTTOM - (value / step - low) / (high - low) * (BOTTOM - TOP), 1)

    gap = (RIGHT - LEFT - 40) / max(1, len(rounds) - 1)
    every = ceil(len(rounds) / _MOST_LABELS)
    dots = [
        Dot(round(LEFT + 24 + at * gap, 1), height(value), value, label, point.kept)
        for at, (point, value) in enumerate(zip(rounds, values, strict=True))
        for label in ["" if at % every else f"round {point.number}" if point.number else "source"]
        if isfinite(value)
    ]
    digits = int(step < 0.01)
    ticks = [(height(n * step), f"{n * step:.{digits}%}") for n in range(low, high + 1)]
    return Plot(dots, ticks, None if level is None else height(level))
