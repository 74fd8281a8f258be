"""One run's sole claim on an output, from the first check to the final sync and rename."""

from __future__ import annotations

import errno
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout

from sfda_spacy.core.errors import SfdaError

from .guards import MARKER, check_output, has_content, is_ours

# The one folder of the work area that outlives a failure.
CHECKPOINTS = "saved"
_REMEDIES = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), "Free some space"),
    **dict.fromkeys((errno.EACCES, errno.EPERM, errno.EROFS), "Change the permissions"),
    **dict.fromkeys((errno.ENOTDIR, errno.ENAMETOOLONG), "Correct the path"),
}


@contextmanager
def output_path(
    path: Path | str,
    *,
    force: bool,
    inputs: Sequence[Path] = (),
    private: bool = True,
    stdout: bool = False,
) -> Iterator[Path]:
    """Yield a path to make a file or folder at, which becomes `path` if the block succeeds.

    With `stdout`, the path "-" sends the finished file to standard output.
    """
    path = Path(path)
    if stdout and str(path) == "-":
        yield from _to_stdout()
        return
    target = path.resolve()
    area = target.parent / f".{target.name}.partial"
    built, replaced = area / "result", area / "replaced"
    with explained(path, area):
        check_output(path, force, inputs)
        with _parents_of(target), _locked(path, target.parent / f".{target.name}.lock"):
            if replaced.exists() and not target.exists():
                # An earlier run died between the two renames that swap folders.
                replaced.rename(target)
            # Another run may have finished since the first check.
            check_output(path, force, inputs)
            try:
                area.mkdir(mode=0o700, exist_ok=True)
                remove(built)
                built.mkdir()
                result = built / target.name
                yield result
                check_output(path, force, inputs)
                if result.is_dir() and not is_ours(result):
                    (result / MARKER).touch()
                _publish(result, target, replaced, private=private)
            except BaseException:
                remove(built if has_content(area / CHECKPOINTS) else area)
                raise
            remove(area)


def _to_stdout() -> Iterator[Path]:
    """A failed run prints nothing, so no program down the pipe takes half an output for all."""
    with TemporaryDirectory(prefix="sfda-") as area:
        result = Path(area, "result", "output")
        result.parent.mkdir()
        with explained(Path(area)):
            yield result
        with result.open("rb") as file:
            shutil.copyfileobj(file, sys.stdout.buffer)
        sys.stdout.flush()


@contextmanager
def _locked(path: Path, file: Path) -> Iterator[None]:
    lock = FileLock(file, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise SfdaError(
            f"{path}: another run is writing here. Wait for it, or choose another output."
        ) from None
    try:
        yield
    finally:
        # Removed while it is held, so that no other run can lock the old file unnoticed.
        with suppress(OSError):
            file.unlink()
        lock.release()


@contextmanager
def _parents_of(target: Path) -> Iterator[None]:
    missing = [folder for folder in target.parents if not os.path.lexists(folder)]
    if missing:
        target.parent.mkdir(parents=True, exist_ok=True)
    elif not target.parent.is_dir():
        raise NotADirectoryError(errno.ENOTDIR, os.strerror(errno.ENOTDIR))
    try:
        yield
    except BaseException:
        with suppress(OSError):
            for folder in missing:
                folder.rmdir()
        raise


@contextmanager
def explained(path: Path, area: Path | None = None) -> Iterator[None]:
    """A full disk or a missing permission as one error. `area` is where `path` is built."""
    area = area or path
    try:
        yield
    except SfdaError:
        raise
    except Exception as error:
        file = str(getattr(error, "filename", None) or area)
        where = path if area.name.removesuffix("partial") in file else file
        for code, remedy in _REMEDIES.items():
            # Libraries written in Rust or C++ pass on only the system's wording.
            if getattr(error, "errno", None) == code or os.strerror(code) in str(error):
                raise SfdaError(
                    f"{where}: {os.strerror(code)}. {remedy}, then run the command again."
                ) from None
        raise


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a path to make a checkpoint at. `path` appears only once that is whole."""
    staging = path.with_name(f".{path.name}.partial")
    remove(staging)
    staging.mkdir(mode=0o700, parents=True)
    try:
        yield staging / path.name
        _publish(staging / path.name, path, staging / ".replaced", private=True)
    finally:
        remove(staging)


def _publish(result: Path, target: Path, replaced: Path, *, private: bool) -> None:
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
