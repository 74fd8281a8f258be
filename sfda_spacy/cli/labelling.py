"""The commands that read notes and write answers: find, annotate, timeline, serve and convert."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from . import options


class Backend(StrEnum):
    local = "local"
    ray = "ray"


Processes = Annotated[int, Option(min=1, help="The number of workers.")]
BackendOption = Annotated[Backend, Option(help="Where the workers run.")]
Address = Annotated[str | None, Option(help="The Ray cluster to join.")]


class Per(StrEnum):
    mention = "mention"
    note = "note"
    patient = "patient"


@options.with_reading
def find(
    notes: options.Notes,
    output: options.OutputOrDatabase,
    terms: options.Terms = None,
    vocabulary: options.Vocabulary = None,
    mentions: options.Mentions = None,
    pipeline: Annotated[str, Option(help="The pipeline that reads the mentions.")] = "clinical",
    per: Annotated[Per, Option(case_sensitive=False, help="What a row stands for.")] = Per.mention,
    wide: Annotated[
        bool, Option("--wide", help="With --per patient: one row each, and columns by concept.")
    ] = False,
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
    table: options.Table = None,
    query: options.Query = None,
    output_table: options.OutputTable = None,
    run_name: options.RunName = None,
    n_process: Processes = 1,
    backend: BackendOption = Backend.local,
    address: Address = None,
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


@options.with_reading
def annotate(
    pipeline: Annotated[str, Argument(help="A pipeline's folder or package name.")],
    input: options.Notes,
    output: options.OutputOrDatabase,
    format: Annotated[
        str | None, Option(help="The output's format, where its ending does not tell.")
    ] = None,
    terms: options.Terms = None,
    vocabulary: options.Vocabulary = None,
    mentions: options.Mentions = None,
    n_process: Processes = 1,
    backend: BackendOption = Backend.local,
    address: Address = None,
    on_error: options.OnError = options.ErrorPolicy.stop,
    force: options.Force = False,
    gpu_id: options.GpuId = -1,
    code: options.Code = None,
    *,
    table: options.Table = None,
    query: options.Query = None,
    output_table: options.OutputTable = None,
    run_name: options.RunName = None,
    compact: options.Compact = False,
    reading: options.Reading,
) -> None:
    """Label files with a pipeline. An interrupted run resumes when it is started again."""
    arguments = options.passed_on(locals(), "input")
    from sfda_spacy.workflows.annotate.main import annotate as run

    run(notes=input, **arguments)


@options.with_reading
def timeline(
    pipeline: Annotated[str, Argument(help="clinical, or a pipeline's folder or package.")],
    input: Annotated[Path, Argument(help="A file or folder of notes, or - for standard input.")],
    output: options.Output,
    add: Annotated[
        list[str] | None,
        Option(metavar="PIPELINE", help="A further pipeline to take components from. Repeatable."),
    ] = None,
    day_first: Annotated[
        bool, Option("--day-first", help="Read 3/4/2019 in the text as 3 April.")
    ] = False,
    narrative_weight: Annotated[
        float,
        Option(min=0, help="How far guessed orders lean to that of the text. Use 0 for news."),
    ] = 3.0,
    on_error: options.OnError = options.ErrorPolicy.stop,
    force: options.Force = False,
    gpu_id: options.GpuId = -1,
    code: options.Code = None,
    *,
    terms: options.Terms = None,
    vocabulary: options.Vocabulary = None,
    patient_column: Annotated[
        str | None, Option(help="The column or key that holds the patient's id.")
    ] = None,
    reading: options.Reading,
) -> None:
    """Write each patient's events in order of their dates, as .jsonl, a table or an .html page."""
    arguments = options.passed_on(locals())
    from sfda_spacy.workflows.timeline.main import timeline as run

    arguments.update(add=add or ())
    run(**arguments)


def serve(
    pipeline: Annotated[str, Argument(help="A pipeline's folder or package name, or clinical.")],
    terms: options.Terms = None,
    vocabulary: options.Vocabulary = None,
    mentions: options.Mentions = None,
    host: Annotated[str, Option(help="Any but a loopback address needs a token.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any that is free.")] = 8000,
    token: Annotated[
        str | None,
        Option(envvar="SFDA_TOKEN", help="What clients must send as their bearer token."),
    ] = None,
    max_bytes: Annotated[
        int | None, Option(min=1, help="The largest body.", show_default="10,000,000")
    ] = None,
    gpu_id: options.GpuId = -1,
    code: options.Code = None,
) -> None:
    """Answer POST /annotate with a pipeline, as `sfda annotate` would."""
    arguments = options.passed_on(locals())
    from sfda_spacy.serve.main import serve as run

    run(**arguments)


@options.with_reading
def convert(
    input: Annotated[Path, Argument(help="A file or folder, or - for standard input.")],
    output: options.Output,
    format: Annotated[
        str | None, Option(help="The output's format, where its ending does not tell.")
    ] = None,
    task: Annotated[str | None, Option(help="The task that labelled spans are for.")] = None,
    on_error: options.OnError = options.ErrorPolicy.stop,
    force: options.Force = False,
    *,
    compact: options.Compact = False,
    reading: options.Reading,
) -> None:
    """Write notes in another format, with the mentions and labels that they have."""
    arguments = options.passed_on(locals())
    from sfda_spacy.core.console import say
    from sfda_spacy.workflows.convert import convert as run

    count = run(**arguments)
    say(f"Wrote {count:,} record{'s' * (count != 1)} to {output}.")
