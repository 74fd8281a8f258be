"""One JSON object a line."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any

from sfda_spacy.core.errors import Place, RecordError
from sfda_spacy.core.records import Record
from sfda_spacy.formats.fields.checks import TOO_DEEP, attempt
from sfda_spacy.formats.files.limits import MAX_LINE
from sfda_spacy.formats.files.sources import BOM, Source
from sfda_spacy.formats.files.targets import plain_value
from sfda_spacy.formats.notes.fhir import as_notes
from sfda_spacy.formats.options import Item, Request

from .objects import read_objects
from .output import fields_of

# JSON allows these inside a string, but `str.splitlines` and some editors break lines there.
_SEPARATORS = {"\x85": "\\u0085", "\u2028": "\\u2028", "\u2029": "\\u2029"}


def read(source: Source, request: Request) -> Iterator[Item]:
    """JSON lines, or else one array of records, or one record over several lines."""
    lines = [line.strip() for line in source.head if line.strip()]
    first = lines[0] if lines else ""
    is_array = first.startswith("[") and (len(lines) == 1 or not first.endswith("]"))
    is_open = (
        first.startswith("{") and '"resourceType"' in first and first.endswith((",", "[", "{"))
    )
    if first == "{" or is_open or (is_array and first[1:].lstrip()[:1] in ("", "{")):
        return read_objects(as_notes(_whole(source)), request)
    # Files that were joined end to end have a byte order mark at each seam.
    parsed = ((at, attempt(_parse, line.lstrip(BOM), at)) for at, line in source.numbered())
    return read_objects(as_notes(parsed), request)


def _whole(source: Source) -> Iterator[tuple[Place, Any]]:
    whole = _parse(source.text(MAX_LINE), Place(source.name))
    for number, fields in enumerate(whole if isinstance(whole, list) else [whole], 1):
        yield Place(f"{source.name}, record {number}"), fields


def _parse(written: str, place: Place) -> Any:
    try:
        return json.loads(written, strict=False)
    except json.JSONDecodeError as error:
        place = Place(place.file, place.line or error.lineno)
        cause = f"not valid JSON at column {error.colno} ({error.msg.removesuffix(' at')})."
    except RecursionError:
        cause = TOO_DEEP
    except ValueError:
        cause = "a number has too many digits."
    raise RecordError(place, cause)


def write(records: Iterable[Record], stream: IO[bytes]) -> None:
    write_objects(map(fields_of, records), stream)


def write_objects(objects: Iterable[Mapping[str, Any]], stream: IO[bytes]) -> None:
    for fields in objects:
        line = json.dumps(fields, ensure_ascii=False, default=plain_value)
        for separator, escape in _SEPARATORS.items():
            line = line.replace(separator, escape)
        stream.write(line.encode() + b"\n")
