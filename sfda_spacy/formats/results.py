"""The table that we write: a row for each mention or time entity, which reads back as it was."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from ..errors import Place, RecordError
from ..types import Annotation, Record
from . import columns
from .checks import attempt, check_mention, offset, pieces, score
from .headers import Cells, as_string, names_in
from .labels import LabelColumn
from .options import Item, Request
from .targets import plain_value

NUMBER, KIND = "sfda_record", "sfda_kind"
LONGEST_CELL = 32_767
_BEFORE = ("id", "text")
_AFTER = ("start", "end", "mention", "label", "negated", "score", "cue")
_OURS = (*_BEFORE, *_AFTER, "fragments", NUMBER, KIND)
_SPAN_PREFIX = "span."
_RESERVED = re.compile(rf"(?:{columns.INPUT_PREFIX})*(?:(?:{'|'.join(_OURS)})\Z|span\.)")
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+@-])(?![0-9.]*\Z)")

Table = tuple[dict[str, set[type]], Iterator[list[Any]]]


def defuse(cell: str) -> str:
    """Keep a spreadsheet from running a cell of a CSV file as a formula."""
    return "'" + cell if _FORMULA.match(cell) else cell


def _restore(cell: Any) -> Any:
    is_defused = isinstance(cell, str) and cell.startswith("'") and _FORMULA.match(cell)
    return cell[1:] if is_defused else cell


@contextmanager
def table_of(records: Iterable[Record], stream: IO[bytes]) -> Iterator[Table]:
    """The types in each column, and the rows.

    The last record can still add a column, so rows wait in a nameless file beside the output.
    """
    types: dict[str, set[type]] = {}
    name = getattr(getattr(stream, "fileobj", stream), "name", None)
    with TemporaryFile(dir=Path(name).parent if name else None) as spool:
        for number, record in enumerate(records, 1):
            for row in _rows(record, number):
                for column, value in row.items():
                    types.setdefault(column, set()).add(type(value))
                spool.write(json.dumps(row).encode() + b"\n")
        of_spans = [name for name in types if name == "fragments" or name.startswith(_SPAN_PREFIX)]
        of_notes = [name for name in types if name not in _OURS and name not in of_spans]
        names = [*_BEFORE, *of_notes, *_AFTER, *of_spans, NUMBER, KIND]
        spool.seek(0)
        rows = ([row.get(name) for name in names] for row in map(json.loads, spool))
        yield {name: types.get(name, set()) - {type(None)} for name in names}, rows


def _rows(record: Record, number: int) -> Iterator[dict[str, Any]]:
    note = {"id": record.id, "text": record.text, NUMBER: number}
    for name, value in record.extra.items():
        if name != "id" or as_string(value) != as_string(record.id):
            # Readers strip a header, which could turn it into one of ours.
            clashes = _RESERVED.match(names_in([name])[0])
            note[columns.INPUT_PREFIX + name if clashes else name] = _cell(value)
    if record.spans is None and record.times is None:
        yield note
    mention = "excerpt" if record.excerpt else "mention"
    for kind, none, items in (
        (mention, "no mentions", record.spans),
        ("time", "no times", record.times),
    ):
        if items is not None and not items:
            yield note | {KIND: none}
        for item in items or ():
            yield note | {KIND: kind} | _span_cells(item, record.text)
            # A book with thousands of mentions would otherwise fill the disk.
            if len(record.text) > LONGEST_CELL:
                note["text"] = None


def _span_cells(item: Annotation, text: str) -> dict[str, Any]:
    words = text[item.start : item.end]
    values = (item.start, item.end, words, item.label, item.negated, item.score, item.cue)
    cells = dict(zip(_AFTER, values, strict=True))
    if item.fragments:
        cells["fragments"] = ";".join(f"{start},{end}" for start, end in item.fragments)
    cells |= {_SPAN_PREFIX + name: value for name, value in item.extra.items()}
    return {name: _cell(value) for name, value in cells.items()}


def _cell(value: Any) -> Any:
    if type(value) is int and abs(value) >= 2**53:
        return str(value)
    if type(value) in (str, int, float, bool, type(None)):
        return value
    value = json.loads(json.dumps(value, default=plain_value))
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


def is_ours(names: list[str]) -> bool:
    return all(columns.named(names, name) for name in ("text", NUMBER, KIND))


def read(
    rows: Iterable[tuple[Place, Cells] | RecordError],
    names: list[str],
    request: Request,
    labels: LabelColumn,
    defused: bool,
) -> Iterator[Item]:
    names = [_restore(name) if defused else name for name in names]
    for name in (*_BEFORE, *_AFTER, NUMBER, KIND):
        for index in columns.named(names, name)[:1]:
            names[index] = name
    group: list[tuple[Place, dict[str, Any]]] = []
    for row in rows:
        if isinstance(row, RecordError):
            yield row
            continue
        cells = dict(zip(names, map(_restore, row[1]) if defused else row[1], strict=False))
        if group and _continues(group[0][1], cells):
            cells["text"] = None
        elif group:
            yield attempt(_record, group, request, labels)
            group = []
        group.append((row[0], cells))
    if group:
        yield attempt(_record, group, request, labels)


def _continues(first: dict[str, Any], cells: dict[str, Any]) -> bool:
    same_note = all(first.get(name) == cells.get(name) for name in (NUMBER, "id"))
    return (
        same_note and bool(cells.get(NUMBER)) and cells.get("text") in (first.get("text"), None, "")
    )


def _record(
    group: list[tuple[Place, dict[str, Any]]], request: Request, labels: LabelColumn
) -> Record:
    first_place, first = group[0]
    text = as_string(first.get("text"))
    layers: dict[bool, list[Annotation]] = {}
    for place, cells in group:
        kind = as_string(cells.get(KIND))
        has_span = bool(as_string(cells.get("start")) + as_string(cells.get("end")))
        if kind or has_span:
            layer = layers.setdefault(kind in ("time", "no times"), [])
            if has_span:
                layer.append(_annotation(cells, text, place, request, labels))
    spans, times = (tuple(layers[key]) if key in layers else None for key in (False, True))
    ours = (*_OURS, "", request.options.label_column)
    extra = {
        name.removeprefix(columns.INPUT_PREFIX) if _RESERVED.match(name) else name: value
        for name, value in first.items()
        if name not in ours and not name.startswith(_SPAN_PREFIX)
    }
    id = as_string(first.get(request.options.id_column or "id")) or None
    excerpt = first.get(KIND) == "excerpt"
    return Record(text, id, spans, times if request.labels else None, extra, excerpt, first_place)


def _annotation(
    cells: dict[str, Any], text: str, place: Place, request: Request, labels: LabelColumn
) -> Annotation:
    start, end = (offset(cells.get(name), name, place) for name in ("start", "end"))
    written = as_string(cells.get("fragments"))
    extra = {
        name.removeprefix(_SPAN_PREFIX): value
        for name, value in cells.items()
        if name.startswith(_SPAN_PREFIX) and value not in (None, "")
    }
    fragments = pieces(written, place) if written else ()
    item = Annotation(start, end, as_string(cells.get("label")), fragments=fragments, extra=extra)
    check_mention(as_string(cells.get("mention")), item, text, place)
    if not request.labels:
        return item
    return replace(
        item,
        negated=labels.read(cells.get(request.options.label_column or "negated"), place),
        score=score(cells.get("score")),
        cue=as_string(cells.get("cue")) or None,
    )
