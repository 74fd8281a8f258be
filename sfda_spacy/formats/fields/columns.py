"""Finding the text, the id and the labels among the names of columns or keys."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Sequence
from typing import Any

TEXT_NAMES = (
    *("notetext", "reporttext", "documenttext", "doctext", "fulltext", "freetext", "rawtext"),
    *("clinicalnote", "note", "notes", "sentence", "body", "content", "narrative", "report"),
)
ID_NAMES = ("noteid", "docid", "documentid", "reportid", "recordid", "rowid", "sentenceid")
INPUT_PREFIX = "input_"
UNNAMED = "column_"
_ENDS_IN_TEXT = re.compile(r"(?i)(?!mention|entity|span|cue)[a-z_]{1,30}_text")
_PLAIN_NAME = re.compile(r"[A-Za-z_][\w.-]{0,39}", re.ASCII)


def as_string(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return "" if cell is None else str(cell)


def key(name: str) -> str:
    """A name without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def named(names: Sequence[str], wanted: str) -> list[int]:
    exact = [index for index, name in enumerate(names) if name == wanted]
    return exact or among(names, [key(wanted) or wanted])


def among(names: Sequence[str], *choices: Iterable[str]) -> list[int]:
    """The positions of the names that are in the first of `choices` to hold any."""
    keys = [key(name) if len(name) < 200 else "" for name in names]
    for choice in choices:
        if found := [index for index, name in enumerate(keys) if name in choice]:
            return found
    return []


def text_columns(names: Sequence[str], given: str | None) -> list[int]:
    if given:
        return named(names, given)
    alike = [index for index, name in enumerate(names) if _ENDS_IN_TEXT.fullmatch(name)]
    return among(names, ["text"]) or sorted({*among(names, TEXT_NAMES), *alike})


def id_columns(names: Sequence[str], given: str | None) -> list[int]:
    return named(names, given) if given else among(names, ["id"], ID_NAMES)


def listing(names: Sequence[str], surely_names: bool) -> str:
    """A sentence that lists the names, unless they may be a row of a patient's data."""
    names = [name for name in names if name]
    if not names or not surely_names:
        return ""
    shown = [name if _PLAIN_NAME.fullmatch(name.replace(" ", "_", 2)) else "..." for name in names]
    return f" Found: {', '.join(shown[:30])}."


def free_name(name: str, taken: Container[str]) -> str:
    """Another name for a user's column whose own name the output needs."""
    name = INPUT_PREFIX + name
    return free_name(name, taken) if name in taken else name
