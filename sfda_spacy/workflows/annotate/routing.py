"""`sfda_spacy.annotate`: the answers in memory, in a database or in a file."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.formats import ReadOptions, fields_of, table_rows

from ..inputs.data import like, open_notes
from ..inputs.destination import Destination
from ..inputs.rejects import warning

# The settings that only a run into a file has, with their defaults.
_OF_FILES = {"format": None, "n_process": 1, "backend": "local", "address": None}


def annotate(
    pipeline: Any,
    notes: Any,
    output: Any = None,
    *,
    terms: Any = None,
    mentions: str | None = None,
    table: str | None = None,
    query: str | None = None,
    output_table: str | None = None,
    run_name: str | None = None,
    reading: ReadOptions = ReadOptions(),
    on_error: str = "stop",
    force: bool = False,
    gpu_id: int = -1,
    code: Path | None = None,
    compact: bool = False,
    **settings: Any,
) -> Any:
    """Label notes with a pipeline: a folder, a name such as "clinical", or a loaded `Language`.

    `notes` is a path, a database's URL, a table, or a list of strings or dicts. A table comes back
    as a compact one of the same kind, with a row for each span, and anything else as dicts. With
    `output`, a path or a URL, the records are written there and only counted. `settings` are the
    other flags of `sfda annotate`.
    """
    for name in settings.keys() - _OF_FILES.keys():
        raise TypeError(f"annotate() got an unexpected keyword argument {name!r}")
    destination = Destination(output, output_table, run_name)
    data = open_notes(notes, table, query, output)
    if output is not None and not destination.is_database:
        if not isinstance(pipeline, str | Path) or not isinstance(terms, str | Path | None):
            raise SfdaError(
                "A run into a file can resume, so its pipeline and terms must be saved."
            )
        from . import main

        settings |= {"terms": terms, "mentions": mentions, "reading": reading, "compact": compact}
        settings |= {"on_error": on_error, "force": force, "gpu_id": gpu_id, "code": code}
        return main.annotate(pipeline, data, output, **settings)
    for name in (name for name, value in settings.items() if value != _OF_FILES[name]):
        raise SfdaError(f"--{name.replace('_', '-')} is for a run into a file. Leave it out.")
    from ..environment import prepare
    from .annotator import Annotator

    if gpu_id >= 0 or code:
        prepare(gpu_id, code)
    reject = warning(on_error)
    annotator = Annotator(pipeline, terms, mentions)
    records = annotator.read(data, reading, reject)
    if destination.is_database:
        from .database import annotate_into

        return annotate_into(destination, annotator, records, reject)
    from sfda_spacy.formats.frames import library_of

    answers = annotator.stream(records, reject)
    if compact or library_of(notes) is not None:
        for finish in annotator.finishers("parquet"):
            answers = map(finish, answers)
        return like(notes, table_rows(answers, compact=True))
    return list(map(fields_of, answers))
