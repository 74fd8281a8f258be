"""`sfda find`."""

from __future__ import annotations

from enum import StrEnum
from typing import Annotated

from typer import Option

from . import database, options


class Per(StrEnum):
    mention = "mention"
    note = "note"
    patient = "patient"


@options.with_reading
def find(
    notes: database.Notes,
    output: database.Output,
    terms: options.Terms = None,
    mentions: options.Mentions = None,
    pipeline: Annotated[str, Option(help="The pipeline that reads the mentions.")] = "clinical",
    per: Annotated[Per, Option(case_sensitive=False, help="What a row stands for.")] = Per.mention,
    patient_column: Annotated[
        str | None, Option(help="The column or key that holds the patient's id.")
    ] = None,
    rules: Annotated[
        list[str] | None, Option(help="A file of your own cues and headings. Can be repeated.")
    ] = None,
    format: Annotated[
        str | None,
        Option(help="omop for NOTE_NLP, or a file's format where its ending does not tell."),
    ] = None,
    table: database.Table = None,
    query: database.Query = None,
    output_table: database.OutputTable = None,
    run_name: database.RunName = None,
    on_error: options.OnError = options.ErrorPolicy.stop,
    force: options.Force = False,
    gpu_id: options.GpuId = -1,
    code: options.Code = None,
    *,
    reading: options.Reading,
) -> None:
    """From notes and a term list to a table, or a page, of who has what. Needs no model."""
    arguments = options.passed_on(locals())
    from sfda_spacy.workflows.find.main import find as run

    arguments.update(per=per.value, rules=rules or ())
    run(**arguments)
