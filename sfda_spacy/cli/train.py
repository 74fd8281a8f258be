"""`sfda train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from .options import (
    Code,
    ErrorPolicy,
    Force,
    GpuId,
    OnError,
    Output,
    Reading,
    Seed,
    passed_on,
    with_reading,
)
from .overrides import parse_overrides


@with_reading
def train(
    context: Context,
    task: Annotated[str, Argument(help="Such as negation, assertion or time.")],
    data: Annotated[Path, Argument(help="Labelled data.")],
    base: Annotated[str, Option(help="A pretrained encoder: a hub name or a folder.")],
    output: Output,
    seed: Seed = 0,
    profile: Annotated[
        bool,
        Option("--profile", help="Save label rates, common words and a mean embedding with it."),
    ] = False,
    on_error: OnError = ErrorPolicy.stop,
    force: Force = False,
    gpu_id: GpuId = -1,
    code: Code = None,
    *,
    reading: Reading,
) -> None:
    """Train a source model, as a plain Hugging Face checkpoint.

    Takes overrides such as --training.epochs 3.
    """
    arguments = passed_on(locals(), "context")
    overrides = parse_overrides(context)
    from sfda_spacy.workflows.train.main import train

    train(**arguments, overrides=overrides)
