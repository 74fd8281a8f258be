"""`sfda evaluate`."""

import sys
from contextlib import redirect_stdout
from json import dumps
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from .options import Code, ErrorPolicy, Force, GpuId, Reading, Seed, passed_on, with_reading


@with_reading
def evaluate(
    pipeline: Annotated[str, Argument(help="A pipeline's folder or package name.")],
    gold: Annotated[Path, Argument(help="Labelled data, or a filled-in audit sheet.")],
    json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    compare: Annotated[
        str | None, Option(metavar="PIPELINE", help="Test the gain over this pipeline.")
    ] = None,
    errors: Annotated[
        Path | None, Option(help="Write every error, with its sentence, to this JSONL file.")
    ] = None,
    source_vocabulary: Annotated[
        Path | None,
        Option(help="A word list, corpus or source profile: score spans in and out of it apart."),
    ] = None,
    seed: Seed = 0,
    on_error: Annotated[
        ErrorPolicy, Option(help="Stop at a bad record or link, or name it and skip it.")
    ] = ErrorPolicy.stop,
    force: Force = False,
    gpu_id: GpuId = -1,
    code: Code = None,
    *,
    label_map: Annotated[
        Path | None, Option(help="Entities: a JSON file that renames types before scoring.")
    ] = None,
    coarse: Annotated[
        bool, Option("--coarse", help="Entities: score the spans, whatever their types.")
    ] = False,
    reading: Reading,
) -> None:
    """Score a pipeline on labelled data, with confidence intervals."""
    arguments = passed_on(locals(), "json")
    from sfda_spacy.evaluation.tables import as_text
    from sfda_spacy.workflows.evaluate.main import evaluate

    # Other people's components may print.
    with redirect_stdout(sys.stderr):
        result = evaluate(**arguments)
    echo(dumps(result) if json else as_text(result))
