"""Messages and progress bars. They go to standard error, and hold none of the user's text."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Table

SECONDS_BETWEEN_LOG_LINES = 30

_console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
_muted = ContextVar("muted", default=False)


def say(message: str) -> None:
    _console.print(message)


def warn(message: str) -> None:
    if not _muted.get():
        _console.print(f"Warning: {message}", style="yellow")


def table(header: Sequence[str] | None, rows: Iterable[Sequence[str]], align: Any = "right") -> str:
    """Plain columns that are never cut to a terminal's width. The first is aligned left."""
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

    Where standard error is a file, the bar is printed now and then as a line of its own.
    """
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=24),
        TaskProgressColumn() if total is not None else TextColumn("{task.completed:,.0f}"),
        TimeRemainingColumn(elapsed_when_finished=True),
    )
    with Progress(*columns, console=_console, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=total)
        printed = monotonic()

        def advance(steps: int) -> None:
            nonlocal printed
            bar.advance(task, steps)
            if not _console.is_terminal and monotonic() - printed > SECONDS_BETWEEN_LOG_LINES:
                printed = monotonic()
                _console.print(bar.get_renderable())

        yield advance
