"""What the steps share."""

import gc
import shlex
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sfda_spacy import SfdaError
from sfda_spacy.cli import app
from sfda_spacy.core.console import say

RECIPES = ("source-only", "rules-only", "default")
_MARKER = ".sfda-project"


def sfda(*arguments: object) -> None:
    """Show an `sfda` command, and run it in this process."""
    words = [str(argument) for argument in arguments]
    say(f"$ sfda {shlex.join(words)}")
    try:
        app(words, prog_name="sfda")
    except SystemExit as stop:
        if stop.code:
            raise
    # A pipeline has reference cycles, and would hold its weights during the next command.
    gc.collect()


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Yield an empty folder that takes the place of `folder` once the block has succeeded."""
    if folder.exists() and any(folder.iterdir()) and not (folder / _MARKER).exists():
        raise SfdaError(f"{folder} holds files that no step wrote. Choose another --vars.work.")
    partial = folder.with_name(f".{folder.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    try:
        yield partial
        (partial / _MARKER).touch()
        if folder.exists():
            shutil.rmtree(folder)
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def listed(names: str) -> list[str]:
    """The distinct items between commas, since a project's variable cannot be a list."""
    return list(dict.fromkeys(name.strip() for name in names.split(",") if name.strip()))
