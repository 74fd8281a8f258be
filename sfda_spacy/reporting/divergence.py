"""The result of `divergence` as text, and as a plot that needs no script and no network."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from sfda_spacy.core.errors import SfdaError

from .templating import environment

Result = Mapping[str, Any]

_SIDES = {"source": "A", "target": "B"}
_MEASURES = {
    "overlap": "Vocabulary overlap",
    "kl": "Kullback-Leibler",
    "jensen_shannon": "Jensen-Shannon",
    "renyi": "Rényi",
}
_MOST_BARS, _LONGEST_WORD = 30, 18


def as_text(result: Result) -> str:
    return "\n".join(_lines(result))


def renderer_for(path: Path) -> Callable[[Result], str]:
    if (ending := path.suffix.lower()) not in (".svg", ".html"):
        raise SfdaError(f"{path}: a plot's name ends in .svg or .html. Choose one.")
    return partial(_render, f"divergence{ending}")


def _render(template: str, result: Result) -> str:
    templates = environment()
    columns = {side: result["differing"][side][:_MOST_BARS] for side in _SIDES}
    rates = [row[side] for rows in columns.values() for row in rows for side in _SIDES]
    return templates.get_template(template).render(
        result=result,
        sides=_SIDES,
        names={side: _name(result, side) for side in _SIDES},
        measures=_measures(result),
        basis=_basis(result),
        columns=columns,
        rows=max(map(len, columns.values())),
        highest=max(rates, default=1),
        longest_word=_LONGEST_WORD,
    )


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
    yield from (f"{name:<20}{value}" for name, value in _measures(result).items())
    yield _basis(result)
    for side, letter in _SIDES.items():
        if rows := result["differing"][side]:
            yield f"\n{f'More in {letter}, per 1,000':<24}{'A':>8}{'B':>8}"
        for row in rows:
            yield f"{row['word']:<24}{1000 * row['source']:8.2f}{1000 * row['target']:8.2f}"
        if lacking := result["not_in_profile"][side]:
            yield f"\nCommon in {letter}, and not in the other's profile: {', '.join(lacking)}"
