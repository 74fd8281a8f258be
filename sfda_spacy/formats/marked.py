"""The shared task's negation files: one marked mention a line, and one label a line."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO

from ..errors import Place, RecordError, SfdaError
from ..text import enclosing, passages
from ..types import Annotation, Record
from .checks import attempt
from .labels import LabelColumn, is_label, shared_task_label
from .options import Item, Request
from .sources import Source, beside, open_source
from .targets import as_text

MARKER = re.compile("<e>|</e>")
_OPEN_OR_CLOSE = re.compile("(<e> ?| ?</e>)")
_LINE_BREAKS = str.maketrans("\t\r\n", "   ")
# A sentence may well stand in quotes. Only a spreadsheet doubles those inside it.
_QUOTED = re.compile(r'"([^"]*(?:""[^"]*)+)"')


def unmark(line: str, place: Place) -> tuple[str, tuple[Annotation, ...]]:
    """The text without its markers, and the mentions that they enclosed."""
    parts = _OPEN_OR_CLOSE.split(line)
    spans, start, position = [], None, 0
    for before, marker in zip(parts[0::2], parts[1::2], strict=False):
        position += len(before)
        if "/" not in marker:
            if start is not None:
                break
            start = position
        elif start is None:
            raise RecordError(place, "a </e> has no <e> before it.")
        else:
            spans.append(Annotation(start, position))
            start = None
    if start is not None:
        raise RecordError(place, "an <e> is not closed. Put </e> after the mention.")
    return "".join(parts[0::2]), tuple(spans)


def excerpt(text: str, start: int, end: int, negated: bool | None, place: Place) -> Record:
    """A mention in its sentence, with single spaces between words and around the mention."""
    left, mention, right = (
        " ".join(part.split()) for part in (text[:start], text[start:end], text[end:])
    )
    start = len(left) + bool(left)
    span = Annotation(start, start + len(mention), negated=negated)
    return Record(f"{left} {mention} {right}".strip(), spans=(span,), excerpt=True, place=place)


def read(source: Source, request: Request) -> Iterator[Item]:
    position = _label_position(source)
    column = LabelColumn(request.options.zero_means)
    rows: Iterator[tuple[Place, str, str, Place]]
    rows = ((place, *_split(line, position), place) for place, line in source.numbered())
    label_file = beside(source.path, ".labels") if request.labels and position is None else None
    if label_file:
        rows = _with_label_file(source, label_file, request)
    for place, line, label, label_place in rows:
        yield attempt(_record, place, line, label if request.labels else "", label_place, column)
    column.finish()


def _label_position(source: Source) -> int | None:
    """Whether labels are the first (0) or the last (-1) column."""
    rows = [line.strip("\r\n").rstrip("\t").split("\t") for line in source.head if line.strip()]
    for position in (0, -1):
        if sum(len(row) > 1 and is_label(row[position]) for row in rows) * 2 >= max(len(rows), 1):
            return position
    if len(rows) > 1 and all(len(row) > 1 and re.fullmatch(r"[\w.-]+", row[0]) for row in rows):
        raise SfdaError(
            f"{Place(source.name, 1)}: the first column holds no labels (1, -1 or 0). "
            'If it holds something else, add a header row, such as "id" and "text".'
        )
    return None


def _split(line: str, position: int | None) -> tuple[str, str]:
    """The marked text and the label, which is empty where the row has none."""
    line = line.rstrip("\t")
    if position == -1:
        text, tab, label = line.rpartition("\t")
    else:
        label, tab, text = line.partition("\t")
    # Where few rows have a label, the first lines of the file may show none.
    found = is_label(label) if position is None else not MARKER.search(label)
    return (text, label) if tab and found else (line, "")


def _with_label_file(
    source: Source, path: Path, request: Request
) -> Iterator[tuple[Place, str, str, Place]]:
    with open_source(path, request.options.encoding) as label_source:
        lines, labels, count = source.numbered(), label_source.numbered(), 0
        for place, line in lines:
            if (found := next(labels, None)) is None:
                total = count + 1 + sum(1 for _ in lines)
                raise SfdaError(
                    f"{path}: has {count} labels for the {total} rows of {source.name}, so "
                    f"line {place.line} there has none. Give one label for each row."
                )
            count += 1
            yield place, line.rstrip("\t"), found[1], found[0]
        if (found := next(labels, None)) is not None:
            raise SfdaError(
                f"{found[0]}: has {count + 1 + sum(1 for _ in labels)} labels for the {count} "
                f"rows of {source.name}. Give one label for each row."
            )


def _record(place: Place, line: str, label: str, label_place: Place, column: LabelColumn) -> Record:
    negated = column.read(label, label_place)
    if quoted := _QUOTED.fullmatch(line):
        line = quoted[1].replace('""', '"')
    text, spans = unmark(line, place)
    if len(spans) != 1:
        raise RecordError(
            place, f"the row marks {len(spans)} mentions. Put <e> and </e> around exactly one."
        )
    return Record(text, spans=(replace(spans[0], negated=negated),), excerpt=True, place=place)


def write(records: Iterable[Record], stream: IO[bytes]) -> None:
    """One line for each mention. Labels are the first column, if there are any."""
    with as_text(stream) as file:
        for line, negated in (row for record in records for row in _rows(record)):
            label = "" if negated is None else shared_task_label(negated) + "\t"
            file.write(f"{label}{line}\n")


def _rows(record: Record) -> Iterator[tuple[str, bool | None]]:
    text = record.text
    stretches = [(0, len(text))] if record.excerpt else passages(text)
    for span in _mentions(record, "marked"):
        left, right = enclosing(stretches, span.start, span.end)
        if MARKER.search(text, left, right):
            raise SfdaError(
                f"{record.place or 'A record'}: the text itself holds <e> or </e>, so its "
                "mentions cannot be marked. Write another format, such as jsonl."
            )
        before, after = text[left : span.start], text[span.end : right]
        line = f"{before}<e> {text[span.start : span.end]} </e>{after}"
        yield line.translate(_LINE_BREAKS), span.negated


def write_labels(records: Iterable[Record], stream: IO[bytes]) -> None:
    for record in records:
        for span in _mentions(record, "semeval"):
            stream.write(f"{shared_task_label(span.negated)}\n".encode())


def _mentions(record: Record, format: str) -> tuple[Annotation, ...]:
    if record.spans is None and record.text.strip():
        raise SfdaError(
            f"{record.place or 'A record'}: has no mentions, and the {format} format holds "
            "nothing else. Write another format, such as jsonl or anafora."
        )
    return record.spans or ()
