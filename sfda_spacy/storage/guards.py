"""What an output may replace, and what it never does."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from sfda_spacy.core.errors import SfdaError

from .fingerprints import visible_files

MARKER = ".sfda-output"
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


def _lies_in(inner: Path, outer: Path) -> bool:
    inner = inner.resolve()
    return any(outer.samefile(folder) for folder in (inner, *inner.parents))
