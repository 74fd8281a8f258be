"""Output files, and the names of documents in an output folder."""

from __future__ import annotations

import gzip
import hashlib
import io
import json
import pickle
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, Self

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Record

from .sources import BOM

_UNSAFE = re.compile(r'[\x00-\x1f\x7f\\:*?"<>|]|^[.~ ]|[. ]\Z')
_LONGEST_NAME = 200
_DEEPEST = 12


@contextmanager
def open_target(path: Path, packed: bool) -> Iterator[IO[bytes]]:
    with path.open("wb") as file:
        if not packed:
            yield file
            return
        # Without a name and a time in the header, the same records give the same bytes.
        with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as stream:
            yield stream  # type: ignore[misc]


@contextmanager
def as_text(stream: IO[bytes]) -> Iterator[IO[str]]:
    with io.TextIOWrapper(stream, "utf-8", newline="") as text:
        yield text


def spool_beside(stream: IO[bytes] | None) -> IO[bytes]:
    """A nameless file on the output's disk, which has room for text and is allowed to hold it."""
    name = getattr(getattr(stream, "fileobj", stream), "name", None)
    return TemporaryFile(dir=Path(name).parent if name else None)


class Spool:
    """Items that wait in a nameless temporary file, which goes with the process."""

    def __init__(self, beside: IO[bytes] | None = None) -> None:
        self._file, self.count = spool_beside(beside), 0

    def add(self, item: Any) -> None:
        pickle.dump(item, self._file)
        self.count += 1

    def __iter__(self) -> Iterator[Any]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self.count))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._file.close()


@contextmanager
def scratch_database() -> Iterator[sqlite3.Connection]:
    """A database without a name, which spills to disk and is gone however the process ends."""
    try:
        with closing(sqlite3.connect("", check_same_thread=False)) as db:
            yield db
    except sqlite3.OperationalError as error:
        raise SfdaError(
            f"The notes cannot wait in the temporary folder ({error}). "
            "Set TMPDIR to a folder with room for them."
        ) from None


def plain_value(value: Any) -> Any:
    """What JSON stores in place of a value that it has no type for."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "items"):
        return dict(value)
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def as_word(value: Any) -> str:
    """An attribute's value where only text can stand."""
    return value if isinstance(value, str) else json.dumps(value, default=plain_value)


def write_document(folder: Path, record: Record, number: int, ending: str | None) -> Path:
    """Write a text as `ID.ending`, or as `ID/NAME` without an ending, always inside `folder`.

    An id that is already taken gets "~2", "~3" and so on.
    """
    text = record.text
    parts = [part for part in (record.id or f"{number:06}").split("/") if part] or ["_"]
    *parents, name = map(_safe, parts if len(parts) <= _DEEPEST else ["_".join(parts)])
    parent = folder.joinpath(*parents)

    def path_of(copy: int) -> Path:
        stem = name if copy == 1 else f"{name}~{copy}"
        return parent / stem / stem if ending is None else parent / (stem + ending)

    try:
        # Doubling and halving finds a free number quickly when thousands of rows share an id.
        taken, free = 0, 1
        while path_of(free).exists():
            taken, free = free, free * 2
        while free - taken > 1:
            middle = (taken + free) // 2
            taken, free = (middle, free) if path_of(middle).exists() else (taken, middle)
        path = path_of(free)
        path.parent.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError):
        raise SfdaError(
            "The id of one document names a folder inside another document. "
            "Choose other ids with --id-column."
        ) from None
    # Readers drop one byte order mark, so a text that begins with one needs a second.
    path.write_bytes(text.encode("utf-8-sig" if text.startswith(BOM) else "utf-8"))
    return path


def write_texts(records: Iterable[Record], folder: Path) -> None:
    for number, record in enumerate(records, 1):
        write_document(folder, record, number, ".txt")


def _safe(part: str) -> str:
    name = _UNSAFE.sub(lambda match: f"%{ord(match[0]):02X}", part)
    raw = name.encode()
    if len(raw) <= _LONGEST_NAME:
        return name
    return f"{raw[:150].decode(errors='ignore')}-{hashlib.sha256(raw).hexdigest()[:16]}"
