"""`sfda timeline`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from . import options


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
