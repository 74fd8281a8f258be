"""`sfda query`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from . import options


@options.with_reading
def query(
    pipeline: Annotated[str, Argument(help="A pipeline's folder or package name.")],
    text: Annotated[Path, Argument(help="Your unlabelled text: a file, a folder, or - for stdin.")],
    output: Annotated[
        Path, Option("--output", "-o", help="The sheet to write: .xlsx, .csv or .jsonl.")
    ],
    strategy: Annotated[
        str,
        Option(
            help="default, random, entropy, summed-entropy, disagreement, representative, "
            "committee, daq-cc, daq-cs, a registered criterion, "
            "or audit for a sample to evaluate on."
        ),
    ] = "default",
    size: Annotated[
        int | None, Option(min=1, help="How many items.", show_default="96, or 200 for an audit")
    ] = None,
    labelled: Annotated[
        Path | None, Option(help="What is already labelled: a sheet, a folder of them, or data.")
    ] = None,
    compare: Annotated[
        str | None,
        Option(metavar="PIPELINE", help="A second opinion. In an audit, the source pipeline."),
    ] = None,
    source: Annotated[
        Path | None,
        Option(help="For daq-cc and daq-cs: source data. For daq-cs, or a profiled checkpoint."),
    ] = None,
    task: Annotated[
        str | None, Option(help="The task to ask about, for a pipeline with several.")
    ] = None,
    seed: options.Seed = 0,
    terms: options.Terms = None,
    mentions: options.Mentions = None,
    on_error: options.OnError = options.ErrorPolicy.stop,
    force: options.Force = False,
    gpu_id: options.GpuId = -1,
    code: options.Code = None,
    *,
    reading: options.Reading,
) -> None:
    """Choose items for a person to label, and write them as a sheet."""
    arguments = options.passed_on(locals())
    from sfda_spacy.workflows.query.main import query

    query(**arguments)
