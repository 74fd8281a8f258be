"""Input that is no file: the rows of a list, a data frame or a query."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sfda_spacy.core.errors import SfdaError

if TYPE_CHECKING:
    import narwhals as nw


@dataclass(frozen=True)
class Rows:
    """`read` gives the rows from the start. Those of a `table` share their keys."""

    name: str
    read: Callable[[], Iterable[Any]]
    table: bool = False

    def __str__(self) -> str:
        return self.name

    def digest(self) -> str:
        """What a file's fingerprint is to a run that resumes."""
        total = hashlib.sha256()
        for row in self.read():
            total.update(ascii(row).encode())
        return total.hexdigest()


def as_frame(data: Any) -> nw.DataFrame[Any] | None:
    """None for anything but a table, or one of its columns, which is then the text."""
    import narwhals as nw

    try:
        frame = nw.from_native(data, pass_through=True, allow_series=True)
    except nw.exceptions.DuplicateError:
        raise SfdaError("Two columns of the table have the same name. Rename one.") from None
    if isinstance(frame, nw.Series):
        frame = frame.alias("text").to_frame()
    if isinstance(frame, nw.LazyFrame):
        frame = frame.collect()
    if not isinstance(frame, nw.DataFrame):
        return None
    index = nw.maybe_get_index(frame)
    # A named index holds the ids.
    if index is not None and all(name and name not in frame.columns for name in index.names):
        frame = nw.from_native(frame.to_native().reset_index(), eager_only=True)
    return frame


def frame_rows(frame: nw.DataFrame[Any], name: str) -> Rows:
    return Rows(name, lambda: frame.iter_rows(named=True), table=True)


def library_of(data: Any) -> Any:
    """The library that a table or column is of, or None."""
    import narwhals as nw

    return getattr(
        nw.from_native(data, pass_through=True, allow_series=True), "implementation", None
    )


def frame_like(library: Any, rows: Iterable[Mapping[str, Any]], names: Sequence[str] = ()) -> Any:
    """The rows as a table, which has `names` even without rows."""
    import narwhals as nw

    rows = list(rows)
    columns = {name: _uniform([row[name] for row in rows]) for name in (rows[0] if rows else names)}
    return nw.from_dict(columns, backend=library).to_native()


def _uniform(values: list[Any]) -> list[Any]:
    """A column of Polars or Arrow has one type."""
    kinds = {type(value) for value in values if value is not None}
    if len(kinds) < 2:
        return values
    kind = float if kinds == {int, float} else str
    return [None if value is None else kind(value) for value in values]
