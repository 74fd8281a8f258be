"""The leaderboard as a Markdown page, with the plots that it shows."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean

from .plot import Point, plot
from .rows import REFERENCE, Board, Row

_BASELINES = (REFERENCE, "source-only")
_ITEMS = {"negation": "mentions", "time": "time entities", "events": "events"}
_LEGEND = f"""\
Figures are means over seeds. Brackets hold 95% bootstrap intervals, which cover the choice of
scored text and not that of seeds. The difference from `{REFERENCE}` is paired: the same seeds and
resamples. Minutes and memory are those of adapting, without scoring. **Published scores come
from other data and other source models**, and cannot be compared with the rest. "In" and "Out" are
the F1 of items whose words the source data has, and of the others."""


def pages(boards: Sequence[Board]) -> dict[str, str]:
    """The content of leaderboard.md and of each plot, by file name."""
    files, parts = {}, ["# Leaderboard", _LEGEND]
    for title, with_source in (("Source-free", False), ("With source data", True)):
        chosen = [(board, rows) for board in boards if (rows := _rows(board, with_source))]
        parts += [f"## {title}"] if chosen else []
        for board, rows in chosen:
            name = f"{board.pair}{'.with-source' * with_source}.svg"
            files[name] = plot(f"{board.pair}: {title.lower()}", [_point(row) for row in rows])
            parts += [f"### {board.pair}", _scope(board), _table(rows), *_shrinking(rows)]
            parts.append(f"![Precision and recall on {board.pair}]({name})")
    failures = [
        f"- {run['pair']}, `{run['recipe']}`, seed {run['seed']}: {' '.join(run['error'].split())}"
        for board in boards
        for run in board.failures
    ]
    parts += ["## Failed runs", "\n".join(failures)] if failures else []
    return files | {"leaderboard.md": "\n\n".join(parts) + "\n"}


def _rows(board: Board, with_source: bool) -> list[Row]:
    """The baselines stand in both tables."""
    own = {row.recipe for row in board.rows if ("source" in row.needs) == with_source}
    return [row for row in board.rows if row.recipe in own or (own and row.recipe in _BASELINES)]


def _point(row: Row) -> Point:
    kind = "baseline" if row.recipe in _BASELINES else "plain"
    kind = "labels" if "labels" in row.needs else kind
    return Point(row.recipe, row.mean("precision"), row.mean("recall"), kind)


def _scope(board: Board) -> str:
    scored, available = board.items["scored"], board.items["of"]
    sample = f" of the {available:,} held-out" if scored < available else " held-out"
    return f"Scored on {scored:,}{sample} {_ITEMS[board.task]}. Intervals resample {board.unit}s."


def _table(rows: Sequence[Row]) -> str:
    columns: dict[str, Callable[[Row], str]] = {
        "Recipe": lambda row: f"`{row.recipe}`",
        "Precision": lambda row: f"{row.mean('precision'):.3f}",
        "Recall": lambda row: f"{row.mean('recall'):.3f}",
        "F1": lambda row: "{:.3f} [{:.3f}, {:.3f}]".format(row.mean("f1"), *row.interval),
        f"F1 less `{REFERENCE}`": _gain,
        "In": lambda row: _vocabulary(row, "in"),
        "Out": lambda row: _vocabulary(row, "out"),
        "Labels seen": labels_seen,
        "Seeds": lambda row: str(len(row.runs)),
        "Minutes": lambda row: f"{row.mean('minutes'):.1f}",
        "CPU minutes": lambda row: f"{row.mean('cpu_minutes'):.1f}",
        "Peak GB": _memory,
        "Published F1 (other data)": _published,
    }
    cells = {title: [cell(row) for row in rows] for title, cell in columns.items()}
    filled = [[title, "---", *column] for title, column in cells.items() if any(column)]
    return "\n".join(f"| {' | '.join(line)} |" for line in zip(*filled, strict=True))


def labels_seen(row: Row) -> str:
    """With the number given, where a cut run did not reach them all."""
    given = round(row.mean("labels_used"))
    seen = round(fmean(run.get("labels_seen", given) for run in row.runs))
    return f"{seen:,}" if seen == given else f"{seen:,} of {given:,}"


def _gain(row: Row) -> str:
    if row.gain is None or row.gain_interval is None:
        return ""
    return "{:+.3f} [{:+.3f}, {:+.3f}]".format(row.gain, *row.gain_interval)


def _vocabulary(row: Row, side: str) -> str:
    sides = [run["vocabulary"][side] for run in row.runs if run["vocabulary"]]
    return f"{fmean(s['f1'] for s in sides):.3f}" if any(s["gold"] for s in sides) else ""


def _memory(row: Row) -> str:
    peaks = [run["peak_gigabytes"] for run in row.runs if run["peak_gigabytes"]]
    return f"{max(peaks):.1f}" if peaks else ""


def _published(row: Row) -> str:
    score = row.runs[0]["published"]
    return "" if score is None else f"{score:.3f}"


def _shrinking(rows: Sequence[Row]) -> Iterator[str]:
    """One line for each changed value, with the recipes that ran with it."""
    users: dict[str, dict[str, None]] = {}
    for row in rows:
        for run in row.runs:
            for name, change in run["shrunk"].items():
                used, own = (json.dumps(change[key]) for key in ("used", "config"))
                users.setdefault(f"`{name}` = {used} (config: {own})", {})[f"`{row.recipe}`"] = None
    if users:
        yield "These runs were shrunk:"
        yield "\n".join(
            f"- {change}: {'every recipe' if len(names) == len(rows) else ', '.join(names)}"
            for change, names in sorted(users.items())
        )
