"""`sfda stress`."""

import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from json import dumps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, echo

from .options import Code, Force, GpuId, Mentions, Reading, Seed, Terms, passed_on, with_reading

_BASES = {
    "labels": "made from your labels",
    "agreement": "made from unlabelled text, so some expected answers may be wrong",
}


@with_reading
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
    terms: Terms = None,
    mentions: Mentions = None,
    seed: Seed = 0,
    force: Force = False,
    gpu_id: GpuId = -1,
    code: Code = None,
    *,
    reading: Reading,
) -> None:
    """Run a task's stress tests on a pipeline, with examples made from your own text."""
    arguments = passed_on(locals(), "json")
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
