"""Precision against recall with lines of equal F1, as SVG."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from statistics import median
from typing import Any

import numpy as np

from sfda_spacy.reporting.plots import svg

# Collapsed runs would squeeze all the others into a corner, so they are only listed.
_FURTHEST_BELOW_MEDIAN = 0.35
_MARKERS = {"baseline": "s", "plain": "o", "labels": "^"}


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


def plot(title: str, points: Sequence[Point]) -> str:
    return svg(partial(draw, title, points), 8.5, 5.5)


def draw(title: str, points: Sequence[Point], figure: Any) -> None:
    """Points are numbered by rank, as in the legend, so that crowded names cover nothing."""
    lowest = median(point.f1 for point in points) - _FURTHEST_BELOW_MEDIAN
    axes = figure.subplots()
    for rank, point in enumerate(sorted(points, key=lambda point: -point.f1), start=1):
        name, spot = f"{rank} {point.name} (F1 {point.f1:.2f})", (point.recall, point.precision)
        if point.f1 < lowest:
            axes.plot([], [], " ", label=f"{name}, below the plot")
        else:
            axes.plot(*spot, _MARKERS[point.kind], label=name)
            axes.annotate(str(rank), spot, (4, 4), textcoords="offset points")
    axes.margins(0.15)
    across, up = axes.get_xlim(), axes.get_ylim()
    low, high = np.clip([across, up], 1e-6, 1).T
    recall, precision = np.meshgrid(*np.linspace(low, high, axis=1))
    f1 = 2 * precision * recall / (precision + recall)
    lines = axes.contour(recall, precision, f1, colors="#aaa", linestyles="--", linewidths=0.7)
    axes.clabel(lines, fmt="F1 %.2f")
    axes.set(title=title, xlabel="Recall", ylabel="Precision", xlim=across, ylim=up)
    figure.legend(loc="outside right upper", title="■ baseline   ▲ with target labels")
