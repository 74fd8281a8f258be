"""`sfda annotate`."""

from __future__ import annotations

from enum import StrEnum
from typing import Annotated

from typer import Argument, Option

from . import database, options


class Backend(StrEnum):
    local = "local"
    ray = "ray"


@options.with_reading
def annotate(
    pipeline: Annotated[str, Argument(help="A pipeline's folder or package name.")],
    input: database.Notes,
    output: database.Output,
    format: Annotated[
        str | None, Option(help="The output's format, where its ending does not tell.")
    ] = None,
    terms: options.Terms = None,
    mentions: options.Mentions = None,
    n_process: Annotated[int, Option(min=1, help="The number of workers.")] = 1,
    backend: Annotated[Backend, Option(help="Where the workers run.")] = Backend.local,
    address: Annotated[str | None, Option(help="The Ray cluster to join.")] = None,
    on_error: options.OnError = options.ErrorPolicy.stop,
    force: options.Force = False,
    gpu_id: options.GpuId = -1,
    code: options.Code = None,
    *,
    table: database.Table = None,
    query: database.Query = None,
    output_table: database.OutputTable = None,
    run_name: database.RunName = None,
    compact: options.Compact = False,
    reading: options.Reading,
) -> None:
    """Label files with a pipeline. An interrupted run resumes when it is started again."""
    arguments = options.passed_on(locals(), "input")
    from sfda_spacy.workflows.annotate.routing import annotate as run

    run(notes=input, **arguments)
