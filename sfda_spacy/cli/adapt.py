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
    with_reading,
)
from .overrides import parse_overrides


@with_reading
def adapt(
    context: Context,
    task: Annotated[str, Argument(help="negation, time, events or ordering.")],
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
    teacher: Annotated[
        str | None,
        Option(help="A second model, such as one for NLI, that votes while adapting only."),
    ] = None,
    induced: Annotated[
        Path | None, Option(help="The induced.yml of an earlier run, with your corrections.")
    ] = None,
    seed: Seed = 0,
    terms: Terms = None,
    mentions: Mentions = None,
    table: database.Table = None,
    query: database.Query = None,
    on_error: OnError = ErrorPolicy.stop,
    force: Force = False,
    gpu_id: GpuId = -1,
    code: Code = None,
    *,
    reading: Reading,
) -> None:
    """Adapt a source model to your unlabelled text, and write a spaCy pipeline.

    Takes overrides of the recipe, such as --component.threshold 0.3.
    """
    overrides = parse_overrides(context)
    from sfda_spacy.workflows.adapt.main import adapt

    adapt(
        task,
        text,
        output,
        model=model,
        recipe=recipe,
        labelled=labelled,
        source=source,
        base=base,
        seed=seed,
        terms=terms,
        mentions=mentions,
        overrides=overrides,
        table=table,
        query=query,
        reading=reading,
        on_error=on_error,
        force=force,
        gpu_id=gpu_id,
        code=code,
        teacher=teacher,
        induced=induced,
    )
