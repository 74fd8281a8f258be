"""Whatever a caller passes as notes: a path, a database's URL, a table or a list."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from os.path import exists
from pathlib import Path
from typing import Any

from sfda_spacy.core.errors import SfdaError, is_url, require
from sfda_spacy.formats.rows import Rows

Data = Path | Rows


def open_data(data: Any, name: str, table: str | None = None, query: str | None = None) -> Data:
    """What `read_records` takes. `name` stands for rows in messages."""
    if is_url(data):
        require("sql", "A database", "sqlalchemy")
        from sfda_spacy.formats.sql.reading import sql_rows

        return sql_rows(data, table, query)
    if table or query:
        raise SfdaError(
            "--table and --query pick notes from a database. Pass its URL as the notes."
        )
    if isinstance(data, Rows):
        return data
    if isinstance(data, str | PathLike):
        return Path(data)
    from sfda_spacy.formats.frames import as_frame, frame_rows

    if (frame := as_frame(data)) is not None:
        return frame_rows(frame, name)
    if isinstance(data, bytes) or not isinstance(data, Iterable):
        raise SfdaError(
            f"{name} is a {type(data).__name__}. Pass a path, a database's URL, a table, or a list "
            "of strings or dicts."
        )
    rows = [data] if isinstance(data, Mapping) else list(data)
    return Rows(name, lambda: rows)


def open_notes(notes: Any, table: str | None, query: str | None, output: object) -> Data:
    """Like `open_data`, for a caller who may take one string for a note."""
    data = open_data(notes, "notes", table, query)
    # The reader's own error would quote it.
    is_name = isinstance(notes, str) and isinstance(data, Path)
    if output is None and is_name and not exists(notes):  # noqa: PTH110  It takes any string.
        raise SfdaError(
            "notes is one string, and no file or folder has that name. Put a single note in a list."
        )
    return data


def like(notes: Any, rows: Iterable[Mapping[str, Any]], names: Sequence[str] = ()) -> Any:
    """The rows in a table of the kind that `notes` is, or else in a list."""
    from sfda_spacy.formats.frames import frame_like, library_of

    library = library_of(notes)
    return list(rows) if library is None else frame_like(library, rows, names)
