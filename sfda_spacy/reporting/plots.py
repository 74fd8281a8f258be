"""Plots as SVG that needs no script and no network, and in which text stays text."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from io import StringIO
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

if TYPE_CHECKING:
    from .evidence import RoundPoint

ACCENT, SOFT, _BAD = "#23609e", "#566372", "#b3261e"
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "sfda",
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def svg(draw: Callable[[Any], object], width: float, height: float) -> Markup:
    """What `draw` puts on a matplotlib figure of this size in inches."""
    from matplotlib import style
    from matplotlib.figure import Figure

    with style.context(["default", _STYLE]), warnings.catch_warnings():
        # The reader's own fonts draw the text.
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure, file = Figure((width, height), layout="constrained"), StringIO()
        draw(figure)
        metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(file, format="svg", metadata=metadata)
    return Markup("<svg" + file.getvalue().partition("<svg")[2])


def line_plot(rounds: Sequence[RoundPoint], measure: str, level: float | None = None) -> Markup:
    """One share by round. An undone round has a hollow dot, and `level` is the rules' share."""

    def points(kept: bool) -> tuple[list[int], list[float]]:
        chosen = [point for point in rounds if point.kept == kept]
        return [point.number for point in chosen], [getattr(point, measure) for point in chosen]

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        axes.plot(*points(True), "o-", color=ACCENT, markersize=4)
        axes.plot(*points(False), "o", color=_BAD, fillstyle="none")
        if level is not None:
            axes.axhline(level, color=SOFT, linestyle="--", linewidth=1)
            axes.text(1.01, level, "rules", transform=axes.get_yaxis_transform(), va="center")
        axes.margins(0.1, 0.25)
        axes.locator_params(nbins=5)
        axes.locator_params(axis="x", integer=True, min_n_ticks=1)
        axes.xaxis.set_major_formatter(lambda at, _: f"round {at:.0f}" if at else "source")
        axes.yaxis.set_major_formatter("{x:.1%}")

    return svg(draw, 4.6, 2.1)
