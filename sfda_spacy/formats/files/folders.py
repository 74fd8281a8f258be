"""The files of a folder that hold notes, in a fixed order."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import SfdaError

from .detection import XML_ENDINGS, by_name
from .sources import split_ending

_LITTER = ("thumbs.db", "desktop.ini", "__macosx", "icon\r")
_LEFTOVERS = ("~", ".rejects.jsonl")
_COMPANIONS = (".labels", ".ann", ".a1", ".a2", ".conf", ".xml")
_NOT_NOTES = ("readme", "license", "licence")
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
    for path in _walk(folder):
        stem, ending = split_ending(path)
        found = by_name(path)
        if ending in XML_ENDINGS and not any_notes:
            xml.append(path)
        if found != "anafora" and (ending in _COMPANIONS or stem.lower() in _NOT_NOTES):
            continue
        found = found or (None if ending else "text")
        if take_all or (found in wanted if wanted else found):
            any_notes = True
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
