"""Messages and progress bars. They go to standard error, and hold none of the user's text."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from functools import cache, partial
from time import monotonic
from typing import Any

SECONDS_BETWEEN_LOG_LINES = 30

_muted = ContextVar("muted", default=False)


def say(message: str) -> None:
    _print(message)


def warn(message: str) -> None:
    if not _muted.get():
        _print(f"Warning: {message}", "yellow")


def table(header: Sequence[str] | None, rows: Iterable[Sequence[str]], align: Any = "right") -> str:
    """Plain columns that are never cut to a terminal's width. The first is aligned left."""
    from rich.console import Console
    from rich.table import Table

    grid = Table.grid(padding=(0, 2))
    for row in [header, *rows] if header else rows:
        grid.add_row(*row)
    for column in grid.columns[1:]:
        column.justify = align
    plain = Console(width=10_000, color_system=None, markup=False, emoji=False)
    lines = plain.render_lines(grid, pad=False)
    return "\n".join("".join(part.text for part in line).rstrip() for line in lines)


@contextmanager
def without_warnings() -> Iterator[None]:
    """For a second pass over an input whose warnings were already shown."""
    token = _muted.set(True)
    try:
        yield
    finally:
        _muted.reset(token)


@contextmanager
def progress(title: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """A bar with the time left. Yields the function that advances it.

    Where standard error is a file, a line is printed now and then in its place.
    """
    with (_bar if _is_watched() else _log_lines)(title, total) as advance:
        yield advance


@contextmanager
def _bar(title: str, total: int | None) -> Iterator[Callable[[int], None]]:
    from rich.progress import (
        BarColumn,
        Progress,
        TaskProgressColumn,
        TextColumn,
        TimeRemainingColumn,
    )

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=24),
        TaskProgressColumn() if total is not None else TextColumn("{task.completed:,.0f}"),
        TimeRemainingColumn(elapsed_when_finished=True),
    )
    with Progress(*columns, console=_console(), redirect_stdout=False) as bar:
        yield partial(bar.advance, bar.add_task(title, total=total))


@contextmanager
def _log_lines(title: str, total: int | None) -> Iterator[Callable[[int], None]]:
    started = printed = monotonic()
    done = 0

    def line() -> str:
        if total is None:
            return f"{title} {done:,}"
        spent = monotonic() - started
        # The time left, and at the end the time that it took.
        seconds = spent * (total - done) / done if 0 < done < total else spent
        return f"{title} {min(1, done / (total or 1)):.0%} {timedelta(seconds=round(seconds))}"

    def advance(steps: int) -> None:
        nonlocal done, printed
        done += steps
        if monotonic() - printed > SECONDS_BETWEEN_LOG_LINES:
            printed = monotonic()
            say(line())

    try:
        yield advance
    finally:
        say(line())


def _print(message: str, style: str | None = None) -> None:
    if _is_watched():
        _console().print(message, style=style)
    elif sys.stderr:
        print(message, file=sys.stderr, flush=True)


def _is_watched() -> bool:
    """Rich is slow to import, and a log needs nothing of it."""
    return bool(sys.stderr and sys.stderr.isatty()) or "ipykernel" in sys.modules


@cache
def _console() -> Any:
    from rich.console import Console

    return Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
