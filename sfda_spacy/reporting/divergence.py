"""The result of `divergence` as text, and as a plot that needs no script and no network."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from sfda_spacy.core.console import table
from sfda_spacy.core.errors import SfdaError

from .plots import ACCENT, svg
from .templating import environment

Result = Mapping[str, Any]

_SIDES = {"source": "A", "target": "B"}
_MEASURES = {
    "overlap": "Vocabulary overlap",
    "kl": "Kullback-Leibler",
    "jensen_shannon": "Jensen-Shannon",
    "renyi": "Rényi",
}
_MOST_BARS, _LONGEST_WORD, _LONGEST_LINE = 30, 18, 110


def as_text(result: Result) -> str:
    return "\n".join(_lines(result))


def renderer_for(path: Path) -> Callable[[Result], str]:
    if (ending := path.suffix.lower()) not in (".svg", ".html"):
        raise SfdaError(f"{path}: a plot's name ends in .svg or .html. Choose one.")
    return _plot if ending == ".svg" else _page


def _page(result: Result) -> str:
    template = environment().get_template("divergence.html")
    return template.render(result=result, sides=_SIDES, plot=_plot(result))


def _plot(result: Result) -> str:
    columns = {side: result["differing"][side][:_MOST_BARS] for side in _SIDES}
    measures = ", ".join(map(" ".join, _measures(result).items()))
    heading = [_cut(_name(result, side), _LONGEST_LINE) for side in _SIDES]

    def draw(figure: Any) -> None:
        figure.suptitle("\n".join([*heading, measures, _basis(result)]), x=0.01, ha="left", size=10)
        for axes, leaning in zip(figure.subplots(1, 2, sharex=True), _SIDES, strict=True):
            rows = columns[leaning]
            for side, colour, width in (("source", "#96a2b0", -0.4), ("target", ACCENT, 0.4)):
                rates = [1000 * row[side] for row in rows]
                axes.barh(range(len(rows)), rates, width, align="edge", color=colour)
            axes.set_yticks(range(len(rows)), [_cut(row["word"], _LONGEST_WORD) for row in rows])
            axes.invert_yaxis()
            axes.set_title(f"More in {_SIDES[leaning]}, per 1,000 content words", size=10)
            if rows:
                axes.legend(axes.containers, _SIDES.values(), loc="lower right")

    return svg(draw, 9, 2.2 + max(map(len, columns.values())) / 4)


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:3]}…{text[4 - most :]}"


def _name(result: Result, side: str) -> str:
    facts = result[side]
    kind = "profile, " * facts["profile"]
    path = "".join(filter(str.isprintable, facts["path"]))
    return f"{_SIDES[side]}: {path} ({kind}{facts['content_words']:,} content words)"


def _measures(result: Result) -> dict[str, str]:
    return {
        name: "unknown" if result[key] is None else f"{result[key]:.3f}"
        for key, name in _MEASURES.items()
    }


def _basis(result: Result) -> str:
    words = f"Divergences of B from A, in nats, over {result['compared_words']:,} words"
    if result["basis"] == "profile":
        return f"{words} and the pooled rest. Pooling makes them lower than the texts'."
    return f"{words}."


def _lines(result: Result) -> Iterator[str]:
    yield from (_name(result, side) for side in _SIDES)
    yield ""
    yield table(None, _measures(result).items())
    yield _basis(result)
    for side, letter in _SIDES.items():
        if rows := result["differing"][side]:
            cells = ([row["word"], *(f"{1000 * row[s]:.2f}" for s in _SIDES)] for row in rows)
            yield "\n" + table([f"More in {letter}, per 1,000", *_SIDES.values()], cells)
        if lacking := result["not_in_profile"][side]:
            yield f"\nCommon in {letter}, and not in the other's profile: {', '.join(lacking)}"
