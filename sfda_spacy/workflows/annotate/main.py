"""Label files of any size with a pipeline.

The input is read twice. The first pass finds bad records before any work is spent and cuts the rest
into chunks. Workers answer these in any order, and each answer is a checkpoint. The second pass
puts the answers on the records, in their order and with all their other fields.
"""

from __future__ import annotations

import gc
import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, nullcontext
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from sfda_spacy.core.console import progress, say, without_warnings
from sfda_spacy.core.errors import RecordError, SfdaError, suggest
from sfda_spacy.core.pipelines import pipeline_files
from sfda_spacy.core.records import Record
from sfda_spacy.formats import (
    ReadOptions,
    fields_of,
    output_format,
    read_records,
    table_rows,
    write_records,
)
from sfda_spacy.formats.files.targets import Spool
from sfda_spacy.formats.rows import Rows
from sfda_spacy.formats.tabular.rows import plain_cell
from sfda_spacy.storage import resumable

from ..environment import prepare
from ..inputs.data import Data, like, open_data, open_notes, rejects, warning
from ..inputs.destination import Destination
from .annotator import Annotator, check_format, counts, needing, reading_task, report
from .chunks import Shards, chunks
from .cluster import on_ray, require_ray
from .workers import Setup, Worker, in_processes

BACKENDS = ("local", "ray")


def _into_file(
    pipeline: str | Path,
    input: Any,
    output: str | Path,
    *,
    format: str | None = None,
    reading: ReadOptions = ReadOptions(),
    terms: Path | None = None,
    mentions: str | None = None,
    n_process: int = 1,
    backend: str = "local",
    address: str | None = None,
    on_error: str = "stop",
    force: bool = False,
    gpu_id: int = -1,
    code: Path | None = None,
    compact: bool = False,
) -> int:
    """Write the records of `input` to `output` with their answers, and return their number."""
    input, output = open_data(input, "notes"), Path(output)
    format = output_format(output, format, compact)
    _check_workers(n_process, backend, address)
    read_records(input, reading)  # Refuses a missing input at once, and reads nothing yet.
    skips = on_error == "skip"
    setup = Setup(
        str(pipeline), terms and Path(terms), mentions, gpu_id, code and Path(code), skips
    )
    is_stream = (
        isinstance(input, Rows) or str(input) == "-" or not (input.is_file() or input.is_dir())
    )
    # A stream has no fingerprint, but its chunks have, so it resumes all the same.
    inputs = [*([] if is_stream else [input]), *reading.files, *_files_of(setup)]
    settings = {"job": "annotate", "reading": asdict(reading), "gpu": gpu_id >= 0}
    with (
        resumable(output, settings=settings, inputs=inputs, force=force, stdout=True) as work,
        rejects(output, on_error, inputs=inputs) as reject,
    ):
        shards = Shards(work.scratch, work.folder)
        alone = backend == "local" and n_process == 1
        # Loaded here in any case, so that a mistake is reported once and before anything starts.
        worker: Worker | None
        worker = Worker(setup if alone else replace(setup, gpu_id=-1), shards)
        tasks, lacking = worker.tasks, worker.lacking
        check_format(tasks, setup.pipeline, format)
        finishers = worker.annotator.finishers(format)
        task = reading_task(tasks, setup.pipeline, reading)
        shards = replace(shards, placed=any(one.layer.links for one in tasks))
        if not alone:
            worker = None
            gc.collect()
            prepare(-1 if address else gpu_id)

        read_for = task.name if task else None
        read = partial(read_records, options=reading, task=read_for, passes_labels=True)
        with _rereadable(input, is_stream, work.scratch) as rewound:
            records = read(rewound(), on_error=reject)
            for layer in lacking:
                records = needing(layer, records, input)
            count, waiting = _ask(records, shards)
            if waiting:
                workers = min(n_process, len(waiting))
                if worker is not None:
                    done = (worker.answer(name) for name in waiting)
                elif backend == "ray":
                    done = on_ray(setup, shards, list(waiting), workers, address)
                else:
                    done = in_processes(setup, shards, waiting, workers)
                with closing(done), progress("Annotating", sum(waiting.values())) as advance:
                    for name in done:
                        advance(waiting[name])

            skip = (lambda error: None) if reject else None
            found: Counter[str] = Counter()
            with without_warnings():
                records = read(rewound(), on_error=skip)
                answered = _answered(records, shards, count, input, found, reject)
                for finish in finishers:
                    answered = map(finish, answered)
                write_records(answered, work.result, format, compact)
    report(found, tasks, output)
    return found["records"]


def _check_workers(n_process: int, backend: str, address: str | None) -> None:
    if n_process < 1:
        raise SfdaError(f"--n-process is {n_process}, but must be at least 1.")
    if backend not in BACKENDS:
        raise SfdaError(f'--backend cannot be "{backend}". {suggest(backend, BACKENDS)}')
    if backend == "ray":
        require_ray()
    elif address is not None:
        raise SfdaError("--address names a Ray cluster. Pass --backend ray with it.")


def _files_of(setup: Setup) -> list[Path]:
    names = filter(None, (setup.pipeline, setup.mentions))
    pipelines = [path for name in names for path in pipeline_files(name)]
    return pipelines + [path for path in (setup.terms, setup.code) if path]


@contextmanager
def _rereadable(input: Data, is_stream: bool, scratch: Path) -> Iterator[Callable[[], Data]]:
    """Yield a function that gives the input from its start. A stream is copied for that."""
    if isinstance(input, Rows):
        # A query may give its rows in another order the second time.
        with Spool() as spool:
            for row in input.read():
                spool.add({key: plain_cell(row[key]) for key in row} if input.table else row)
            yield lambda: Rows(input.name, lambda: spool, input.table)
        return
    if not is_stream:
        yield lambda: input
        return
    with (scratch / "input").open("w+", encoding="utf-8") as copy:
        with nullcontext(sys.stdin.buffer) if str(input) == "-" else input.open("rb") as stream:
            shutil.copyfileobj(stream, copy.buffer)

        def rewound() -> Path:
            copy.seek(0)
            return Path("-")

        # Read as standard input, so that neither messages nor ids show the copy's name.
        original, sys.stdin = sys.stdin, copy
        try:
            yield rewound
        finally:
            sys.stdin = original


def _ask(records: Iterable[Record], shards: Shards) -> tuple[int, dict[str, int]]:
    """The number of records, and the size of each chunk that has no answer yet."""
    count = reused = 0
    waiting = {}
    with progress("Reading", None) as advance:
        for number, chunk in enumerate(chunks(records)):
            if name := shards.ask(number, chunk):
                waiting[name] = sum(len(record.text) + 1 for record in chunk)
            else:
                reused += len(chunk)
            count += len(chunk)
            advance(len(chunk))
    if reused:
        say(f"{reused:,} of {count:,} records were already done.")
    return count, waiting


def _answered(
    records: Iterable[Record],
    shards: Shards,
    count: int,
    input: Data,
    found: Counter[str],
    reject: Callable[[RecordError], None] | None,
) -> Iterator[Record]:
    changed = SfdaError(f"{input}: changed during the run. Run the command again.")
    refused = 0
    with progress("Writing", count) as advance:
        for number, chunk in enumerate(chunks(records)):
            if (items := shards.answered(number, chunk)) is None:
                raise changed
            for error in (item for item in items if isinstance(item, RecordError)):
                if reject is None:
                    raise error
                reject(error)
                refused += 1
                if refused == count:
                    raise SfdaError(f"{input}: the pipeline refused every record. {error}")
            answered = [item for item in items if isinstance(item, Record)]
            found += counts(answered)
            yield from answered
            advance(len(chunk))
    if found["records"] + refused != count:
        raise changed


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
        settings |= {"terms": terms, "mentions": mentions, "reading": reading, "compact": compact}
        settings |= {"on_error": on_error, "force": force, "gpu_id": gpu_id, "code": code}
        return _into_file(pipeline, data, output, **settings)
    for name in (name for name, value in settings.items() if value != _OF_FILES[name]):
        raise SfdaError(f"--{name.replace('_', '-')} is for a run into a file. Leave it out.")

    if gpu_id >= 0 or code:
        prepare(gpu_id, code)
    reject = warning(on_error)
    annotator = Annotator(pipeline, terms, mentions)
    records = annotator.read(data, reading, reject)
    if destination.is_database:
        from .database import annotate_into

        return annotate_into(destination, annotator, records, reject)
    from sfda_spacy.formats.rows import library_of

    answers = annotator.stream(records, reject)
    if compact or library_of(notes) is not None:
        for finish in annotator.finishers("parquet"):
            answers = map(finish, answers)
        return like(notes, table_rows(answers, compact=True))
    return list(map(fields_of, answers))
