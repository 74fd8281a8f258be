"""Precision against recall with lines of equal F1, as SVG."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from math import ceil, floor
from statistics import median

import numpy as np

from .leaderboard_labels import FONT_SIZE, Box, place_labels

WIDTH, HEIGHT = 760, 620
FRAME = Box(60, 60, 700, 540)
# Collapsed runs would squeeze all the others into a corner, so they are listed under the plot.
_FURTHEST_BELOW_MEDIAN = 0.35
_STEPS = (0.01, 0.02, 0.05, 0.1, 0.2)
_KINDS = {
    "baseline": ("#222222", "M-5-5h10v10h-10z", "baseline"),
    "plain": ("#0072b2", "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0", "no target labels"),
    "labels": ("#b84a00", "M0-6l6 11h-12z", "with target labels"),
}


@dataclass(frozen=True)
class Point:
    """`kind` is "baseline", "plain" or "labels"."""

    name: str
    precision: float
    recall: float
    kind: str = "plain"

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)


@dataclass(frozen=True)
class _Axis:
    low: float
    high: float
    start: float
    end: float

    @classmethod
    def around(cls, values: Sequence[float], start: float, end: float) -> _Axis:
        margin = max(0.15 * (max(values) - min(values)), 0.02)
        return cls(min(values) - margin, max(values) + margin, start, end)

    def __call__(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 1)


def plot(title: str, points: Sequence[Point]) -> str:
    lowest = median(point.f1 for point in points) - _FURTHEST_BELOW_MEDIAN
    shown = [point for point in points if point.f1 >= lowest]
    x = _Axis.around([point.recall for point in shown], FRAME.left, FRAME.right)
    y = _Axis.around([point.precision for point in shown], FRAME.bottom, FRAME.top)
    left_out = ", ".join(f"{p.name} (F1 {p.f1:.2f})" for p in points if p not in shown)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" '
        f'width="{WIDTH}" font-family="Helvetica, Arial, sans-serif" font-size="{FONT_SIZE}">',
        f"<title>{escape(title)}</title>",
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
        _text(FRAME.left, 24, title, 'font-size="15" font-weight="bold"'),
        *_key({point.kind for point in shown}),
        *_contours(x, y),
        *_axes(x, y),
        *_points(shown, x, y),
        _text(FRAME.left, HEIGHT - 14, f"Below the plot: {left_out}") if left_out else "",
        "</svg>\n",
    ]
    return "\n".join(filter(None, parts))


def _key(kinds: set[str]) -> Iterator[str]:
    left = FRAME.left + 6
    for kind, (_, _, meaning) in _KINDS.items():
        if kind in kinds:
            yield _marker(left, 43, kind) + _text(left + 11, 47, meaning)
            left += 40 + 6 * len(meaning)


def _axes(x: _Axis, y: _Axis) -> Iterator[str]:
    left, top, right, bottom = FRAME
    yield f'<path d="M{left} {top}H{right}V{bottom}H{left}z" fill="none" stroke="#777"/>'
    for value in _ticks(x.low, x.high):
        yield f'<path d="M{x(value)} {bottom}v5" stroke="#777"/>'
        yield _text(x(value), bottom + 19, f"{value:.2f}", 'text-anchor="middle"')
    for value in _ticks(y.low, y.high):
        yield f'<path d="M{left} {y(value)}h-5" stroke="#777"/>'
        yield _text(left - 8, y(value) + 4, f"{value:.2f}", 'text-anchor="end"')
    yield _text((left + right) / 2, bottom + 40, "Recall", 'text-anchor="middle"')
    turned = 'text-anchor="middle" transform="rotate(-90)"'
    yield _text(-(top + bottom) / 2, 17, "Precision", turned)


def _contours(x: _Axis, y: _Axis) -> Iterator[str]:
    """Each curve runs from the top or left edge to the right or bottom one, where it is named."""
    left, right, bottom, top = max(x.low, 0), min(x.high, 1), max(y.low, 0), min(y.high, 1)
    least, most = Point("", bottom, left).f1, Point("", top, right).f1
    for f1 in (level for level in _ticks(least, most) if least < level < most):
        first, last = max(left, _partner(f1, top)), min(right, _partner(f1, bottom))
        recalls = np.linspace(first, last, 60).tolist()
        line = " ".join(f"{x(recall)},{y(_partner(f1, recall))}" for recall in recalls)
        yield (
            f'<polyline data-f1="{f1:.2f}" points="{line}" fill="none" stroke="#c4c4c4" '
            'stroke-dasharray="4 3"/>'
        )
        height = y(_partner(f1, last)) + (4 if last == right else -4)
        yield _text(x(last) + 4, height, f"F1 {f1:.2f}", 'fill="#777" font-size="10"')


def _partner(f1: float, value: float) -> float:
    """The precision that gives this F1 at a recall of `value`, and the other way round."""
    return f1 * value / (2 * value - f1) if 2 * value > f1 else np.inf


def _points(points: Sequence[Point], x: _Axis, y: _Axis) -> Iterator[str]:
    spots = [(x(point.recall), y(point.precision)) for point in points]
    boxes = place_labels(spots, [point.name for point in points], FRAME)
    for point, spot, box in zip(points, spots, boxes, strict=True):
        ends = "M{} {}L{:.1f} {:.1f}".format(*spot, *box.nearest(*spot))
        yield f'<path d="{ends}" stroke="{_KINDS[point.kind][0]}" stroke-width="0.6"/>'
    for point, spot, box in zip(points, spots, boxes, strict=True):
        yield _marker(*spot, point.kind)
        style = (
            f'fill="{_KINDS[point.kind][0]}" text-anchor="middle" '
            'stroke="white" stroke-width="3" paint-order="stroke"'
        )
        yield _text((box.left + box.right) / 2, box.bottom - 4, point.name, style)


def _ticks(low: float, high: float) -> list[float]:
    low, high = max(low, 0), min(high, 1)
    step = next(step for step in _STEPS if high - low <= 9 * step)
    return [round(n * step, 2) for n in range(ceil(low / step), floor(high / step + 1e-9) + 1)]


def _marker(x: float, y: float, kind: str) -> str:
    colour, shape, _ = _KINDS[kind]
    return f'<path transform="translate({x} {y})" d="{shape}" fill="{colour}" stroke="white"/>'


def _text(x: float, y: float, text: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(text)}</text>'
