"""The commands that measure: evaluate, stress and divergence."""

import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from json import dumps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, echo

from . import options


@options.with_reading
def evaluate(
    pipeline: Annotated[str, Argument(help="A pipeline's folder or package name.")],
    gold: Annotated[
        Path, Argument(help="Labelled data, a filled-in audit, or a folder with each reviewer's.")
    ],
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
    seed: options.Seed = 0,
    on_error: Annotated[
        options.ErrorPolicy, Option(help="Stop at a bad record or link, or name it and skip it.")
    ] = options.ErrorPolicy.stop,
    force: options.Force = False,
    gpu_id: options.GpuId = -1,
    code: options.Code = None,
    *,
    notes: Annotated[
        Path | None, Option(help="For a checked table from `find`: the notes that it comes from.")
    ] = None,
    label_map: Annotated[
        Path | None, Option(help="Entities: a JSON file that renames types before scoring.")
    ] = None,
    coarse: Annotated[
        bool, Option("--coarse", help="Entities: score the spans, whatever their types.")
    ] = False,
    reading: options.Reading,
) -> None:
    """Score a pipeline on labelled data, with confidence intervals."""
    arguments = options.passed_on(locals(), "json")
    from sfda_spacy.evaluation.tables import as_text
    from sfda_spacy.workflows.evaluate import evaluate

    # Other people's components may print.
    with redirect_stdout(sys.stderr):
        result = evaluate(**arguments)
    echo(dumps(result) if json else as_text(result))


_BASES = {
    "labels": "made from your labels",
    "agreement": "made from unlabelled text, so some expected answers may be wrong",
}


@options.with_reading
def stress(
    pipeline: Annotated[str, Argument(help="A pipeline's folder or package name.")],
    data: Annotated[Path, Argument(help="Your own text, with labels or without.")],
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write the examples here, as labelled data.")
    ] = None,
    compare: Annotated[
        str | None, Option(metavar="PIPELINE", help="Put the same examples to this pipeline.")
    ] = None,
    size: Annotated[int, Option(help="The most examples for each test.")] = 100,
    json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    terms: options.Terms = None,
    vocabulary: options.Vocabulary = None,
    mentions: options.Mentions = None,
    seed: options.Seed = 0,
    force: options.Force = False,
    gpu_id: options.GpuId = -1,
    code: options.Code = None,
    *,
    reading: options.Reading,
) -> None:
    """Run a task's stress tests on a pipeline, with examples made from your own text."""
    arguments = options.passed_on(locals(), "json")
    from sfda_spacy.workflows.stress import stress

    # Other people's components may print.
    with redirect_stdout(sys.stderr):
        result = stress(**arguments)
    echo(dumps(result) if json else "\n\n".join(_table(*task) for task in result["tasks"].items()))


def _table(task: str, figures: Mapping[str, Any]) -> str:
    from sfda_spacy.core.console import table

    rows = [
        [test["title"], test["kind"], f"{test['examples']:,}"]
        + [f"{passed / test['examples']:.3f}" for passed in test["passed"].values()]
        for test in figures["tests"].values()
    ]
    header = ["Test", "Kind", "Examples", "Passed", "Other pipeline"][: len(rows[0])]
    return f"Stress tests for {task}, {_BASES[figures['basis']]}\n{table(header, rows)}"


@options.with_reading
def divergence(
    source: Annotated[
        Path,
        Argument(metavar="A", help="The source: text, a profile, or a checkpoint that has one."),
    ],
    target: Annotated[Path, Argument(metavar="B", help="The target, in any of the same forms.")],
    json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write a plot: .svg or .html.")
    ] = None,
    top: Annotated[int, Option(min=0, help="How many differing words to list for each side.")] = 20,
    on_error: Annotated[
        options.ErrorPolicy, Option(help="Stop at a bad record, or skip and count it.")
    ] = options.ErrorPolicy.stop,
    force: options.Force = False,
    *,
    reading: options.Reading,
) -> None:
    """Measure how far two corpora lie apart, and list the words that differ most."""
    from sfda_spacy.reporting.divergence import as_text
    from sfda_spacy.workflows.divergence import divergence

    result = divergence(
        source, target, output=output, top=top, reading=reading, on_error=on_error, force=force
    )
    echo(dumps(result) if json else as_text(result))
