"""`sfda adapt`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from . import database
from .options import (
    Code,
    ErrorPolicy,
    Force,
    GpuId,
    Mentions,
    OnError,
    Output,
    Reading,
    Seed,
    Terms,
    passed_on,
    with_reading,
)
from .overrides import parse_overrides


@with_reading
def adapt(
    context: Context,
    task: Annotated[str, Argument(help="Such as negation, assertion or time.")],
    text: database.Notes,
    output: Output,
    model: Annotated[
        str | None,
        Option(
            help="The source checkpoint: a folder or a hub name.",
            show_default="the task's official checkpoint",
        ),
    ] = None,
    recipe: Annotated[
        str, Option(help="A name that `sfda recipes` lists, or a .cfg file.")
    ] = "default",
    labelled: Annotated[Path | None, Option(help="A few labels of your own to use too.")] = None,
    source: Annotated[
        Path | None, Option(help="Labelled source data, for the recipes that read it.")
    ] = None,
    base: Annotated[
        str | None,
        Option(
            help="The pretrained encoder behind --model, for the recipes that go back to it.",
            show_default="the one that the checkpoint names",
        ),
    ] = None,
    seed: Seed = 0,
    terms: Terms = None,
    mentions: Mentions = None,
    on_error: OnError = ErrorPolicy.stop,
    force: Force = False,
    gpu_id: GpuId = -1,
    code: Code = None,
    *,
    teacher: Annotated[
        str | None,
        Option(help="A second model, such as one for NLI, that votes while adapting only."),
    ] = None,
    induced: Annotated[
        Path | None, Option(help="The induced.yml of an earlier run, with your corrections.")
    ] = None,
    table: database.Table = None,
    query: database.Query = None,
    reading: Reading,
) -> None:
    """Adapt a source model to your unlabelled text, and write a spaCy pipeline.

    Takes overrides of the recipe, such as --component.threshold 0.3.
    """
    arguments = passed_on(locals(), "context")
    overrides = parse_overrides(context)
    from sfda_spacy.workflows.adapt.main import adapt

    adapt(**arguments, overrides=overrides)
