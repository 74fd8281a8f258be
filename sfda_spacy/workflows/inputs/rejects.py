"""`--on-error skip`: bad records are listed in a file beside the output, and the rest goes on."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TextIO

from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import OnError, RecordError, SfdaError, suggest
from sfda_spacy.storage import output_path

POLICIES = ("stop", "skip")


def check_policy(on_error: str) -> None:
    if on_error not in POLICIES:
        raise SfdaError(f'--on-error cannot be "{on_error}". {suggest(on_error, POLICIES)}')


def warning(on_error: str) -> OnError:
    """The `on_error` argument of `read_records`, where there is no file to list rejects beside."""
    check_policy(on_error)
    return (lambda error: warn(f"Skipped {error}")) if on_error == "skip" else None


def rejects_path(output: Path) -> Path:
    output = Path(output)
    return output.parent / f"{output.name}.rejects.jsonl"


@contextmanager
def rejects(
    output: Path, on_error: str, *, inputs: Sequence[Path] = ()
) -> Iterator[Callable[[RecordError], None] | None]:
    """Yield the `on_error` argument of `read_records`. Use it inside the output's own block.

    The list belongs to the output: it appears when the block succeeds, and an older one goes.
    """
    check_policy(on_error)
    if str(output) == "-":
        yield warning(on_error)
        return
    path = rejects_path(output)
    count = 0
    stream: TextIO | None = None
    with ExitStack() as stack:

        def reject(error: RecordError) -> None:
            nonlocal count, stream
            if stream is None:
                temporary = stack.enter_context(output_path(path, force=True, inputs=inputs))
                stream = stack.enter_context(temporary.open("w", encoding="utf-8"))
            entry = {"file": error.place.file, "line": error.place.line, "cause": error.cause}
            stream.write(json.dumps(entry) + "\n")
            count += 1

        yield reject if on_error == "skip" else None
    if count:
        warn(f"Skipped {count:,} bad record{'s' * (count > 1)}, listed in {path}.")
    elif path.is_file() and all(path.resolve() != Path(item).resolve() for item in inputs):
        path.unlink()
