"""Writing files so that a crash leaves nothing half done.

Output is built in a hidden, owner-only folder beside its final name and renamed into place.
"""

from __future__ import annotations

import errno
import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

from filelock import FileLock, Timeout

from .about import FORMAT_VERSIONS, __version__
from .console import say
from .errors import SfdaError

MARKER = ".sfda-output"
_SIGNATURES = (
    {MARKER},
    {"metrics.json", "model", "report.html"},
    {"config.cfg", "meta.json", "vocab"},
    {"config.json", "model.safetensors"},
)
_LITTER = (".", "~$", "__pycache__")
_REMEDIES = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), "Free some space"),
    **dict.fromkeys((errno.EACCES, errno.EPERM, errno.EROFS), "Change the permissions"),
    **dict.fromkeys((errno.ENOTDIR, errno.ENAMETOOLONG), "Correct the path"),
}


@dataclass(frozen=True, slots=True)
class WorkArea:
    """Checkpoints in `folder` outlive an interruption. `result` and `scratch` do not."""

    folder: Path
    result: Path
    scratch: Path
    resumed: bool


@contextmanager
def output_path(
    path: Path | str, *, force: bool, inputs: Sequence[Path] = (), private: bool = True
) -> Iterator[Path]:
    """Yield a path to make a file or folder at, which becomes `path` if the block succeeds."""
    with _claim(Path(path), force, inputs, private) as result:
        yield result


@contextmanager
def resumable(
    path: Path | str,
    *,
    settings: Mapping[str, Any],
    inputs: Sequence[Path] = (),
    force: bool,
    private: bool = True,
) -> Iterator[WorkArea]:
    """Like `output_path`, with a folder for checkpoints that the same job finds again."""
    with _claim(Path(path), force, inputs, private) as result:
        folder, manifest = result.parents[1] / "saved", result.parents[1] / "job.json"
        job = {
            "version": __version__,
            "settings": _digest(json.dumps(settings, sort_keys=True, default=str)),
            "inputs": [fingerprint(item) for item in inputs],
        }
        resumed = _has_content(folder) and _is_same_job(manifest, job, Path(path))
        if not resumed:
            _remove(manifest)
            _remove(folder)
            folder.mkdir()
            with atomic(manifest) as temporary:
                temporary.write_text(json.dumps({"format": FORMAT_VERSIONS["run"], **job}))
        scratch = result.with_name(f"{result.name}.scratch")
        scratch.mkdir()
        yield WorkArea(folder, result, scratch, resumed)


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a path to make a checkpoint at. `path` appears only once that is whole."""
    staging = path.with_name(f".{path.name}.partial")
    _remove(staging)
    staging.mkdir(mode=0o700, parents=True)
    try:
        yield staging / path.name
        _publish(staging / path.name, path, staging / ".replaced", private=True)
    finally:
        _remove(staging)


def fingerprint(path: Path | str) -> str:
    """A digest of a file's content, or of the names and content of a folder's visible files.

    A stream cannot be read twice, so its fingerprint equals no other.
    """
    path = Path(path)
    if path.is_file():
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    if not path.is_dir():
        return uuid4().hex if path.exists() or str(path) == "-" else _digest(ascii(str(path)))
    digest = hashlib.sha256()
    for file in _visible_files(path):
        # A file that cannot be read is the readers' to report, or to skip.
        with suppress(OSError):
            digest.update(f"{file.relative_to(path).as_posix()!a}{fingerprint(file)}".encode())
    return digest.hexdigest()


def check_version(kind: str, found: object, where: object) -> None:
    """Refuse something stored in a format that this release does not know."""
    newest = FORMAT_VERSIONS[kind]
    if type(found) is not int or found < 1:
        raise SfdaError(f"{where}: the {kind} format version is missing or damaged. Make it again.")
    if found > newest:
        raise SfdaError(
            f"{where}: written by a newer sfda_spacy, in {kind} format {found}. "
            f"This release ({__version__}) reads up to format {newest}. Upgrade sfda_spacy."
        )


@contextmanager
def _claim(path: Path, force: bool, inputs: Sequence[Path], private: bool) -> Iterator[Path]:
    target = path.resolve()
    area = target.parent / f".{target.name}.partial"
    built, replaced = area / "result", area / "replaced"
    with _explained(path, area):
        _check(path, force, inputs)
        with _parents_of(target), _locked(path, target.parent / f".{target.name}.lock"):
            if replaced.exists() and not target.exists():
                # An earlier run died between the two renames that swap folders.
                replaced.rename(target)
            # Another run may have finished since the first check.
            _check(path, force, inputs)
            try:
                area.mkdir(mode=0o700, exist_ok=True)
                _remove(built)
                built.mkdir()
                result = built / target.name
                yield result
                _check(path, force, inputs)
                if result.is_dir() and not _is_ours(result):
                    (result / MARKER).touch()
                _publish(result, target, replaced, private=private)
            except BaseException:
                _remove(built if _has_content(area / "saved") else area)
                raise
            _remove(area)


def _check(path: Path, force: bool, inputs: Sequence[Path]) -> None:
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
    if path.is_dir() and not _is_ours(path):
        raise SfdaError(
            f"{path} already exists and holds files that sfda did not write, so even --force "
            "does not replace it. Choose another output, or remove the folder yourself."
        )
    if not force:
        raise SfdaError(f"{path} already exists. Pass --force to replace it.")


def _lies_in(inner: Path, outer: Path) -> bool:
    inner = inner.resolve()
    return any(outer.samefile(folder) for folder in (inner, *inner.parents))


def _is_ours(folder: Path) -> bool:
    names = {entry.name for entry in folder.iterdir()}
    if ".git" in names:
        return False
    if any(signature <= names for signature in _SIGNATURES):
        return True
    # Anafora output is known by its names: system annotations, each beside the text or alone.
    found = False
    for file in _visible_files(folder):
        if file.name.endswith(".system.completed.xml"):
            found = True
        elif file.name != file.parent.name:
            return False
    return found


def _is_same_job(manifest: Path, job: Mapping[str, Any], path: Path) -> bool:
    try:
        earlier = dict(json.loads(manifest.read_bytes()))
    except (OSError, TypeError, ValueError):
        say(f"The unfinished work on {path} is damaged. Starting afresh.")
        return False
    check_version("run", earlier.get("format"), manifest.parent)
    if changed := [key for key, value in job.items() if earlier.get(key) != value]:
        say(f"The {' and '.join(changed)} changed since the last run on {path}. Starting afresh.")
        return False
    say(f"Resuming the unfinished run on {path}.")
    return True


def _publish(result: Path, target: Path, replaced: Path, *, private: bool) -> None:
    for entry in result.rglob("*") if result.is_dir() else ():
        _settle(entry, private)
    _settle(result, private)
    # A rename replaces a file in one step, but nothing replaces a folder.
    if target.exists() and (target.is_dir() or result.is_dir()):
        _remove(replaced)
        try:
            target.rename(replaced)
            result.rename(target)
        finally:
            if not target.exists():
                replaced.rename(target)
    else:
        result.replace(target)
    _settle(target.parent, private=False)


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
def _explained(path: Path, area: Path) -> Iterator[None]:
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


def _visible_files(folder: Path) -> Iterator[Path]:
    seen = set()
    for root, folders, files in os.walk(folder, followlinks=True):
        if (real := os.path.realpath(root)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith(_LITTER))
        yield from (Path(root, name) for name in sorted(files) if not name.startswith(_LITTER))


def _has_content(folder: Path) -> bool:
    return next(_visible_files(folder), None) is not None


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
