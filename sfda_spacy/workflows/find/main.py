"""`sfda find`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sfda_spacy.core.console import progress, say, warn
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.formats import ReadOptions, output_format, read_records, write_rows
from sfda_spacy.formats.terms import TermSource, read_terms
from sfda_spacy.storage import output_path
from sfda_spacy.terms.matching import TermMatcher

from ..inputs.data import OnError, like, open_notes, rejects, warning
from ..inputs.destination import Destination
from . import omop
from .mentions import MentionFinder, Row, by_rules
from .page import write_page
from .patients import find_patient_column, keeping_patient, patient_of
from .summary import columns_for, no_patient, summarise

if TYPE_CHECKING:
    from spacy.language import Language

FORMATS = ("csv", "tsv", "xlsx", "parquet", "jsonl", "html")


def find(
    notes: Any,
    terms: TermSource = None,
    output: Any = None,
    *,
    mentions: str | Path | None = None,
    pipeline: str | Path | Language = "clinical",
    per: str = "mention",
    patient_column: str | None = None,
    rules: Sequence[str | Path] = (),
    format: str | None = None,
    table: str | None = None,
    query: str | None = None,
    output_table: str | None = None,
    run_name: str | None = None,
    reading: ReadOptions = ReadOptions(),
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
    columns_for(per)
    if terms is not None and mentions:
        raise SfdaError("--terms and --mentions are two sources of mentions. Pass only one.")
    is_omop = (format or "").strip().lower() == "omop"
    if is_omop and per != "mention":
        raise SfdaError(f"NOTE_NLP has a row for each mention. Leave out --per {per}.")
    destination = Destination(output, output_table, None if is_omop else run_name)
    if format and not is_omop and (output is None or destination.is_database):
        raise SfdaError(f'--format cannot be "{format}" for anything but a file. Only omop can.')
    data = open_notes(notes, table, query, output)
    if gpu_id >= 0 or code:
        from ..environment import prepare

        prepare(gpu_id, code)

    def start(reject: OnError) -> Search:
        records = read_records(data, keeping_patient(reading, patient_column), on_error=reject)
        finder = open_finder(terms, pipeline, patient_column, rules, has_mentions=bool(mentions))
        if mentions:
            from ..inputs.mentions import with_mentions

            records = with_mentions(records, pipeline=str(mentions))
        return Search(finder, records, per, is_omop, run_name)

    if output is None:
        return like(notes, *start(warning(on_error)).table())
    if destination.is_database:
        destination = replace(destination, run=run_name)
        search = start(warning(on_error))
        output, count = search.write_into(destination)
    else:
        format = output_format(output, None if is_omop else format)
        if format.removesuffix(".gz") not in FORMATS or format == "html.gz":
            raise SfdaError(f"{output}: `find` writes one of {', '.join(FORMATS)}, not {format}.")
        if is_omop and format == "html":
            raise SfdaError(f"{output}: NOTE_NLP is a table. End the name in .csv or .parquet.")
        inputs = [Path(i) for i in (data, terms, code, *rules) if isinstance(i, str | Path)]
        inputs += _files_of(mentions) + _files_of(pipeline)
        with (
            output_path(output, force=force, inputs=inputs, stdout=True) as temporary,
            rejects(output, on_error, inputs=inputs) as reject,
        ):
            search = start(reject)
            if format == "html":
                count = write_page(search.mentions(), per, temporary)
            else:
                rows, names = search.table()
                count = write_rows(rows, temporary, format, names)
    say(f"Wrote {output} (notes read: {search.finder.notes:,}, rows by {per}: {count:,}).")
    if not count:
        warn("No term was found in any note. Check --terms and --text-column.")
    return count


def open_finder(
    terms: TermSource,
    pipeline: str | Path | Language = "clinical",
    patient_column: str | None = None,
    rules: Sequence[str | Path] = (),
    has_mentions: bool = False,
) -> MentionFinder:
    """Without `terms`, the notes or the pipeline give the mentions. `rules` add to `clinical`'s."""
    is_default = _is_clinical(pipeline)
    if rules and not is_default:
        raise SfdaError(
            "--rules adds to the built-in clinical pipeline. A saved pipeline holds its own rules: "
            "pass yours to `sfda adapt` as --component.rules."
        )
    if terms is None and is_default and not has_mentions:
        raise SfdaError("Say what to look for: pass --terms, or --mentions.")
    matcher = None if terms is None else TermMatcher(read_terms(terms))
    if is_default:
        return MentionFinder(by_rules(list(map(str, rules))), matcher, patient_column)
    from .pipeline import by_pipeline

    return MentionFinder(by_pipeline(pipeline), matcher, patient_column)


def _is_clinical(pipeline: object) -> bool:
    return pipeline == "clinical" and not Path("clinical/config.cfg").is_file()


def _files_of(pipeline: object) -> list[Path]:
    if not isinstance(pipeline, str | Path) or _is_clinical(pipeline):
        return []
    from sfda_spacy.core.pipelines import pipeline_files

    return pipeline_files(pipeline)


@dataclass
class Search:
    finder: MentionFinder
    records: Iterable[Record]
    per: str
    is_omop: bool = False
    run: str | None = None

    def mentions(self) -> Iterator[Row]:
        rows = self.finder.rows(self._counted())
        # The first row settles the name of the patient's column.
        first = next(rows, None)
        if self.per == "patient" and self.finder.notes and self.finder.patient_column is None:
            raise no_patient()
        return chain([first] if first else [], rows)

    def table(self) -> tuple[Iterator[Row], list[str]]:
        """The rows and the names of their columns."""
        mentions = self.mentions()
        if self.is_omop:
            return omop.note_nlp(mentions, self.run), list(omop.COLUMNS)
        names = [*filter(None, [self.finder.patient_column]), *columns_for(self.per)]
        return summarise(mentions, self.per), names

    def write_into(self, destination: Destination) -> tuple[Any, int]:
        """Replace our earlier rows for the notes or patients that are read, found in or not."""
        if self.is_omop:
            writer = destination.writer(omop.TABLE, omop.COLUMNS, omop.SERIAL)
        else:
            writer = destination.writer(f"sfda_{self.per}s", columns_for(self.per))
        records, keys = self.records, writer.keys

        def keyed() -> Iterator[Record]:
            for record in records:
                if self.is_omop:
                    keys.add(omop.note_id(record.id, record.place))
                elif self.per != "patient":
                    keys.add(writer.id_of(record))
                elif column := find_patient_column(record, self.finder.patient_column):
                    keys.add(patient_of(record, column))
                yield record

        self.records = keyed()
        rows, names = self.table()
        return writer, writer.write(rows, names[0] if self.per == "patient" else "note_id")

    def _counted(self) -> Iterator[Record]:
        with progress("Reading", None) as advance:
            for record in self.records:
                if self.is_omop:
                    omop.note_id(record.id, record.place)
                advance(1)
                yield record
