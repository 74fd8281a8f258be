"""`sfda find` on files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from spacy.language import Language

from sfda_spacy.core.console import progress, say, warn
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.pipelines import is_builtin, load_pipeline, pipeline_files
from sfda_spacy.core.records import Record
from sfda_spacy.formats import ReadOptions, output_format, read_records, write_rows
from sfda_spacy.rules.terms import TermMatcher
from sfda_spacy.storage import output_path
from sfda_spacy.tasks.assertion.clinical import clinical
from sfda_spacy.tasks.kinds.terms.reading import TermSource, read_terms

from ..environment import prepare
from ..inputs.rejects import rejects
from .mentions import MentionFinder
from .page import write_page
from .patients import keeping_patient
from .summary import columns_for, no_patient, summarise

FORMATS = ("csv", "tsv", "xlsx", "parquet", "jsonl", "html")


def find(
    notes: str | Path,
    terms: TermSource,
    output: str | Path,
    *,
    pipeline: str | Path | Language = "clinical",
    per: str = "mention",
    patient_column: str | None = None,
    rules: Sequence[str | Path] = (),
    format: str | None = None,
    reading: ReadOptions = ReadOptions(),
    on_error: str = "stop",
    force: bool = False,
    gpu_id: int = -1,
    code: Path | None = None,
) -> int:
    """Write who has what to `output`, and return the number of rows."""
    output, types = Path(output), columns_for(per)
    format = output_format(output, format)
    if format.removesuffix(".gz") not in FORMATS or format == "html.gz":
        raise SfdaError(f"{output}: `find` writes one of {', '.join(FORMATS)}, and not {format}.")
    if gpu_id >= 0 or code:
        prepare(gpu_id, code)
    inputs = [Path(item) for item in (notes, terms, code, *rules) if isinstance(item, str | Path)]
    inputs += [] if isinstance(pipeline, Language) else pipeline_files(pipeline)
    with (
        output_path(output, force=force, inputs=inputs) as temporary,
        rejects(output, on_error, inputs=inputs) as reject,
        progress("Reading", None) as advance,
    ):
        records = read_records(notes, keeping_patient(reading, patient_column), on_error=reject)
        finder = open_finder(terms, pipeline, patient_column, rules)

        def counted() -> Iterator[Record]:
            for record in records:
                advance(1)
                yield record

        rows = finder.rows(counted())
        # The first row settles the name of the patient's column.
        first = next(rows, None)
        if per == "patient" and finder.patient_column is None:
            raise no_patient()
        rows = chain([first] if first else [], rows)
        if format == "html":
            count = write_page(rows, per, temporary)
        else:
            names = [*filter(None, [finder.patient_column]), *types]
            count = write_rows(summarise(rows, per), temporary, format, names)
    say(f"Wrote {output} (notes read: {finder.notes:,}, rows by {per}: {count:,}).")
    if not count:
        warn("No term was found in any note. Check --terms and --text-column.")
    return count


def open_finder(
    terms: TermSource,
    pipeline: str | Path | Language = "clinical",
    patient_column: str | None = None,
    rules: Sequence[str | Path] = (),
) -> MentionFinder:
    """Without `terms`, the pipeline must find the mentions. `rules` are added to `clinical`'s."""
    is_default = not isinstance(pipeline, Language) and is_builtin(pipeline)
    if rules and not is_default:
        raise SfdaError(
            "--rules adds to the built-in clinical pipeline. A saved pipeline holds its own rules: "
            "pass yours to `sfda adapt` as --component.rules."
        )
    if terms is None and is_default:
        raise SfdaError("Say what to look for: pass a term list with --terms.")
    matcher = None if terms is None else TermMatcher(read_terms(terms))
    if rules:
        pipeline = clinical(list(map(str, rules)))
    nlp = pipeline if isinstance(pipeline, Language) else load_pipeline(pipeline)
    return MentionFinder(nlp, matcher, patient_column)
