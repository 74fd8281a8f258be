"""The built-in rules, kept on disk as they are once read, checked and indexed.

That work takes longer than a search of hundreds of notes. Nothing of the user's is kept here.
"""

from __future__ import annotations

import marshal
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from stat import S_IWGRP, S_IWOTH
from tempfile import NamedTemporaryFile
from typing import Any, TypeVar

T = TypeVar("T")

_PACKAGE = Path(__file__).parents[1]
# The folders with the rule files, and with the code that reads them.
_SOURCES = ("context", "core", "quantities", "rules", "temporal", "terms")
_CHECK_SIZE = sha256().digest_size
# Windows gives each user a cache folder of their own.
_USER = os.getuid() if hasattr(os, "getuid") else None


def cache_folder() -> Path:
    shared = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("SFDA_CACHE") or shared / "sfda_spacy")


def cached(name: str, build: Callable[[], T]) -> T:
    """What `build` makes of the package's own files, which must be plain values and containers.

    A copy that is stale, damaged or not the user's alone is made again, and so is every copy where
    none can be written.
    """
    with suppress(OSError, RuntimeError):  # The second is for a user without a home.
        if (content := _read(_path(name))) is not None:
            return marshal.loads(content)
    value = build()
    with suppress(OSError, RuntimeError):
        _write(_path(name), marshal.dumps(value))  # type: ignore[arg-type]
    return value


def cached_yaml(path: Path, *, typed: bool = False) -> Any:
    """One of the package's files. Unless it is `typed`, every scalar is a string, as `no` is."""

    def read() -> Any:
        import yaml

        name = "SafeLoader" if typed else "BaseLoader"
        return yaml.load(path.read_bytes(), getattr(yaml, f"C{name}", None) or getattr(yaml, name))

    return cached("-".join(path.relative_to(_PACKAGE).with_suffix("").parts), read)


def _path(name: str) -> Path:
    """Each installation and user has a folder, so that they do not replace each other's files."""
    owner = sha256(ascii((_PACKAGE, sys.version, _USER)).encode()).hexdigest()[:16]
    return cache_folder() / f"rules-{owner}" / name


def _read(path: Path) -> bytes | None:
    with path.open("rb") as file:
        found = os.fstat(file.fileno())
        if _USER is not None and (found.st_uid != _USER or found.st_mode & (S_IWGRP | S_IWOTH)):
            return None
        check, content = file.read(_CHECK_SIZE), file.read()
    return content if check == _check(path, content) else None


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=path.parent, delete=False) as file:
        try:
            file.write(_check(path, content) + content)
            file.close()
            Path(file.name).replace(path)
        finally:
            Path(file.name).unlink(missing_ok=True)


def _check(path: Path, content: bytes) -> bytes:
    return sha256(_sources() + path.name.encode() + content).digest()


@cache
def _sources() -> bytes:
    digest = sha256()
    for source in _SOURCES:
        for folder, inner, names in os.walk(_PACKAGE / source):
            inner[:] = sorted(set(inner) - {"__pycache__"})
            for name in sorted(name for name in names if name.endswith((".py", ".yml"))):
                digest.update(name.encode() + Path(folder, name).read_bytes())
    return digest.digest()
