"""`sfda annotate`: a pipeline's answers in memory, in a database or in a file."""

from __future__ import annotations

import gc
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from sfda_spacy.core.console import progress, without_warnings
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.core.task import declared_layers
from sfda_spacy.formats import (
    ReadOptions,
    fields_of,
    output_format,
    read_records,
    table_rows,
    write_records,
)
from sfda_spacy.formats.rows import library_of
from sfda_spacy.formats.terms import is_saved, with_vocabulary
from sfda_spacy.storage import resumable

from ..environment import prepare
from ..inputs.data import (
    Data,
    is_unknown,
    like,
    open_notes,
    readable,
    rejects,
    warn_of_unknown,
    warning,
)
from ..inputs.destination import Destination, EarlierRuns
from .annotator import Annotator, check_format, counts, needing, reading_task, report, steps
from .database import annotate_into
from .passes import Passes, Workers, files_of, rereadable
from .workers import Setup, Shards


def annotate(
    pipeline: Any,
    notes: Any,
    output: Any = None,
    *,
    terms: Any = None,
    vocabulary: str | Path | None = None,
    mentions: str | None = None,
    format: str | None = None,
    table: str | None = None,
    query: str | None = None,
    output_table: str | None = None,
    run_name: str | None = None,
    reading: ReadOptions = ReadOptions(),
    n_process: int = 1,
    backend: str = "local",
    address: str | None = None,
    on_error: str = "stop",
    force: bool = False,
    gpu_id: int = -1,
    code: Path | None = None,
    compact: bool = False,
) -> Any:
    """Label notes with a pipeline: a folder, a name such as "clinical", or a loaded `Language`.

    `notes` is a path, a database's URL, a table, or a list of strings or dicts. A table comes back
    as a compact one of the same kind, with a row for each span, and anything else as dicts. With
    `output`, a path or a URL, the records are written there and only counted.
    """
    terms = with_vocabulary(terms, vocabulary)
    destination = Destination(output, output_table, run_name)
    data = open_notes(notes, table, query, output)
    workers = Workers(n_process, backend, address)
    if output is not None and not destination.is_database:
        if not isinstance(pipeline, str | Path) or not is_saved(terms):
            raise SfdaError(
                "A run into a file can resume, so its pipeline and terms must be saved."
            )
        code = code and Path(code)
        setup = Setup(steps, str(pipeline), terms, mentions, (), gpu_id, code, on_error == "skip")
        format = output_format(Path(output), format, compact)
        return _into_file(
            setup, workers, data, Path(output), reading, format, compact, on_error, force
        )
    workers.refuse_unless_alone("a run into a file")
    if format is not None:
        raise SfdaError("--format is for a run into a file. Leave it out.")
    if gpu_id >= 0 or code:
        prepare(gpu_id, code)
    reject = warning(on_error)
    annotator = Annotator(pipeline, terms, mentions)
    if destination.is_database:
        with ExitStack() as stack:
            earlier = EarlierRuns(stack)
            records = annotator.read(data, reading, reject, earlier.history)
            records = readable(records, annotator.languages, data, terms)
            return annotate_into(destination, earlier, annotator, records, reject)
    records = readable(annotator.read(data, reading, reject), annotator.languages, data, terms)
    answers: Iterable[Record] = list(annotator.stream(records, reject))
    warn_of_unknown(sum(map(is_unknown, answers)))
    if compact or library_of(notes) is not None:
        for finish in annotator.finishers("parquet"):
            answers = map(finish, answers)
        return like(notes, table_rows(answers, compact=True))
    return list(map(fields_of, answers))


def _into_file(
    setup: Setup,
    workers: Workers,
    input: Data,
    output: Path,
    reading: ReadOptions,
    format: str,
    compact: bool,
    on_error: str,
    force: bool,
) -> int:
    read_records(input, reading)  # Refuses a missing input at once, and reads nothing yet.
    inputs = [*files_of(input, output, force), *reading.files, *setup.files]
    settings = {"job": "annotate", "reading": asdict(reading), "gpu": setup.gpu_id >= 0}
    found: Counter[str] = Counter()

    def counted(records: Iterable[Record], total: int | None) -> Iterator[Record]:
        with progress("Writing", total) as advance:
            for record in records:
                found.update(counts([record]))
                advance(1)
                yield record

    with (
        resumable(output, settings=settings, inputs=inputs, force=force, stdout=True) as work,
        rejects(output, on_error, inputs=inputs) as reject,
    ):
        prepare(setup.gpu_id if workers.alone else -1, setup.code)
        annotator = Annotator(setup.pipeline, setup.terms, setup.mentions)
        tasks, lacking, languages = annotator.tasks, annotator.lacking, annotator.languages
        check_format(tasks, setup.pipeline, format)
        finishers = annotator.finishers(format)
        task = reading_task(tasks, setup.pipeline, reading)
        texts = {name for layer in declared_layers() for name in layer.texts}
        shards = Shards(work.scratch, work.folder, any(one.layer.links for one in tasks), texts)
        passes = Passes(setup, annotator.sources, shards, workers)
        if not workers.alone:
            del annotator
            gc.collect()
            prepare(-1 if workers.address else setup.gpu_id)

        name = task.name if task else None
        read = partial(read_records, options=reading, task=name, passes_labels=True)
        with rereadable(input, work.scratch) as rewound:
            records = readable(read(rewound(), on_error=reject), languages, input, setup.terms)
            for layer in lacking:
                records = needing(layer, records, input)
            passes.first(records)
            with without_warnings():
                records = read(rewound(), on_error=reject and (lambda error: None))
                answered = counted(passes.second(records, input, reject), passes.count)
                for finish in finishers:
                    answered = map(finish, answered)
                write_records(answered, work.result, format, compact)
    report(found, tasks, output)
    return found["records"]
