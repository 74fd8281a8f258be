"""What an output may replace, and whether an input has changed."""

from __future__ import annotations

import hashlib
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from sfda_spacy.core.errors import SfdaError

MARKER = ".sfda-output"
_LITTER = (".", "~$", "__pycache__")
_SIGNATURES = (
    {MARKER},
    {"metrics.json", "model", "report.html"},
    {"config.cfg", "meta.json", "vocab"},
    {"config.json", "model.safetensors"},
)


def check_output(path: Path, force: bool, inputs: Sequence[Path]) -> None:
    if str(path) == "-" or (path.exists() and not (path.is_file() or path.is_dir())):
        raise SfdaError(f"{path}: output cannot be a stream or a device. Name a file or a folder.")
    if not path.exists():
        return
    for item in map(Path, inputs):
        if str(item) == "-" and _holds_stdin(path):
            raise SfdaError(
                f"{path}: writing here would overwrite the file that is read as standard input. "
                "Choose another output."
            )
        if item.exists() and (_lies_in(item, path) or _lies_in(path, item)):
            raise SfdaError(
                f"{path}: writing here would overwrite the input {item}. Choose another output."
            )
    if path.is_dir() and (_lies_in(Path.cwd(), path) or os.path.ismount(path.resolve())):
        raise SfdaError(
            f"{path}: the working folder or a mount point cannot be replaced. "
            "Name a new folder inside it."
        )
    if path.is_dir() and not any(path.iterdir()):
        return
    if path.is_dir() and not is_ours(path):
        raise SfdaError(
            f"{path} already exists and holds files that sfda did not write, so even --force "
            "does not replace it. Choose another output, or remove the folder yourself."
        )
    if not force:
        raise SfdaError(f"{path} already exists. Pass --force to replace it.")


def is_ours(folder: Path) -> bool:
    names = {entry.name for entry in folder.iterdir()}
    if ".git" in names:
        return False
    if any(signature <= names for signature in _SIGNATURES):
        return True
    # Anafora output is known by its names: system annotations, each beside the text or alone.
    found = False
    for file in visible_files(folder):
        if file.name.endswith(".system.completed.xml"):
            found = True
        elif file.name != file.parent.name:
            return False
    return found


def _holds_stdin(path: Path) -> bool:
    try:
        stdin = os.fstat(sys.stdin.fileno())
    except (AttributeError, OSError, ValueError):
        return False
    files = filter(Path.exists, visible_files(path) if path.is_dir() else [path])
    return any(os.path.samestat(stdin, file.stat()) for file in files)


def _lies_in(inner: Path, outer: Path) -> bool:
    inner = inner.resolve()
    return any(outer.samefile(folder) for folder in (inner, *inner.parents))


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
