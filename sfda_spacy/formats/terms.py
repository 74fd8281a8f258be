"""Read a term list: one term a line, or a table with the columns `term` and `concept`."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.records import Term

from .fields import columns
from .files.sources import open_source, split_ending
from .tabular import delimited, excel

LONGEST_TERM = 500

# A file, a data frame, terms, rows with the keys of a table, or a mapping from term to concept.
TermSource = Any
Row = tuple[Place, Sequence[Any]]

_TERM = ("term", "terms", "synonym", "synonyms")
_CONCEPT = ("concept", "concepts", "conceptname")
_EXCLUDED = ("-", "exclude", "excluded")
_SEPARATORS = ",\t;|"
_TITLE_ROWS = 10
_WHOLE_NUMBER = re.compile(r"\A(\d{4,})\.0\Z")
_UNDECODED = re.compile("[\ud800-\udfff]")


def read_terms(source: TermSource) -> list[Term]:
    name = str(source) if isinstance(source, str | PathLike) else "terms"
    rows = _rows_in(Path(source)) if isinstance(source, str | PathLike) else _rows_of(source)
    terms = list(_terms(rows, name))
    if all(term.excluded for term in terms):
        raise SfdaError(f"{name}: the term list is empty. Write one term on each line.")
    return terms


def _terms(rows: Sequence[Row], name: str) -> Iterator[Term]:
    header = _header(rows)
    if header is None:
        is_table = all(len(_filled(cells)) > 1 for _, cells in rows)
        if len(rows) > 1 and (is_table or _names_concept(rows[0][1])):
            raise SfdaError(
                f"{name}: the term list has several columns, and none is named term. Add the "
                "header term,concept, or keep only the terms."
            )
        yield from (_term(place, ", ".join(_filled(cells))) for place, cells in rows)
        return
    names = _names(rows[header][1])
    wanted = [columns.among(names, choice)[:1] for choice in (_TERM, _CONCEPT, ["conceptid"])]
    for place, cells in rows[header + 1 :]:
        if len(names) > 1 and _filled(cells[len(names) :]):
            raise SfdaError(f"{place}: more cells than the header. Quote a term that has a comma.")
        cells = [*_names(cells), *[""] * len(names)]
        values = (cells[at[0]] if at else "" for at in wanted)
        yield _term(place, *values) if len(names) > 1 else _term(place, ", ".join(_filled(cells)))


def _term(place: Place, text: str, concept: str = "", concept_id: str = "") -> Term:
    if not any(map(str.isalnum, text)):
        raise SfdaError(f"{place}: the row has no term. Fill it in or delete it.")
    if len(text) > LONGEST_TERM:
        raise SfdaError(f"{place}: a term has at most {LONGEST_TERM} characters. Is this a note?")
    if text.startswith("!") or concept.lower().rstrip(".") in _EXCLUDED:
        return Term(text.lstrip("! "), excluded=True)
    # pandas writes the ids of a column that has gaps as 201820.0.
    return Term(text, concept, _WHOLE_NUMBER.sub(r"\1", concept_id) or None)


def _header(rows: Sequence[Row]) -> int | None:
    """Only a table's header can stand under a title, since "term" may be a term."""
    for index, (_, cells) in enumerate(rows[:_TITLE_ROWS]):
        if columns.among(_names(cells), _TERM) and (index == 0 or len(_filled(cells)) > 1):
            return index
    return None


def _names_concept(cells: Sequence[Any]) -> bool:
    """Whether this is a header such as "keyword,concept", which may not have been split."""
    names = re.split(f"[{_SEPARATORS}]", ",".join(_filled(cells)))
    return len(names) > 1 and bool(columns.among(names, (*_CONCEPT, "conceptid")))


def _rows_in(path: Path) -> list[Row]:
    with open_source(path, None) as source:
        if source.start.startswith(b"PK\x03\x04"):
            with source.seekable() as file:
                sheet = excel.open_book(file, source.name).worksheets[0]
                return _sound(excel.rows_of(sheet, source.name))
        lines = list(source.lines())
    if bad := next((n for n, line in enumerate(lines, 1) if _UNDECODED.search(line)), None):
        raise SfdaError(f"{Place(str(path), bad)}: the encoding is mixed. Save it as UTF-8.")
    return _sound(delimited.rows_of(lines, str(path), _separator(path, lines), True))


def _sound(rows: Iterable[Row | RecordError]) -> list[Row]:
    kept = []
    for row in rows:
        if isinstance(row, RecordError):
            raise row
        kept += [row] if _filled(row[1]) else []
    return kept


def _separator(path: Path, lines: Sequence[str]) -> str:
    for separator in _SEPARATORS:
        start = (line[: csv.field_size_limit() // 2].rstrip("\r\n") for line in lines[:_TITLE_ROWS])
        for cells in (next(csv.reader([line], delimiter=separator), []) for line in start):
            if len(cells) > 1 and columns.among(cells, _TERM):
                return separator
    if split_ending(path)[1] != ".csv":
        return "\t"
    return ";" if all(";" in line for line in lines if line.strip()) else ","


def _rows_of(source: Any) -> list[Row]:
    if hasattr(source, "to_dicts") or hasattr(source, "columns"):
        source = source.to_dicts() if hasattr(source, "to_dicts") else source.to_dict("records")
    elif isinstance(source, Mapping):
        source = [{"term": term, "concept": concept} for term, concept in source.items()]
    items = [{"term": item} if isinstance(item, str) else item for item in source]
    if not all(isinstance(item, Mapping) and columns.among(list(item), _TERM) for item in items):
        raise SfdaError('terms: each must be a string, or a row with a "term" and a "concept".')
    names = list(dict.fromkeys(["term"][: not items] + [name for item in items for name in item]))
    table = [names, *([item.get(name) for name in names] for item in items)]
    return [(Place("terms", n), cells) for n, cells in enumerate(table) if _filled(cells)]


def _names(cells: Iterable[Any]) -> list[str]:
    # A data frame's empty cell is NaN, the one value that differs from itself.
    return [columns.as_string(cell).strip("\0").strip() if cell == cell else "" for cell in cells]


def _filled(cells: Iterable[Any]) -> list[str]:
    return list(filter(None, _names(cells)))
