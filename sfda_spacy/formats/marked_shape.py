"""How a file of marked mentions is laid out, which no header tells."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from sfda_spacy.core.errors import Place, SfdaError

from .labels import is_label
from .sources import Source

MARKER = re.compile("<e>|</e>")
_QUOTED = re.compile(r'"([^"]*+(?:""[^"]*+)*+)"')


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
