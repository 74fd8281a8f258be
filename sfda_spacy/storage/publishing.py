"""Renaming finished work into place, synced to the disk first."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a path to make a checkpoint at. `path` appears only once that is whole."""
    staging = path.with_name(f".{path.name}.partial")
    remove(staging)
    staging.mkdir(mode=0o700, parents=True)
    try:
        yield staging / path.name
        publish(staging / path.name, path, staging / ".replaced", private=True)
    finally:
        remove(staging)


def publish(result: Path, target: Path, replaced: Path, *, private: bool) -> None:
    for entry in result.rglob("*") if result.is_dir() else ():
        _settle(entry, private)
    _settle(result, private)
    # A rename replaces a file in one step, but nothing replaces a folder.
    if target.exists() and (target.is_dir() or result.is_dir()):
        remove(replaced)
        try:
            target.rename(replaced)
            result.rename(target)
        finally:
            if not target.exists():
                replaced.rename(target)
    else:
        result.replace(target)
    _settle(target.parent, private=False)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _settle(path: Path, private: bool) -> None:
    if path.is_symlink():
        return
    is_folder = path.is_dir()
    if private:
        path.chmod(0o700 if is_folder else 0o600)
    # Windows and some network file systems cannot sync a folder.
    with suppress(*([OSError] if is_folder else [])):
        descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
