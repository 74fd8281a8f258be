"""Whatever a caller passes as notes, and what becomes of those that are bad or foreign."""

from __future__ import annotations

import json
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from os import PathLike
from os.path import exists
from pathlib import Path
from typing import Any, TextIO

from sfda_spacy.context.flags import UNKNOWN
from sfda_spacy.core.console import warn
from sfda_spacy.core.docs import batches
from sfda_spacy.core.errors import OnError, RecordError, SfdaError, is_url, require, suggest
from sfda_spacy.core.language import SAMPLE, Tally
from sfda_spacy.core.records import Record
from sfda_spacy.formats.rows import Rows
from sfda_spacy.storage import output_path

Data = Path | Rows
_SAMPLED_CHARACTERS = 5_000_000
POLICIES = ("stop", "skip")


def open_data(data: Any, name: str, table: str | None = None, query: str | None = None) -> Data:
    """What `read_records` takes. `name` stands for rows in messages."""
    if is_url(data):
        require("sql", "A database", "sqlalchemy")
        from sfda_spacy.formats.sql.database import sql_rows

        return sql_rows(data, table, query)
    if table or query:
        raise SfdaError(
            "--table and --query pick notes from a database. Pass its URL as the notes."
        )
    if isinstance(data, Rows):
        return data
    if isinstance(data, str | PathLike):
        return Path(data)
    from sfda_spacy.formats.rows import as_frame, frame_rows

    if (frame := as_frame(data)) is not None:
        return frame_rows(frame, name)
    if isinstance(data, bytes) or not isinstance(data, Iterable):
        raise SfdaError(
            f"{name} is a {type(data).__name__}. Pass a path, a database's URL, a table, or a list "
            "of strings or dicts."
        )
    rows = [data] if isinstance(data, Mapping) else list(data)
    return Rows(name, lambda: rows)


def open_notes(notes: Any, table: str | None, query: str | None, output: object) -> Data:
    """Like `open_data`, for a caller who may take one string for a note."""
    data = open_data(notes, "notes", table, query)
    # The reader's own error would quote it.
    is_name = isinstance(notes, str) and isinstance(data, Path)
    if output is None and is_name and not exists(notes):  # noqa: PTH110  It takes any string.
        raise SfdaError(
            "notes is one string, and no file or folder has that name. Put a single note in a list."
        )
    return data


def like(notes: Any, rows: Iterable[Mapping[str, Any]], names: Sequence[str] = ()) -> Any:
    """The rows in a table of the kind that `notes` is, or else in a list."""
    from sfda_spacy.formats.rows import frame_like, library_of

    library = library_of(notes)
    return list(rows) if library is None else frame_like(library, rows, names)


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


def readable(
    records: Iterable[Record], languages: Sequence[str], notes: object, terms: object
) -> Iterator[Record]:
    """The records, unless most of the first ones are in none of the languages."""
    records = iter(records)
    size = SAMPLE if languages else 1
    first = next(batches(records, size, _SAMPLED_CHARACTERS, lambda one: len(one.text)), [])
    tally = Tally(languages)
    texts = [record.text for record in first if languages and record.text.strip()]
    # One note alone is nothing to adapt to.
    tolerated = max(1, len(texts) / 2)
    for text in texts:
        if tally.doubted + len(texts) - tally.notes <= tolerated:
            break
        tally.add(text)
    if (others := tally.others()).total() > tolerated:
        command = f"{_shown(notes, 'NOTES')} --terms {_shown(terms, 'TERMS')} --output out"
        raise SfdaError(
            f'{notes}: most notes are in another language ("{others.most_common()[0][0]}") than '
            f"the pipeline reads ({', '.join(languages)}), so their negations would be missed. "
            f"To learn it, run: sfda adapt assertion {command}\n"
            "Then pass out/model as the pipeline. `sfda find` also takes your own cues as --rules."
        )
    yield from first
    del first
    yield from records


def is_unknown(record: Record) -> bool:
    judged = record.spans or record.events
    return bool(judged and judged[0].attributes.get("status") == UNKNOWN)


def warn_of_unknown(notes: int) -> None:
    if notes:
        warn(
            f"{notes:,} note{'s are' if notes > 1 else ' is'} in a language that the pipeline "
            f'cannot read. The mentions there have the status "{UNKNOWN}".'
        )


def _shown(name: object, otherwise: str) -> str:
    return shlex.quote(str(name)) if isinstance(name, str | Path) else otherwise
