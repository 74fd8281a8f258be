"""A vocabulary's table, a row at a time: it may have tens of millions."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.formats.fields import columns
from sfda_spacy.formats.files.sources import Source
from sfda_spacy.formats.tabular import delimited, excel
from sfda_spacy.formats.tabular.rows import TableRow

# A line's number, and its cells.
NumberedRow = tuple[int, Sequence[str]]

TITLE_ROWS = 10
ZIP_MAGIC = b"PK\x03\x04"
_YES, _NO = ("", "yes", "y", "true", "1", "x", "keep"), ("no", "n", "false", "0")


def is_yes(cell: Any, place: Place, column: str, *, if_empty: bool) -> bool:
    word = columns.as_string(cell).strip(" .").casefold()
    if word not in (*_YES, *_NO):
        raise SfdaError(f'{place}: "{column}" is neither yes nor no. Write one of them.')
    return word in _YES if word else if_empty


def is_kept(cell: Any, place: Place) -> bool:
    return is_yes(cell, place, "keep", if_empty=True)


def id_key(id: str) -> str:
    """An id without what people and programs spell differently.

    >>> [id_key(id) for id in ("OMOP:201826", "201826.0", "hp_0001945", "E11.9", "E11.-")]
    ['201826', '201826', 'HP:0001945', 'E119', 'E11']
    """
    if id.isdigit():
        return id
    id = id.strip().upper().replace("_", ":").rstrip(".-*+†!")
    id = id.partition(":")[2] if id.startswith(("OMOP:", "ICD:", "MEDCAT:", "UMLS:")) else id
    is_float = id.endswith(".0") and id[:-2].isdigit() and len(id) > 5
    return id[:-2] if is_float else id.replace(".", "")


def head_of(source: Source) -> Sequence[Sequence[str]]:
    """The first rows. `rows_in` still yields them."""
    if source.start.startswith(ZIP_MAGIC):
        return [cells for _, cells in islice(rows_in(source), TITLE_ROWS)]
    separator = _separator(source)
    return [_cells(line.split(separator)) for line in source.head if line.strip()][:TITLE_ROWS]


def rows_in(source: Source) -> Iterator[NumberedRow]:
    if source.start.startswith(ZIP_MAGIC):
        with source.seekable() as file:
            for _, rows in excel.sheets_in(file, source.name):
                yield from numbered(rows)
    elif (separator := _separator(source)) == "\t":
        # Athena quotes nothing, and a name may begin with a quote that never closes.
        yield from enumerate((line.split("\t") for line in source.lines()), 1)
    else:
        yield from numbered(delimited.rows_of(source.lines(), source.name, separator, True))


def numbered(rows: Iterable[TableRow]) -> Iterator[NumberedRow]:
    for row in rows:
        if isinstance(row, RecordError):
            raise row
        # A data frame's empty cell is NaN, the one value that differs from itself.
        yield row[0].line or 0, [columns.as_string(c) if c == c else "" for c in row[1]]


def select(
    rows: Iterator[NumberedRow],
    name: str,
    needed: Sequence[Sequence[str]],
    optional: Sequence[str] = (),
    ids: Container[str] | None = None,
) -> Iterator[list[str]]:
    """The cells of these columns, of the rows whose first one is among `ids`.

    Each needed column has several names, the best first.
    """
    for _, row in islice(rows, 10 * TITLE_ROWS):
        header = _cells(row)
        found = [columns.among(header, *([one] for one in choices)) for choices in needed]
        if all(found):
            break
    else:
        raise SfdaError(f"{name}: lacks its header. Use the file as it was downloaded.")
    found += [columns.among(header, [one]) for one in (*optional, "keep")]
    # The empty cell that is added to each row stands for a column that is not there.
    places = [at[0] if at else -1 for at in found]
    first, width = places[0], max(places[: len(needed)]) + 1
    for number, row in rows:
        if len(row) < width:
            if any(_cells(row)):
                raise SfdaError(f"{Place(name, number)}: the row is cut short. Copy the file.")
        elif ids is None or id_key(row[first].strip('"')) in ids:
            cells = [*_cells(row), *[""] * (len(header) - len(row)), ""]
            *values, keep = (cells[at] for at in places)
            if any(values) and cells[first] != header[first]:
                yield from [values] if not keep or is_kept(keep, Place(name, number)) else []


def _separator(source: Source) -> str:
    """The one that the most lines have. A name may hold commas, but never a tab."""
    lines = source.head[:TITLE_ROWS]
    return max("\t;,|", key=lambda one: sum(one in line for line in lines))


def _cells(row: Sequence[str]) -> list[str]:
    cells = (cell.strip() for cell in row)
    return [c[1:-1].replace('""', '"') if c[:1] == '"' and _is_quoted(c) else c for c in cells]


def _is_quoted(cell: str) -> bool:
    return len(cell) > 1 and cell.endswith('"') and '"' not in cell[1:-1].replace('""', "")
