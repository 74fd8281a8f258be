"""CoNLL columns: a token first and its tag last on each line, a blank line after each sentence."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from ..errors import Place, RecordError, SfdaError
from ..types import Annotation, Record
from .checks import attempt
from .limits import MAX_TEXT
from .options import Item, Request
from .sources import Source

_COMMENT = re.compile(r"-DOCSTART-|# [\w.]+ = ")
_TAG = re.compile(r"(?:([BIESLU])(?:[-_]|\Z))?(.*)", re.DOTALL)


def read(source: Source, request: Request) -> Iterator[Item]:
    rows: list[list[str]] = []
    first = size = 0
    for number, line in enumerate(chain(source.lines(), [""]), 1):
        if _COMMENT.match(line):
            continue
        if line.strip():
            first = first or number
            rows.append(
                [
                    cell.strip()
                    for cell in line.strip().split("\t" if "\t" in line.strip() else None)
                ]
            )
            if (size := size + len(line)) > MAX_TEXT:
                raise SfdaError(
                    f"{Place(source.name, first)}: the sentence is longer than the limit of "
                    f"{MAX_TEXT:,} characters. Put a blank line after each sentence."
                )
        elif rows:
            yield attempt(_sentence, rows, Place(source.name, first), request)
            rows, first, size = [], 0, 0


def _sentence(rows: list[list[str]], place: Place, request: Request) -> Record:
    for index, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise RecordError(
                Place(place.file, (place.line or 1) + index),
                f"the line has {len(row)} columns, and the sentence's first has {len(rows[0])}.",
            )
    record = Record(" ".join(row[0] for row in rows), place=place)
    if len(rows[0]) == 1:
        return record
    if request.task == "time":
        return replace(record, times=_spans(rows) if request.labels else None)
    return replace(record, spans=_spans(rows))


def _spans(rows: list[list[str]]) -> tuple[Annotation, ...]:
    spans: list[Annotation] = []
    start, is_open = 0, False
    for token, *_, tag in rows:
        end = start + len(token)
        prefix, label = _TAG.findall(tag)[0]
        if tag in ("O", "_", "-"):
            is_open = False
        elif is_open and prefix in ("I", "E", "L", "") and spans[-1].label == label:
            spans[-1] = replace(spans[-1], end=end)
            is_open = prefix in ("I", "")
        else:
            spans.append(Annotation(start, end, label))
            is_open = prefix in ("B", "I", "")
        start = end + 1
    return tuple(spans)
