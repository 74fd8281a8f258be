"""What the converters share."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

from sfda_spacy import SfdaError

Row = dict[str, Any]
Rows = Iterator[Row]
Offsets = tuple[int, int]

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")


@contextmanager
def expecting(path: Path, layout: str) -> Iterator[None]:
    """Report a file that is laid out otherwise. The error's own text could quote a note."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, ParseError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else type(error).__name__
        raise SfdaError(f"{path.name} is not {layout}: {cause}.") from None


def one_of(value: str, meanings: Mapping[str, Any], path: Path) -> Any:
    """What a label means, in any letter case. An unknown one must not pass for "no"."""
    if (name := value.strip().lower()) not in meanings:
        raise SfdaError(f'{path.name}: the label "{name[:30]}" is none of {", ".join(meanings)}.')
    return meanings[name]


def json_lines(path: Path) -> list[Any]:
    return [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]


def lines_of(text: str) -> list[Offsets]:
    return [line.span() for line in _LINE.finditer(text)]


def passages(
    document: str, text: str, spans: Iterable[Row], bounds: Iterable[Offsets] | None = None
) -> Rows:
    """A row for each line, or each of `bounds`, that holds a span. Others' spans are dropped."""
    ordered = sorted(spans, key=lambda span: (span["start"], span["end"]))
    for left, right in lines_of(text) if bounds is None else bounds:
        inside = [
            span | {"start": span["start"] - left, "end": span["end"] - left}
            for span in ordered
            if left <= span["start"] < span["end"] <= right
        ]
        if inside:
            yield {"id": f"{document}:{left}", "text": text[left:right], "spans": inside}
