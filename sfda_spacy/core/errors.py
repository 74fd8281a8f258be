"""Errors that a user can act on. Their messages never quote the user's text."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterable


# `Path` turns the two slashes into one. A single letter before the colon is a Windows drive.
_URL = re.compile(r"[A-Za-z][\w+]+:[/\\]")


@dataclass(frozen=True, slots=True)
class Place:
    """Where something was read: a file and, if it has them, a line or row counted from 1."""

    file: str
    line: int | None = None

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}, line {self.line}"


class SfdaError(Exception):
    """A mistake in input or settings. The command line prints it without a traceback."""


class RecordError(SfdaError):
    """One bad record in an input whose other records can still be read."""

    def __init__(self, place: Place, cause: str) -> None:
        super().__init__(place, cause)
        self.place = place
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


# What a reader does with a bad record. None raises it.
OnError = Callable[[RecordError], None] | None


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else lists them all."""
    names = sorted(known)
    nearest = get_close_matches(name, names, n=1)
    return f'Did you mean "{nearest[0]}"?' if nearest else f"Choose from: {', '.join(names)}."


def require(extra: str, what: str, *modules: str) -> None:
    """Refuse a job whose optional dependencies are missing."""
    if missing := [name for name in modules if find_spec(name) is None]:
        raise SfdaError(f'{what} needs {missing[0]}. In a clone, run: pip install ".[{extra}]"')


def is_url(name: object) -> bool:
    """Whether a name is a database's URL, or SQLAlchemy's object for one."""
    return hasattr(name, "render_as_string") or (isinstance(name, str) and bool(_URL.match(name)))
