"""From notes to timelines: events with their status, dated where the text allows, in order."""

from __future__ import annotations

import csv
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, fields, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from sfda_spacy.about import FORMAT_VERSIONS
from sfda_spacy.core.console import progress, say, warn
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.pipelines import pipeline_files
from sfda_spacy.core.records import Record
from sfda_spacy.formats import ReadOptions, read_records, write_records, write_rows
from sfda_spacy.formats.fields.columns import as_string
from sfda_spacy.formats.notes.saved import saved_offsets
from sfda_spacy.formats.tabular.results import defuse
from sfda_spacy.formats.terms import TermSource, term_files, with_vocabulary
from sfda_spacy.inference import Chain, Sources
from sfda_spacy.storage import output_path

from ..environment import prepare
from ..find.mentions import with_patients
from ..find.patients import find_patient_column, keeping_patient, patient_of
from ..inputs.data import is_unknown, readable, rejects, warn_of_unknown
from .page import write_page
from .patients import charts
from .rows import Timeline, TimelineRow, timeline_of
from .steps import built_in, orderer, steps

_ROW = [field.name for field in fields(TimelineRow)]
# Columns of later releases stand last, so that the others keep their places.
_PHRASE, _VALUE = _ROW.index("phrase"), _ROW.index("value_low")
_COLUMNS = ["id", "date", *_ROW[:_PHRASE], "ordered_by", "caveats", *_ROW[_PHRASE:_VALUE]]
_COLUMNS += ["patient", "patient_position", *_ROW[_VALUE:]]
_MOST_NOTES_ON_A_PAGE = 1000


def timeline(
    pipeline: str | Path,
    input: str | Path,
    output: str | Path,
    *,
    add: Sequence[str | Path] = (),
    terms: TermSource = None,
    vocabulary: str | Path | None = None,
    patient_column: str | None = None,
    day_first: bool = False,
    narrative_weight: float = 3.0,
    reading: ReadOptions = ReadOptions(),
    on_error: str = "stop",
    force: bool = False,
    gpu_id: int = -1,
    code: Path | None = None,
) -> int:
    """Write a timeline for each record of `input` to `output`, and return their number."""
    terms = with_vocabulary(terms, vocabulary)
    input, output = Path(input), Path(output)
    write = _WRITERS.get(".jsonl" if str(output) == "-" else output.suffix.lower())
    if write is None:
        raise SfdaError(f"{output}: end the name in .parquet, .xlsx, .jsonl, .csv or .html.")
    read_records(input, reading)  # Refuses a missing input at once, and reads nothing yet.
    names = [str(name) for name in (pipeline, *add)]
    inputs = [input, *reading.files, *([Path(code)] if code else [])]
    inputs += [path for name in names for path in pipeline_files(name)]
    inputs += term_files(terms)
    reading = keeping_patient(reading, patient_column)
    found: Counter[str] = Counter()
    with (
        output_path(output, force=force, inputs=inputs, stdout=True) as temporary,
        rejects(output, on_error, inputs=inputs) as reject,
    ):
        prepare(gpu_id, code)
        sources = Sources(*dict.fromkeys(names), terms=terms)
        chain = Chain(steps(sources, day_first or reading.day_first, narrative_weight))
        if tasks := built_in(sources):
            say(f"Using the built-in rules for {' and '.join(tasks)}.")
        records = read_records(input, reading, task="ordering", on_error=reject)
        records = with_patients(records, patient_column, reject)
        answers = chain.stream(readable(records, sources.languages, input, terms), reject)
        write(_timelines(answers, bool(orderer(sources)), patient_column, found), temporary)
        if found["notes"] and not found["searched"]:
            raise SfdaError(
                f"{input}: has no events or mentions, and no pipeline given finds them. "
                'Pass an events pipeline with --add, a term list with --terms, or give "events" in '
                "each JSON line."
            )
    _report(found, sources, output)
    return found["notes"]


def _timelines(
    records: Iterable[Record], has_model: bool, patient_column: str | None, found: Counter[str]
) -> Iterator[Timeline]:
    with progress("Ordering", None) as advance:
        for record in records:
            advance(1)
            patient = _patient(record, patient_column)
            made = timeline_of(record.with_layer("events", record.events or ()), has_model, patient)
            found.update(
                notes=1,
                searched=record.events is not None,
                unknown=is_unknown(record),
                events=len(made.rows),
                dated=sum(bool(row.start or row.end) for row in made.rows),
                relative=record.date is None and made.needs_date,
            )
            yield made


def _patient(record: Record, given: str | None) -> str | None:
    column = find_patient_column(record, given)
    return (column and as_string(patient_of(record, column))) or None


def _report(found: Counter[str], sources: Sources, output: Path) -> None:
    counts = ", ".join(f"{name}: {found[name]:,}" for name in ("notes", "events", "dated"))
    say(f"Wrote {output} ({counts}).")
    warn_of_unknown(found["unknown"])
    if sources.matcher and not found["events"]:
        warn("No term was found in any note. Check --terms and --text-column.")
    if not orderer(sources):
        say("Events are ordered by dates alone. To order the rest, --add an ordering pipeline.")
    if found["relative"]:
        warn(
            f"{found['relative']:,} of {found['notes']:,} notes count from a day of writing that "
            'is not given, so words like "yesterday" stay relative. Name it with --date-column.'
        )
    if output.suffix.lower() == ".html" and found["notes"] > _MOST_NOTES_ON_A_PAGE:
        warn("A browser may be slow to open a page of so many notes. Write .csv or .jsonl instead.")


def _write_jsonl(timelines: Iterable[Timeline], path: Path) -> None:
    def record_of(made: Timeline) -> Record:
        entry = {
            "format": FORMAT_VERSIONS["timeline"],
            "ordered_by": made.ordered_by,
            "caveats": made.caveats,
            "rows": [asdict(row) for row in made.rows],
        }
        return replace(made.record, extra={**made.record.extra, "sfda_timeline": entry})

    write_records(map(record_of, timelines), path, "jsonl")


def _write_table(timelines: Iterable[Timeline], path: Path, format: str) -> None:
    write_rows(_rows(timelines), path, format, _COLUMNS)


def _write_csv(timelines: Iterable[Timeline], path: Path) -> None:
    # Excel takes a file for UTF-8 only if it starts with the mark, which `write_rows` leaves out.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(_COLUMNS)
        writer.writerows([_cell(row[name]) for name in _COLUMNS] for row in _rows(timelines))


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return defuse(value) if isinstance(value, str) else value


def _rows(timelines: Iterable[Timeline]) -> Iterator[dict[str, Any]]:
    """A patient's rows stand together, with those that have a place first and in their order."""
    for chart in charts(timelines):
        placed = chart.placed()
        ranks = {(entry.number, entry.row.event): rank for rank, entry in enumerate(placed, 1)}
        others = (e for e in chart.entries() if (e.number, e.row.event) not in ranks)
        for number, made, row in chain(placed, others):
            yield saved_offsets(asdict(row), made.record) | {
                "id": made.record.id or str(number),
                "date": made.record.date,
                "ordered_by": made.ordered_by,
                "caveats": " ".join(made.caveats),
                "patient": chart.patient,
                "patient_position": ranks.get((number, row.event)) if chart.patient else None,
            }


_WRITERS: dict[str, Callable[[Iterable[Timeline], Path], None]] = {
    ".jsonl": _write_jsonl,
    ".csv": _write_csv,
    ".parquet": partial(_write_table, format="parquet"),
    ".xlsx": partial(_write_table, format="xlsx"),
    ".html": write_page,
}
