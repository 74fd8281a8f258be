"""pandas, Polars and Arrow tables, in and out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import narwhals as nw

from sfda_spacy.core.errors import SfdaError

from .rows import Rows


def as_frame(data: Any) -> nw.DataFrame[Any] | None:
    """None for anything but a table, or one of its columns, which is then the text."""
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
    return getattr(
        nw.from_native(data, pass_through=True, allow_series=True), "implementation", None
    )


def frame_like(library: Any, rows: Iterable[Mapping[str, Any]], names: Sequence[str] = ()) -> Any:
    """The rows as a table, which has `names` even without rows."""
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
