"""`sfda find`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sfda_spacy.core.console import progress, say, warn
from sfda_spacy.core.errors import SfdaError, is_url
from sfda_spacy.core.records import Record
from sfda_spacy.formats import ReadOptions, output_format, read_records, write_rows
from sfda_spacy.formats.fields.columns import as_string
from sfda_spacy.formats.history import History
from sfda_spacy.formats.terms import TermSource, is_saved, with_vocabulary
from sfda_spacy.inference import Chain, Sources
from sfda_spacy.storage import resumable, resumable_elsewhere

from ..annotate.passes import Passes, Workers, files_of, is_stream
from ..annotate.workers import Setup, Shards
from ..environment import prepare
from ..inputs.data import (
    Data,
    OnError,
    like,
    open_notes,
    readable,
    rejects,
    warn_of_unknown,
    warning,
)
from ..inputs.destination import Destination, EarlierRuns
from . import omop
from .database import TableRun
from .mentions import MentionFinder, MentionRow, steps, with_patients
from .patients import PATIENT_NAMES, keeping_patient, patient_of
from .summary import columns_for, summarise, warning_of_units
from .wide import Wide, by_name, check_names, wide_concepts

if TYPE_CHECKING:
    from spacy.language import Language

FORMATS = ("csv", "tsv", "xlsx", "parquet", "jsonl", "html")
NOTHING_FOUND = "No term was found in any note. Check --terms and --text-column."
# Moving the progress bar for every note would slow the search for a rare term.
_NOTES_IN_STEP = 20


def find(
    notes: Any,
    terms: TermSource = None,
    output: Any = None,
    *,
    vocabulary: str | Path | None = None,
    mentions: str | Path | None = None,
    pipeline: str | Path | Language = "clinical",
    per: str = "mention",
    wide: bool = False,
    patient_column: str | None = None,
    rules: Sequence[str | Path] = (),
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
) -> Any:
    """Who has what: one row for each mention, or for each concept of a note or a patient.

    `notes` is a path, a database's URL, a table, or a list of strings or dicts. The rows come back
    in a table of the same kind, or else as dicts. With `output`, a path or a URL, they are written
    there and only counted.
    """
    terms = with_vocabulary(terms, vocabulary)
    columns_for(per)
    is_omop = (format or "").strip().lower() == "omop"
    if is_omop and per != "mention":
        raise SfdaError(f"NOTE_NLP has a row for each mention. Leave out --per {per}.")
    if wide and per != "patient":
        raise SfdaError("--wide has a row for each patient. Add --per patient.")
    destination = Destination(output, output_table, None if is_omop else run_name)
    if format and not is_omop and (output is None or destination.is_database):
        raise SfdaError(f'--format cannot be "{format}" for anything but a file. Only omop can.')
    data = open_notes(notes, table, query, output)
    reading = keeping_patient(reading, patient_column)
    read_records(data, reading)  # Refuses a missing input at once, and reads nothing yet.
    workers = Workers(n_process, backend, address)
    resumes = isinstance(pipeline, str | Path) and is_saved(terms)
    if output is None or not resumes:
        workers.refuse_unless_alone(
            "a run into a file or a database, with a pipeline and terms that are saved"
        )
    if gpu_id >= 0 or code:
        prepare(gpu_id if workers.alone else -1, code)
    load = partial(Sources, pipeline, terms=terms, mentions=mentions, rules=rules)
    search = Search(data, reading, terms, per, patient_column, is_omop, run_name, wide)

    if output is None:
        search.stream(load(), warning(on_error))
        rows = like(notes, *search.table())
        warn_of_unknown(search.finder.unknown)
        return rows
    setup = Setup(
        steps,
        str(pipeline) if isinstance(pipeline, str | Path) else "",
        terms,
        str(mentions) if mentions else None,
        tuple(map(str, rules)),
        gpu_id,
        code and Path(code),
        skips=on_error == "skip",
    )
    settings = {"job": "find", "gpu": gpu_id >= 0, "pipeline": setup.pipeline, "rules": setup.rules}
    with ExitStack() as stack:
        if destination.is_database:
            # A stream or a list in memory has no name by which a later run could know it.
            source = notes if is_url(notes) else _lasting_name(data)
            job = source and [source, table, query, output, output_table, run_name, per, terms]
            work = stack.enter_context(resumable_elsewhere(job, settings, setup.files))
            reject, earlier = warning(on_error), EarlierRuns(stack)
            search.history = earlier.history
        else:
            format = _file_format(output, format, is_omop, wide)
            # A checkpoint is named after its notes, so these need not be read for a fingerprint.
            own, inputs = files_of(data, output, force), [*reading.files, *setup.files]
            work = stack.enter_context(
                resumable(
                    output, settings=settings, inputs=inputs, guarded=own, force=force, stdout=True
                )
            )
            reject = stack.enter_context(rejects(output, on_error, inputs=[*own, *inputs]))
        sources = load()
        if resumes:
            may_mention = sources.matcher.may_match if sources.matcher else None
            shards = Shards(work.scratch, work.folder)
            passes = Passes(setup, sources, shards, workers, may_mention)
            search.checkpointed(sources, passes, reject, stack)
        else:
            search.stream(sources, reject)
        if destination.is_database:
            destination = replace(destination, run=run_name)
            run = TableRun(search.finder, search.mentions_in, search.records, destination, earlier)
            output, count = run.write_omop() if is_omop else run.write(per, wide)
        else:
            count = search.write(work.result, str(format))
    say(f"Wrote {output} (notes read: {search.finder.notes:,}, rows by {per}: {count:,}).")
    warn_of_unknown(search.finder.unknown)
    if search.finder.notes and not count:
        warn(NOTHING_FOUND)
    return count


def _lasting_name(data: Data) -> Path | None:
    return data.resolve() if isinstance(data, Path) and not is_stream(data) else None


def _file_format(output: Path, asked: str | None, is_omop: bool, wide: bool) -> str:
    format = output_format(output, None if is_omop else asked)
    if format.removesuffix(".gz") not in FORMATS or format == "html.gz":
        raise SfdaError(f"{output}: `find` writes one of {', '.join(FORMATS)}, not {format}.")
    if is_omop and format == "html":
        raise SfdaError(f"{output}: NOTE_NLP is a table. End the name in .csv or .parquet.")
    if wide and format == "html":
        raise SfdaError(f"{output}: --wide writes a table. End the name in .csv or .xlsx.")
    return format


@dataclass
class Search:
    """One reading of the notes, as the table that was asked for.

    `stream` or `checkpointed` opens it, and sets `records` and the `finder` that answers them.
    """

    data: Data
    reading: ReadOptions
    terms: TermSource
    per: str
    patient_column: str | None
    is_omop: bool
    run: str | None
    wide: bool = False
    history: History | None = None
    finder: MentionFinder = field(init=False)
    records: Iterator[Record] = field(init=False)

    def stream(self, sources: Sources, reject: OnError) -> None:
        answer = partial(Chain(steps(sources)).stream, reject=reject)
        self.finder = MentionFinder(answer, sources.term_matcher, self.patient_column)
        self.records = self._read(sources, reject)

    def checkpointed(
        self, sources: Sources, passes: Passes, reject: OnError, stack: ExitStack
    ) -> None:
        """The workers end with the `stack`, also if writing fails."""

        def answer(records: Iterable[Record]) -> Iterator[Record]:
            return stack.enter_context(closing(passes.single(records, self.data, reject)))

        self.finder = MentionFinder(answer, sources.term_matcher, self.patient_column)
        self.records = self._read(sources, reject)

    def mentions_in(self, records: Iterable[Record]) -> Iterator[MentionRow]:
        rows = self.finder.rows(self._counted(records))
        # The first row settles the name of the patient's column.
        first = next(rows, None)
        return chain([first] if first else [], rows)

    def table(self) -> tuple[Iterator[MentionRow], list[str]]:
        """The rows and the names of their columns."""
        if self.wide:
            return self._wide_table()
        mentions = self.mentions_in(self.records)
        if self.is_omop:
            known = omop.known_ids(self.finder.matcher.terms if self.finder.matcher else ())
            return omop.note_nlp(mentions, self.run, known), list(omop.COLUMNS)
        names = [*filter(None, [self.finder.patient_column]), *columns_for(self.per)]
        return warning_of_units(summarise(mentions, self.per, self.finder.units)), names

    def _wide_table(self) -> tuple[Iterator[MentionRow], list[str]]:
        finder, answer, patients = self.finder, self.finder.answer, dict[str, object]()
        concepts = wide_concepts(finder.matcher)

        def answered(records: Iterable[Record]) -> Iterator[Record]:
            for record in answer(records):
                patient = patient_of(record, finder.patient_column or "")
                patients.setdefault(as_string(patient), patient)
                yield record

        finder.answer = answered
        mentions = by_name(self.mentions_in(self.records))
        column = finder.patient_column or PATIENT_NAMES[0]
        check_names(concepts, [column])
        totals = warning_of_units(summarise(mentions, "patient", finder.units))
        wide = Wide(totals, concepts, finder.units)
        if patients and not wide.cells:
            warn(NOTHING_FOUND)
        return wide.rows(column, patients), [column, *wide.columns]

    def write(self, path: Path, format: str) -> int:
        if format == "html":
            from .page import write_page

            return write_page(self.finder.by_note(self._counted(self.records)), self.per, path)
        rows, names = self.table()
        return write_rows(rows, path, format, names)

    def _read(self, sources: Sources, reject: OnError) -> Iterator[Record]:
        if sources.silent_flags:
            warn(
                f"Not learnt, and never set: {', '.join(sources.silent_flags)}. "
                "Mentions that should have such a flag pass for present."
            )
        records = read_records(self.data, self.reading, on_error=reject, history=self.history)
        records = readable(records, sources.languages, self.data, self.terms)
        return with_patients(records, self.patient_column, reject, required=self.per == "patient")

    def _counted(self, records: Iterable[Record]) -> Iterator[Record]:
        number = 0
        with progress("Reading", None) as advance:
            for number, record in enumerate(records, 1):
                if self.is_omop:
                    omop.note_id(record.id, record.place)
                if not number % _NOTES_IN_STEP:
                    advance(_NOTES_IN_STEP)
                yield record
            advance(number % _NOTES_IN_STEP)
