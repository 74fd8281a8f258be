"""Learning curves: F1 by the number of labels, as a plain SVG picture."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from html import escape
from itertools import cycle
from math import ceil, floor
from statistics import fmean
from typing import Any

SOURCE, LABEL_FREE = "source", "label-free"
# Okabe and Ito's colours, which stay apart for colour-blind readers.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_LEFT, _RIGHT, _TOP, _BOTTOM = 60, 480, 40, 320


def mean_f1(points: Iterable[Mapping[str, Any]]) -> dict[str, dict[int, float]]:
    """By strategy and number of labels."""
    groups: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for point in points:
        groups[point["strategy"]][point["labels"]].append(point["f1"])
    return {name: {n: fmean(by[n]) for n in sorted(by)} for name, by in groups.items()}


def plot(points: Iterable[Mapping[str, Any]], title: str) -> str:
    """Each curve starts at the label-free pipeline. It and the source model are dashed lines."""
    means = mean_f1(points)
    values = [value for curve in means.values() for value in curve.values()]
    budgets = sorted({labels for curve in means.values() for labels in curve})
    low = min(floor(min(values) * 20), 19) / 20
    high = max(ceil(max(values) * 20) / 20, low + 0.05)

    def x(labels: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * labels / max(budgets[-1], 1), 1)

    def y(f1: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (f1 - low) / (high - low), 1)

    parts = [_text(_LEFT, 22, f"F1: {title}"), _text(x(budgets[-1] / 2), 358, "Labels", "middle")]
    for tick in (low + (high - low) * step / 5 for step in range(6)):
        parts.append(f'<path d="M{_LEFT} {y(tick)}H{_RIGHT}" stroke="#e4e4e4"/>')
        parts.append(_text(_LEFT - 8, y(tick) + 4, f"{tick:.2f}", "end"))
    parts += [_text(x(labels), _BOTTOM + 18, str(labels), "middle") for labels in budgets]
    colours = cycle(_COLOURS)
    for row, (name, curve) in enumerate(means.items()):
        if name in (SOURCE, LABEL_FREE):
            style = f'stroke="#555" stroke-dasharray="{"2 4" if name == SOURCE else "8 4"}"'
            parts.append(f'<path d="M{_LEFT} {y(curve[0])}H{_RIGHT}" {style}/>')
        else:
            colour = next(colours)
            style = f'stroke="{colour}" stroke-width="2"'
            stops = [(x(n), y(f1)) for n, f1 in (means.get(LABEL_FREE, {}) | curve).items()]
            line = " ".join(f"{a},{b}" for a, b in stops)
            parts.append(f'<polyline points="{line}" fill="none" {style}/>')
            parts += [f'<circle cx="{a}" cy="{b}" r="3" fill="{colour}"/>' for a, b in stops]
        parts.append(f'<path d="M{_RIGHT + 16} {_TOP + 20 * row}h24" {style}/>')
        parts.append(_text(_RIGHT + 46, _TOP + 20 * row + 4, name))
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 660 370" font-family="sans-serif" '
        f'font-size="13"><rect width="660" height="370" fill="#fff"/>{"".join(parts)}</svg>\n'
    )


def _text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'
