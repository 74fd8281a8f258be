"""The shared task's negation files: one marked mention a line, and one label a line."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.core.text import enclosing, passages
from sfda_spacy.formats.fields.checks import attempt
from sfda_spacy.formats.fields.labels import LabelColumn, is_label, shared_task_label
from sfda_spacy.formats.files.sources import Source, beside, open_source
from sfda_spacy.formats.files.targets import as_text
from sfda_spacy.formats.options import Item, Request

MARKER = re.compile("<e>|</e>")
_QUOTED = re.compile(r'"([^"]*+(?:""[^"]*+)*+)"')
_OPEN_OR_CLOSE = re.compile("(<e> ?| ?</e>)")
# The shared task's extractor drops a window's last word. Where a note ends with the mention, that
# word is the closing marker, together with any full stop.
_CUT_SHORT = re.compile(r"<e> [^<\t]{0,99}[^<\s.,;:!?] *$")
_LINE_BREAKS = str.maketrans("\t\r\n", "   ")


@dataclass(frozen=True, slots=True)
class Shape:
    """`labels` is the label column, 0 or -1. `quoted` says that a spreadsheet saved the file."""

    separator: str = "\t"
    labels: int | None = None
    quoted: bool = False

    def split(self, line: str) -> tuple[str, str]:
        """The marked text and the label, which is empty where the row has none."""
        line = line.rstrip("\t")
        if self.labels == -1:
            text, separator, label = line.rpartition(self.separator)
        else:
            label, separator, text = line.partition(self.separator)
        # Where few rows have a label, the first lines of the file may show none.
        found = is_label(label) if self.labels is None else not MARKER.search(label)
        if not (separator and found):
            text, label = line, ""
        if self.quoted and (cell := _QUOTED.fullmatch(text)):
            text = cell[1].replace('""', '"')
        return text, label


def shape_of(source: Source) -> Shape:
    lines = [line.rstrip("\r\n") for line in source.head if MARKER.search(line)]
    shapes = (Shape(separator, labels) for separator in "\t,;" for labels in (0, -1))
    shape = next((shape for shape in shapes if _has_labels(lines, shape)), Shape())
    texts = [shape.split(line)[0] for line in lines]
    if len(texts) > 1 and all("\t" in text for text in texts):
        raise SfdaError(
            f"{Place(source.name, 1)}: the file has a column that is neither the marked text nor "
            'labels (1, -1 or 0). Add a header row, such as "id" and "text".'
        )
    # A sentence may stand in quotes itself, but a spreadsheet leaves no other quote bare.
    with_quotes = [text for text in texts if '"' in text]
    needed = any(re.search('[,;"]', text[1:-1]) for text in with_quotes)
    quoted = all(map(_QUOTED.fullmatch, with_quotes)) and (
        needed or len(with_quotes) == len(texts) > 1
    )
    return replace(shape, quoted=quoted)


def _has_labels(lines: list[str], shape: Shape) -> bool:
    rows = [shape.split(line) for line in lines]
    if shape.separator == "\t":
        return sum(is_label(label) for _, label in rows) * 2 >= max(len(rows), 1)
    # Prose has a space after a comma, as in "No, she has no <e> pain </e>".
    return bool(rows) and all(
        is_label(label) and " " not in (text[:1], label[:1]) for text, label in rows
    )


def unmark(line: str, place: Place) -> tuple[str, tuple[Annotation, ...]]:
    """The text without its markers, and the mentions that they enclosed."""
    # One character is found far more quickly than two.
    if ">" not in line or "e>" not in line:
        return line, ()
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
    shape = shape_of(source)
    column = LabelColumn(request.options.zero_means)
    rows = ((place, *shape.split(line), place) for place, line in source.numbered())
    labelled: Iterator[tuple[Place, str, str, Place]] = rows
    if request.labels and shape.labels is None and (path := beside(source.path, ".labels")):
        labelled = _with_label_file(rows, source.name, path, request)
    cut, first_cut = 0, None
    for place, line, label, label_place in labelled:
        if _CUT_SHORT.search(line) and "</e>" not in line:
            line, cut = f"{line.rstrip()} </e>", cut + 1
            first_cut = first_cut or place
        yield attempt(_record, place, line, label if request.labels else "", label_place, column)
    if cut:
        warn(f"{first_cut}: has no </e>, so its mention ends with the line. Such lines: {cut:,}.")
    column.finish()


def _with_label_file(
    lines: Iterator[tuple[Place, str, str, Place]], name: str, path: Path, request: Request
) -> Iterator[tuple[Place, str, str, Place]]:
    with open_source(path, request.options.encoding) as label_source:
        labels, count = label_source.numbered(), 0
        for place, line, _, _ in lines:
            if (found := next(labels, None)) is None:
                total = count + 1 + sum(1 for _ in lines)
                raise SfdaError(
                    f"{path}: has {count} labels for the {total} rows of {name}, so "
                    f"line {place.line} there has none. Give one label for each row."
                )
            count += 1
            yield place, line, found[1], found[0]
        if (found := next(labels, None)) is not None:
            raise SfdaError(
                f"{found[0]}: has {count + 1 + sum(1 for _ in labels)} labels for the {count} "
                f"rows of {name}. Give one label for each row."
            )


def _record(place: Place, line: str, label: str, label_place: Place, column: LabelColumn) -> Record:
    negated = column.read(label, label_place)
    text, spans = unmark(line, place)
    if len(spans) != 1:
        raise RecordError(
            place, f"the row marks {len(spans)} mentions. Put <e> and </e> around exactly one."
        )
    return Record(
        text, spans=(spans[0].with_attributes(negated=negated),), excerpt=True, place=place
    )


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
    if record.spans is None and record.events is not None:
        return record.events
    if record.spans is None and record.text.strip():
        raise SfdaError(
            f"{record.place or 'A record'}: has no mentions, and the {format} format holds "
            "nothing else. Write another format, such as jsonl or anafora."
        )
    return record.spans or ()
