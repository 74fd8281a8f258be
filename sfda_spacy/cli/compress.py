"""`sfda compress`."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from . import options


class Method(StrEnum):
    int8 = "int8"
    student = "student"


@options.with_reading
def compress(
    pipeline: Annotated[str, Argument(help="A pipeline's folder or package name.")],
    text: Annotated[Path, Argument(help="Your unlabelled text: a file, a folder, or - for stdin.")],
    output: options.Output,
    method: Annotated[
        Method, Option(help="int8 keeps closer to the original, and student is faster.")
    ] = Method.int8,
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
    """Make a pipeline faster on the CPU, and print how well it agrees with the original."""
    arguments = options.passed_on(locals())
    from sfda_spacy.workflows.compress.main import compress as run

    results = run(**arguments)
    for result in results:
        echo(str(result))
