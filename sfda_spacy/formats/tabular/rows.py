"""The rows of a file, a data frame or a query as records."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.core.text import plain
from sfda_spacy.formats.annotated.marked import unmark
from sfda_spacy.formats.fields import columns
from sfda_spacy.formats.fields.checks import attempt, check_mention, offset
from sfda_spacy.formats.fields.labels import LabelColumn
from sfda_spacy.formats.files.sources import HEAD_CHARACTERS, HEAD_LINES, MAX_COLUMNS, encoding_of
from sfda_spacy.formats.layers import NEGATION, SPANS, TIMES, paired
from sfda_spacy.formats.options import Request
from sfda_spacy.formats.records.jsonl import read_objects
from sfda_spacy.formats.versions import Entry

from . import results
from .headers import (
    Cells,
    Layout,
    as_string,
    find_header,
    is_data,
    layout_of,
    names_in,
    no_text_column,
)

TableRow = tuple[Place, Cells] | RecordError
_PERHAPS_TOKENS = (
    "A file of tokens has a token first on each line, a tab, and its tag last: pass "
    "--input-format conll."
)


def head_of(rows: Iterator[TableRow]) -> list[TableRow]:
    head, size = [], 0
    for row in islice(rows, HEAD_LINES):
        head.append(row)
        size += 0 if isinstance(row, RecordError) else sum(len(as_string(c)) for c in row[1])
        if size > HEAD_CHARACTERS and len(head) > 5:
            break
    return head


def cells_of(rows: list[TableRow]) -> list[Cells]:
    return [() if isinstance(row, RecordError) else row[1] for row in rows]


def read(
    rows: Iterator[TableRow], name: str, request: Request, delimited: bool, has_header: bool = False
) -> Iterator[Entry]:
    """`rows` has no empty rows. In a `delimited` file, a row of another width is a mistake.

    `has_header` says that the first row is surely the header, as in Parquet.
    """
    head = head_of(rows)
    if not head:
        return
    cells = cells_of(head[:1] if has_header else head)
    position = find_header(cells, request.options)
    if position is None or (not has_header and is_data(cells[position:], request.options)):
        if isinstance(head[0], RecordError):
            raise head[0]
        error = no_text_column(cells, name, request.options, has_header)
        raise SfdaError(f"{error} {_PERHAPS_TOKENS}") if request.events else error
    place, header = head[position]  # type: ignore[misc]
    if len(header) > MAX_COLUMNS:
        raise SfdaError(f"{place}: has more than the limit of {MAX_COLUMNS:,} columns.")
    names = names_in(header)
    head = [_fitted(row, names, delimited) for row in head[position + 1 :]]
    body = (
        row
        for row in chain(head, (_fitted(row, names, delimited) for row in rows))
        # Exports that were joined end to end repeat their header.
        if isinstance(row, RecordError) or len(names) == 1 or list(row[1]) != list(header)
    )
    labels = LabelColumn(request.options.zero_means)
    if results.is_ours(names) and results.SENTENCE in names and "text" not in names:
        raise SfdaError(
            f"{name}: is a compact table, which lacks the notes. Pass the notes themselves."
        )
    if results.is_ours(names):
        yield from results.read_back(body, names, request, labels, delimited)
    elif _holds_pairs(names, request):
        names = ["id" if columns.key(name) == "id" else name for name in names]
        objects = (
            (place, row)
            if isinstance(row, RecordError)
            else (row[0], _others(row[1], names, set()))
            for row in body
        )
        yield from read_objects(objects, request)
    else:
        layout = layout_of(header, cells_of(head), place, request.options)
        for row in body:
            yield (
                row
                if isinstance(row, RecordError)
                else attempt(_record, *row, layout, request, labels)
            )
    labels.finish()


def _holds_pairs(names: list[str], request: Request) -> bool:
    wanted = request.layer and request.layer.texts
    return bool(
        (wanted or not columns.text_columns(names, request.options.text_column)) and paired(names)
    )


def _fitted(row: TableRow, names: list[str], delimited: bool) -> TableRow:
    if isinstance(row, RecordError):
        return row
    place, cells = row
    width = len(names)
    if len(cells) == width:
        return row
    too_long = any(as_string(cell).strip() for cell in cells[width:])
    if delimited and (too_long or any(names[len(cells) :])):
        return RecordError(
            place,
            f"the row has {len(cells)} cells and the header has {width}. Give every row all its "
            "cells, and put text that holds separators or line breaks in double quotes.",
        )
    return place, [*cells, *[None] * (width - len(cells))]


def _record(
    place: Place, cells: Cells, layout: Layout, request: Request, labels: LabelColumn
) -> Record:
    if isinstance(cells[layout.text], list | dict):
        raise RecordError(place, "the text column holds a list or a structure, not text.")
    # PostgreSQL's COPY writes a null so.
    text = "" if cells[layout.text] == "\\N" else as_string(cells[layout.text])
    used = {layout.text, layout.start, layout.end}
    spans, excerpt = None, False
    if layout.start is not None and layout.end is not None:
        spans = _by_offsets(cells[layout.start], cells[layout.end], text, cells, layout, place)
    else:
        text, marked = unmark(text, place)
        spans, excerpt = marked or None, len(marked) == 1
        if not marked and layout.mention is not None:
            spans = _by_words(as_string(cells[layout.mention]), text, place)

    attributes, label = {}, ""
    if layout.negated is not None and request.owns(SPANS):
        if not request.passes_labels:
            used.add(layout.negated)
        if request.labels and (negated := labels.read(cells[layout.negated], place)) is not None:
            attributes["negated"] = negated
            if not spans:
                raise RecordError(
                    place, "the row has a label but no mention. Mark one with <e> </e>."
                )
    if spans and request.layer and request.layer.group:
        types = {k: kind for k, kind in request.layer.attributes.items() if k not in NEGATION}
        found = {k: at[0] for k in types if (at := columns.named(layout.names, k))}
        used.update(() if request.passes_labels else found.values())
        if request.labels:
            attributes |= labels.take({k: cells[at] for k, at in found.items()}, types, place)
    if layout.label is not None and spans:
        label = as_string(cells[layout.label]).strip()
    used.add(layout.label)
    spans = spans and tuple(replace(span, label=label, attributes=attributes) for span in spans)
    layers = {} if spans is None else {SPANS: spans}
    if request.finds and not request.events and request.labels and layout.label is not None:
        layers = {request.target: spans or ()}
    elif request.layer and request.layer.given and layers:
        layers = {request.target: layers[SPANS]}

    for index, name in ((layout.id, "id"), (layout.mention, "mention")):
        if index is not None and columns.key(layout.names[index]) == name:
            used.add(index)
    cell = None if layout.id is None else cells[layout.id]
    id = None if columns.is_null(cell) else as_string(cell).strip()
    extra = _others(cells, layout.names, used)
    return Record(text, id, extra=extra, excerpt=excerpt, place=place, layers=layers)


def _others(cells: Cells, names: list[str], used: set[int | None]) -> dict[str, Any]:
    others = {}
    for index, cell in enumerate(cells):
        if index in used:
            continue
        unnamed = f"{columns.UNNAMED}{index + 1}"
        name = names[index] if index < len(names) else unnamed
        if name != unnamed or as_string(cell).strip():
            others[name] = cell
    return others


def _by_offsets(
    start: Any, end: Any, text: str, cells: Cells, layout: Layout, place: Place
) -> tuple[Annotation, ...]:
    if not (as_string(start) + as_string(end)).strip():
        return ()
    span = Annotation(offset(start, "start", place), offset(end, "end", place))
    if layout.mention is not None:
        check_mention(as_string(cells[layout.mention]), span, text, place)
    return (span,)


def _by_words(words: str, text: str, place: Place) -> tuple[Annotation, ...]:
    if not words.strip():
        return ()
    pattern = r"\s+".join(map(re.escape, plain(words).split()))
    whole_words = re.compile(rf"(?<!\w){pattern}(?!\w)", re.IGNORECASE)
    found = list(islice(whole_words.finditer(plain(text)), 2))
    if len(found) != 1:
        raise RecordError(
            place,
            f"the mention {'occurs more than once' if found else 'is not'} in the text. "
            'Mark it with <e> and </e>, or add "start" and "end" columns.',
        )
    return (Annotation(*found[0].span()),)


def read_mappings(rows: Iterable[Any], name: str, request: Request, table: bool) -> Iterator[Entry]:
    """Each row of a `table` has the keys of the first. Other rows are read as JSON objects are."""
    placed = ((Place(f"{name}, row {number}"), row) for number, row in enumerate(rows, 1))
    objects = ((place, attempt(_fields, row, place, request)) for place, row in placed)
    head = list(islice(objects, HEAD_LINES if table else 0))
    sound = [row for _, row in head if isinstance(row, dict)]
    nests = any(
        isinstance(row.get(key), list) for row in sound for key in (SPANS, TIMES, request.target)
    )
    if nests or not sound:
        return read_objects(chain(head, objects), request)
    names = list(sound[0])
    cells = (
        row if isinstance(row, RecordError) else (place, [row.get(key) for key in names])
        for place, row in chain(head, objects)
    )
    return read(chain([(Place(name), names)], cells), name, request, False, has_header=True)


def _fields(row: Any, place: Place, request: Request) -> dict[str, Any]:
    if isinstance(row, str):
        return {request.options.text_column or "text": row}
    if not isinstance(row, Mapping):
        raise RecordError(
            place, f"is a {type(row).__name__}, not a string or a mapping of columns."
        )
    return {str(key): plain_cell(value) for key, value in row.items()}


def plain_cell(value: Any) -> Any:
    """Python's own value for one of numpy, pandas or a database. Dates and decimals stay."""
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, bytes | bytearray | memoryview):
        return bytes(value).decode(encoding_of(bytes(value), None), "backslashreplace")
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if hasattr(value, "to_pydatetime"):
        return value.to_pydatetime(warn=False)
    value = value.tolist() if hasattr(value, "tolist") else value
    return None if isinstance(value, float) and value != value else value
