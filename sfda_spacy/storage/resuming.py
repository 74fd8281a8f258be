"""What an earlier run left: checkpoints that the same job finds again, and format versions."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from stat import filemode
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

from sfda_spacy.about import FORMAT_VERSIONS, __version__
from sfda_spacy.core.console import say, warn
from sfda_spacy.core.errors import SfdaError

from .guards import digest_of, fingerprint, has_content
from .output import CHECKPOINTS, atomic, explained, output_path, remove


@dataclass(frozen=True, slots=True)
class WorkArea:
    """Checkpoints in `folder` outlive an interruption. `result` and `scratch` do not."""

    folder: Path
    result: Path
    scratch: Path


@contextmanager
def resumable(
    path: Path | str,
    *,
    settings: Mapping[str, Any],
    inputs: Sequence[Path] = (),
    guarded: Sequence[Path] = (),
    force: bool,
    private: bool = True,
    stdout: bool = False,
) -> Iterator[WorkArea]:
    """Like `output_path`, with a folder for checkpoints that the same job finds again.

    `guarded` inputs are kept from harm too, but the checkpoints themselves tell if they changed.
    """
    read = [*guarded, *inputs]
    with output_path(path, force=force, inputs=read, private=private, stdout=stdout) as result:
        folder, manifest = result.parents[1] / CHECKPOINTS, result.parents[1] / "job.json"
        job = {
            "version": __version__,
            "settings": digest_of(json.dumps(settings, sort_keys=True, default=str)),
            "inputs": [fingerprint(item) for item in inputs],
        }
        if not (has_content(folder) and _is_same_job(manifest, job, Path(path))):
            remove(manifest)
            remove(folder)
            folder.mkdir()
            with atomic(manifest) as temporary:
                temporary.write_text(json.dumps({"format": FORMAT_VERSIONS["run"], **job}))
        scratch = result.with_name(f"{result.name}.scratch")
        scratch.mkdir()
        yield WorkArea(folder, result, scratch)


@contextmanager
def resumable_elsewhere(
    job: object, settings: Mapping[str, Any], inputs: Sequence[Path]
) -> Iterator[WorkArea]:
    """A work area in the temporary folder, for an output that is no file.

    A later run with the same `job` finds it again. Without one, a failure leaves nothing behind.
    """
    with ExitStack() as stack:
        with explained(Path(gettempdir())):
            own = _private_folder() if job else None
            folder = own or Path(stack.enter_context(TemporaryDirectory(prefix="sfda-")))
        path = folder / digest_of(json.dumps(job, default=str))[:16]
        with resumable(path, settings=settings, inputs=inputs, force=True) as work:
            yield work
            work.result.touch()
        path.unlink(missing_ok=True)


def _private_folder() -> Path | None:
    """None if someone else could read or plant checkpoints there: anyone may take the name."""
    user = os.getuid() if hasattr(os, "getuid") else None
    folder = Path(gettempdir(), f"sfda-runs-{user or 0}")
    with suppress(FileExistsError):
        folder.mkdir(mode=0o700)
    found = folder.lstat()
    # Windows gives each user a temporary folder of their own.
    if user is None or (found.st_uid, filemode(found.st_mode)) == (user, "drwx------"):
        return folder
    warn(f"{folder} is not a private folder of yours, so this run cannot be resumed.")
    return None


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
