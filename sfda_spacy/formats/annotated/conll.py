"""CoNLL columns: a token first and its tag last on each line, a blank line after each sentence."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import IO
from urllib.parse import parse_qsl, urlencode

from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.core.text import sentences
from sfda_spacy.formats.fields.checks import attempt
from sfda_spacy.formats.fields.labels import LabelColumn, as_events
from sfda_spacy.formats.files.sources import MAX_TEXT, Source
from sfda_spacy.formats.files.targets import as_text, as_word
from sfda_spacy.formats.layers import EVENTS, holds_links, layer_named, layers_of
from sfda_spacy.formats.options import Item, Request

_COMMENT = re.compile(r"-DOCSTART-|# [\w.]+ = ")
_TAG = re.compile(r"(?:([BIESLU])(?:[-_]|\Z))?(.*)", re.DOTALL)
_PLAIN_TAG = re.compile(r"O|EVENT|[BIESLU](?:[-_]\S+)?")
_TOKEN = re.compile(r"\w+(?:[-.'’]\w+)*|\S")
_HEADER = re.compile(r'(?i)"?(?:token|word)s?\b.*\b(?:tag|label|event)s?"?\s*')
_NO_TRIGGER = re.compile(r"(?i)0|o|timex3?|signal")


def is_conll(head: list[str]) -> bool:
    """Whether a file's first lines hold one word and one tag each, as LitBank's .tsv files do."""
    rows = [_cells(line) for line in head if line.strip() and not _COMMENT.match(line)]
    rows = rows[1:] if rows and _is_header(" ".join(rows[0])) else rows
    fitting = [
        row for row in rows if len(row) > 1 and " " not in row[0] and _PLAIN_TAG.fullmatch(row[-1])
    ]
    # A faulty line is the reader's to report, but a first one may be the header of a table.
    mostly = len(fitting) > 0.7 * len(rows) and fitting[0] is rows[0]
    return mostly and any(row[-1] == "O" for row in fitting)


def _is_header(line: str) -> bool:
    return bool(_HEADER.fullmatch(line[:200])) and not _PLAIN_TAG.fullmatch(line.split()[-1])


def _cells(line: str) -> list[str]:
    line = line.strip()
    cells = [cell.strip() for cell in line.split("\t" if "\t" in line else None)]
    # Spreadsheets quote every cell, or only a token that is itself a quote.
    if all(len(cell) > 2 and cell[0] == cell[-1] == '"' for cell in cells):
        return [cell[1:-1].replace('""', '"') for cell in cells]
    return ['"' if cell == '""""' else cell for cell in cells]


def read(source: Source, request: Request) -> Iterator[Item]:
    rows: list[list[str]] = []
    first = size = 0
    for number, line in enumerate(chain(source.lines(), [""]), 1):
        if _COMMENT.match(line) or (number == 1 and _is_header(line)):
            continue
        if line.strip():
            first = first or number
            rows.append(_cells(line))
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
    if request.events:
        triggers = (
            span for span in _spans(rows, joined=("I",)) if not _NO_TRIGGER.fullmatch(span.label)
        )
        return record.with_layer(EVENTS, as_events(replace(span, extra={}) for span in triggers))
    types, labels = request.attributes(request.target), LabelColumn(None)
    spans = (
        replace(
            span,
            extra={},
            attributes=labels.take(dict(span.extra), types, place) if request.labels else {},
        )
        for span in _spans(rows)
    )
    return record.with_layer(request.target, spans)


def _spans(rows: list[list[str]], joined: tuple[str, ...] = ("I", "")) -> tuple[Annotation, ...]:
    """Neighbours whose prefix is in `joined` are one span. LitBank's bare tags are one each."""
    spans: list[Annotation] = []
    start, is_open = 0, False
    for token, *middle, tag in rows:
        end = start + len(token)
        prefix, label = _TAG.findall(tag)[0]
        if tag in ("O", "_", "-"):
            is_open = False
        elif is_open and prefix in ("E", "L", *joined) and spans[-1].label == label:
            spans[-1] = replace(spans[-1], end=end)
            is_open = prefix in joined
        else:
            spans.append(
                Annotation(
                    start, end, label, extra=dict(parse_qsl("".join(middle[-1:]), separator="|"))
                )
            )
            is_open = prefix in ("B", *joined)
        start = end + 1
    return tuple(spans)


def write(records: Iterable[Record], stream: IO[bytes]) -> None:
    """BIO tags for one layer. A token is cut where a span starts or ends in it."""
    with as_text(stream) as file:
        for record in records:
            layers = {
                name: items for name, items in layers_of(record) if not holds_links(name, items)
            }
            if not layers and record.text.strip():
                raise SfdaError(
                    f"{record.place or 'A record'}: has no events or other spans, and conll output "
                    "holds nothing else. Write another format, such as jsonl."
                )
            name = EVENTS if EVENTS in layers else next(reversed(layers), EVENTS)
            if lines := "".join(_lines(record.text, name, layers.get(name, ()))):
                file.write(lines + "\n")


def _lines(text: str, name: str, spans: tuple[Annotation, ...]) -> Iterator[str]:
    openings = {start for start, _ in sentences(text)}
    stretches: list[tuple[int, int, str, str]] = []
    done, layer = 0, layer_named(name)
    # Attributes stand between the token and its tag, as `name=value|name=value`.
    blank = "_\t" if name != EVENTS and any(span.attributes for span in spans) else ""
    for span in sorted(spans, key=lambda span: span.start):
        # One column of tags has no room for a span that overlaps the one before.
        if span.start >= done:
            label = (
                layer.label
                if name == EVENTS
                else "_".join(span.label.split()) or layer.noun.upper()
            )
            said = urlencode(
                {key: as_word(value) for key, value in span.attributes.items()}
            ).replace("&", "|")
            stretches += [
                (done, span.start, "", blank),
                (span.start, span.end, label, blank and f"{said or '_'}\t"),
            ]
            done = span.end
    begun = False
    for start, end, label, middle in [*stretches, (done, len(text), "", blank)]:
        for number, token in enumerate(_TOKEN.finditer(text, start, end)):
            tag = "O" if not label else f"I-{label}" if number else f"B-{label}"
            if begun and token.start() in openings and not (label and number):
                yield "\n"
            begun = True
            yield f"{token[0]}\t{middle}{tag}\n"
