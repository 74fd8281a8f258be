"""Our own earlier outputs, which are not notes when they lie in a folder of notes."""

from __future__ import annotations

import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from zipfile import ZipFile

from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.storage import MARKER

from .detection import by_name
from .folders import document_id
from .sources import open_source

_TABLES = ("csv", "tsv", "xlsx", "parquet")
# Columns that only our tables of spans, timelines and findings have together.
_COLUMNS = (
    {"sfda_record", "sfda_kind"},
    {"ordered_by", "caveats"},
    {"concept", "status", "sentence"},
)
_ANSWER = re.compile(
    r'"negated": \w+, "score": [\d.e-]+, "cue": |"sfda_(?:timeline|time_cues)": '
    r'|"concept": .*"status": .*"sentence": '
)
_PAGE = re.compile(r"Content-Security-Policy\"\s+content=\"default-src 'none'")


def without_outputs(
    files: list[Path], folder: Path, read_first: Callable[[Path, str], Record | None]
) -> list[Path]:
    """A folder of nothing but outputs is meant to be read."""
    formats = {path: by_name(path) for path in files}
    marked = cache(lambda parent: parent != folder and (parent / MARKER).is_file())
    outputs = {
        path
        for path, format in formats.items()
        if any(marked(folder / part) for part in path.relative_to(folder).parents)
        or (len(files) > 1 and _is_ours(path, format))
    }
    # JSONL has no mark of ours, but an output begins with a note that its input holds too.
    lines = [path for path in files if formats[path] == "jsonl" and path not in outputs]
    if lines and len(files) > 1:
        first_of = cache(lambda path: read_first(path, document_id(path, folder)))
        documents = {document_id(path, folder): path for path in files}
        origins: dict[str, list[Path]] = {}
        for path in files:
            if formats[path] in (*_TABLES, "jsonl", "hl7") and (first := first_of(path)):
                origins.setdefault(first.text, []).append(path)
        for path in lines:
            if first := first_of(path):
                others = [*origins[first.text], documents.get(first.id or "", path)]
                if any(
                    _repeats(first, first_of(other), formats[other])
                    for other in others
                    if other not in (path, *outputs)
                ):
                    outputs.add(path)
    if not outputs or len(outputs) == len(files):
        return files
    names = sorted({str(path.relative_to(folder).parts[0]) for path in outputs})
    warn(
        f"{folder}: passed over earlier output of sfda ({', '.join(names[:5])}). "
        "To read it, pass it by its own name."
    )
    return [path for path in files if path not in outputs]


def _repeats(note: Record, other: Record | None, format: str | None) -> bool:
    if other is None or (note.text, note.id) != (other.text, other.id):
        return False
    return format != "jsonl" or {*note.layers, *note.extra} > {*other.layers, *other.extra}


def _is_ours(path: Path, format: str | None) -> bool:
    if format not in (*_TABLES, "jsonl", "html", "spacy"):
        return False
    # What is wrong with a file is for its reader to say.
    with (
        suppress(SfdaError, OSError, ValueError, LookupError, zlib.error),
        open_source(path, None) as source,
    ):
        if format == "spacy":
            # spaCy itself begins with a short map, and we with a long one.
            return zlib.decompressobj().decompress(source.start)[:1] == b"\xdf"
        if format == "xlsx":
            with (
                suppress(Exception),
                source.seekable() as file,
                ZipFile(file).open("xl/workbook.xml") as part,
            ):
                return b' name="sfda" ' in part.read(1 << 16)
        elif format == "parquet":
            from pyarrow.parquet import read_schema

            with source.seekable() as file:
                names = set(read_schema(file).names)
            return any(ours <= names for ours in _COLUMNS)
        elif format in _TABLES:
            names = set(re.findall(r"\w+", source.head[0]))
            return any(ours <= names for ours in _COLUMNS)
        else:
            return any(map((_PAGE if format == "html" else _ANSWER).search, source.head))
    return False
