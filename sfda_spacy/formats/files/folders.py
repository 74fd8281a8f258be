"""The files of a folder that hold notes, in a fixed order, without our own earlier outputs."""

from __future__ import annotations

import os
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from zipfile import ZipFile

from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.storage import MARKER

from .detection import UNREAD_ENDINGS, XML_ENDINGS, by_name, is_cda_file
from .sources import open_source, split_ending

_LITTER = ("thumbs.db", "desktop.ini", "__macosx", "icon\r")
_LEFTOVERS = ("~", ".rejects.jsonl")
_COMPANIONS = (".labels", ".ann", ".a1", ".a2", ".conf", ".xml")
_NOT_NOTES = ("readme", "license", "licence")
# Logs, manifests, checksums, backups, shortcuts, settings and scripts.
_SIDE_FILE = re.compile(
    r"\A(?:manifest|(?:md5|sha\d+)sums?)(?:\.|\Z)|\.(?:log|manifest|md5|sha\d*|crc|bak|orig|tmp"
    r"|swp|lock|lnk|url|ini|cfg|toml|ya?ml|xmi|xsd|xslt?|dtd|css|js|py|ipynb|sh|bat|ps1|sql)\Z"
    r"|\.[a-z]\w+\.\d+\Z"
)
_ENDINGS_OF = {"e3c": XML_ENDINGS, "timeml": (".tml", ".xml")}
_SAME_FILES = {
    "text": ("text", "brat", "anafora"),
    "lines": ("text",),
    "fhir": ("jsonl",),
    "marked": ("tsv",),
    "conll": ("conll", "tsv"),
    "bionlp": ("text", "brat"),
    "brat": ("text", "brat"),
}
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


def files_in(folder: Path, format: str | None) -> Iterator[Path]:
    """With a format, the files named like it; if there are none, all files are taken for it."""
    if format in _ENDINGS_OF:
        yield from (path for path in _walk(folder) if split_ending(path)[1] in _ENDINGS_OF[format])
        return
    wanted = (*_SAME_FILES.get(format, (format,)), "archive") if format else None
    take_all = wanted is not None and not any(
        by_name(path) in wanted[:-1] for path in _walk(folder)
    )
    left_out: Counter[str] = Counter()
    xml, any_notes = [], False
    readable = cache(lambda parent: {_stem(one) for one in parent.iterdir() if by_name(one)})
    for path in _walk(folder):
        stem, ending = split_ending(path)
        found = by_name(path)
        if ending == ".xml" and format in (None, "cda") and is_cda_file(path):
            found = "cda"
        elif ending in XML_ENDINGS and not any_notes:
            xml.append(path)
        if found not in ("anafora", "cda") and (
            ending in _COMPANIONS or stem.lower() in _NOT_NOTES
        ):
            continue
        found = found or (None if _has_ending(stem, ending) else "text")
        if take_all or (found in wanted if wanted else found):
            any_notes = True
            yield path
        elif ending in UNREAD_ENDINGS and not format and not _is_copy(path, folder, readable):
            # `detect` makes a bad record of it.
            yield path
        elif not (format or ending in UNREAD_ENDINGS or _is_side_file(path, folder, readable)):
            # `detect` tells whether it is text.
            yield path
        else:
            left_out[ending if len(ending) <= 8 else "other"] += 1
    if not any_notes and not format:
        # With no texts to belong to, these are documents of their own: E3C or TimeML.
        yield from xml
        del left_out[".xmi"]
    if left_out:
        kinds = ", ".join(f"{count} {ending}" for ending, count in left_out.most_common(5))
        warn(f"{folder}: left out files of other kinds ({kinds}).")


def _has_ending(stem: str, ending: str) -> bool:
    """A note may be named "visit 3.4.2024". "notes.csv.1" is a backup."""
    return any(map(str.isalpha, ending)) or bool(ending and re.search(r"\.[A-Za-z]\w+\Z", stem))


def _stem(path: Path) -> str:
    """Also of "a.pdf.txt", the text that was extracted from "a.pdf"."""
    stem = split_ending(path)[0].casefold()
    return stem.rpartition(".")[0] if stem.endswith(UNREAD_ENDINGS) else stem


def _is_copy(path: Path, folder: Path, readable: Callable[[Path], set[str]]) -> bool:
    return _stem(path) in readable(path.parent) or _is_of_page(path, folder, readable)


def _is_side_file(path: Path, folder: Path, readable: Callable[[Path], set[str]]) -> bool:
    name = "".join(split_ending(path)).lower()
    return bool(_SIDE_FILE.search(name)) or _is_of_page(path, folder, readable)


def _is_of_page(path: Path, folder: Path, readable: Callable[[Path], set[str]]) -> bool:
    """A browser saves the images of "a.html" in "a_files"."""
    page = path.parent.name.casefold().removesuffix("_files")
    is_in_page = path.parent != folder and path.parent.name.endswith("_files")
    return is_in_page and page in readable(path.parent.parent)


def document_id(path: Path, folder: Path | None) -> str:
    """The path below the folder, without the ending or Anafora's repeated name."""
    parents = path.relative_to(folder).parts[:-1] if folder else ()
    format = by_name(path)
    if format == "anafora":
        parts = parents or (path.name,)
    else:
        parts = (*parents, split_ending(path)[0] if format else path.name)
    # Names from an old Windows share need not be UTF-8.
    return os.fsencode("/".join(parts)).decode(errors="backslashreplace")


def _walk(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    if (real := folder.resolve()) in above:
        return
    try:
        names = sorted(path.name for path in folder.iterdir())
    except OSError as error:
        raise SfdaError(f"{folder}: cannot be read ({error.strerror}).") from None
    for name in names:
        if name.startswith((".", "~$")) or name.endswith(_LEFTOVERS) or name.lower() in _LITTER:
            continue
        path = folder / name
        if path.is_dir():
            yield from _walk(path, above | {real})
        elif path.is_file() or not path.exists():
            yield path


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
