"""A ZIP or tar archive as a folder. Nothing is unpacked under a name on disk."""

from __future__ import annotations

import errno
import shutil
import tarfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO, Any, cast
from zipfile import BadZipFile, ZipFile, ZipInfo

from sfda_spacy.core.errors import SfdaError

from .sources import MAX_RATIO, MAX_UNPACKED, Source, is_bomb


def is_tar(source: Source) -> bool:
    return source.start[257:263] in (b"ustar\0", b"ustar ") and 0 in source.start[:257]


def open_zip(file: IO[bytes], name: str, limit: float = MAX_UNPACKED) -> ZipFile:
    """Also for workbooks and Word documents, which are ZIP files."""
    try:
        archive = ZipFile(file)
    except (BadZipFile, OSError, ValueError, NotImplementedError):
        raise SfdaError(f"{name}: the file is damaged or cut short. Copy it again.") from None
    size = sum(part.file_size for part in archive.infolist())
    if size > limit or is_bomb(sum(part.compress_size for part in archive.infolist()), size):
        raise SfdaError(
            f"{name}: unpacks to more than the limit of {MAX_UNPACKED:,} bytes or {MAX_RATIO} "
            "times its size. Save its content as text or CSV."
        )
    return archive


@contextmanager
def as_folder(source: Source) -> Iterator[Path]:
    with ExitStack() as stack:
        if is_tar(source):
            file: IO[bytes] = stack.enter_context(TemporaryFile())
            _repack(source, file)
        else:
            file = stack.enter_context(source.seekable())
        archive = open_zip(file, source.name, float("inf"))
        if any(part.flag_bits & 1 for part in archive.infolist()):
            raise SfdaError(f"{source.name}: the archive has a password. Unpack it first.")
        yield _root(archive, source.name)


def _repack(source: Source, file: IO[bytes]) -> None:
    """A tar archive can only be read in its own order, and labels may come before their text."""
    try:
        with tarfile.open(fileobj=source.stream, mode="r|") as tar, ZipFile(file, "w") as archive:
            for member in tar:
                if member.issparse():
                    raise tarfile.TarError
                if member.isfile() and (content := tar.extractfile(member)):
                    name = member.name.encode(errors="backslashreplace").decode()
                    with archive.open(name, "w", force_zip64=True) as copy:
                        shutil.copyfileobj(content, copy)
    except tarfile.TarError:
        raise SfdaError(f"{source.name}: the tar archive is damaged. Pack it again.") from None


def _root(archive: ZipFile, name: str) -> Path:
    files: dict[PurePosixPath, ZipInfo] = {}
    folders: dict[PurePosixPath, set[str]] = {}

    class Member(PurePosixPath):
        """As much of a `Path` as the readers use."""

        def is_file(self) -> bool:
            return self in files

        def is_dir(self) -> bool:
            return self in folders

        def exists(self) -> bool:
            return self in files or self in folders

        def resolve(self) -> Member:
            return self

        absolute = resolve

        def iterdir(self) -> Iterator[Member]:
            return (self / child for child in folders[self])

        def open(self, mode: str) -> Any:
            try:
                return archive.open(files[self])
            except (BadZipFile, NotImplementedError):
                raise OSError(errno.EIO, "damaged, or packed by an unknown method") from None

    root = Member(name)
    folders[root] = set()
    for part in archive.infolist():
        steps = [step for step in part.filename.replace("\\", "/").split("/") if step.strip(".")]
        if steps and not part.is_dir():
            files[root.joinpath(*steps)] = part
            for depth, step in enumerate(steps):
                folders.setdefault(root.joinpath(*steps[:depth]), set()).add(step)
    return cast(Path, root)
