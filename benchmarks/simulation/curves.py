"""Learning curves: F1 by the number of labels, as SVG."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import partial
from statistics import fmean
from typing import Any

from sfda_spacy.reporting.plots import SOFT, svg

SOURCE, LABEL_FREE = "source", "label-free"
_LEVELS = {SOURCE: ":", LABEL_FREE: "--"}


def mean_f1(points: Iterable[Mapping[str, Any]]) -> dict[str, dict[int, float]]:
    """By strategy and number of labels."""
    groups: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for point in points:
        groups[point["strategy"]][point["labels"]].append(point["f1"])
    return {name: {n: fmean(by[n]) for n in sorted(by)} for name, by in groups.items()}


def plot(points: Iterable[Mapping[str, Any]], title: str) -> str:
    return svg(partial(draw, mean_f1(points), title), 6.6, 3.7)


def draw(means: dict[str, dict[int, float]], title: str, figure: Any) -> None:
    """Each curve starts at the label-free pipeline. It and the source model are level lines."""
    axes = figure.subplots()
    for name, curve in means.items():
        if name in _LEVELS:
            axes.axhline(curve[0], color=SOFT, linestyle=_LEVELS[name], label=name)
        else:
            stops = means.get(LABEL_FREE, {}) | curve
            axes.plot(list(stops), list(stops.values()), "o-", label=name)
    axes.set(title=title, xlabel="Labels", ylabel="F1")
    figure.legend(loc="outside right upper")
