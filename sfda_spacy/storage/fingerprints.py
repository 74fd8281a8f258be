"""Telling whether an input has changed."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

_LITTER = (".", "~$", "__pycache__")


def fingerprint(path: Path | str) -> str:
    """A digest of a file's content, or of the names and content of a folder's visible files.

    A stream cannot be read twice, so its fingerprint equals no other.
    """
    path = Path(path)
    if path.is_file():
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    if not path.is_dir():
        return uuid4().hex if path.exists() or str(path) == "-" else digest_of(ascii(str(path)))
    digest = hashlib.sha256()
    for file in visible_files(path):
        # A file that cannot be read is the readers' to report, or to skip.
        with suppress(OSError):
            digest.update(f"{file.relative_to(path).as_posix()!a}{fingerprint(file)}".encode())
    return digest.hexdigest()


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def visible_files(folder: Path) -> Iterator[Path]:
    seen = set()
    for root, folders, files in os.walk(folder, followlinks=True):
        if (real := os.path.realpath(root)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith(_LITTER))
        yield from (Path(root, name) for name in sorted(files) if not name.startswith(_LITTER))


def has_content(folder: Path) -> bool:
    return next(visible_files(folder), None) is not None
