"""The commands that learn from notes: terms, adapt, train, compress, query and recipes."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option, echo

from . import options


@options.with_reading
def terms(
    notes: options.Notes,
    terms: options.Terms,
    output: options.Output,
    vocabulary: options.Vocabulary = None,
    model: Annotated[
        str | None,
        Option(
            help="A sentence encoder: a folder or a hub name.",
            show_default="a MiniLM for the language",
        ),
    ] = None,
    table: options.Table = None,
    query: options.Query = None,
    seed: options.Seed = 0,
    on_error: options.OnError = options.ErrorPolicy.stop,
    force: options.Force = False,
    gpu_id: options.GpuId = -1,
    *,
    reading: options.Reading,
) -> None:
    """Add to a term list the synonyms, abbreviations and misspellings that your notes use."""
    arguments = options.passed_on(locals())
    from sfda_spacy.workflows.terms.main import suggest_terms

    suggest_terms(**arguments)


@options.with_reading
def adapt(
    context: Context,
    task: Annotated[str, Argument(help="Such as negation, assertion or time.")],
    text: options.Notes,
    output: options.Output,
    model: Annotated[
        str | None,
        Option(
            help="The source checkpoint, or for assertion and negation a bare encoder to build one "
            "from: a folder or a hub name.",
            show_default="the built-in source, or the task's official checkpoint",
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
    seed: options.Seed = 0,
    terms: options.Terms = None,
    vocabulary: options.Vocabulary = None,
    mentions: options.Mentions = None,
    on_error: options.OnError = options.ErrorPolicy.stop,
    force: options.Force = False,
    gpu_id: options.GpuId = -1,
    code: options.Code = None,
    *,
    teacher: Annotated[
        str | None,
        Option(help="A second model, such as one for NLI, that votes while adapting only."),
    ] = None,
    induced: Annotated[
        Path | None, Option(help="The induced.yml of an earlier run, with your corrections.")
    ] = None,
    keep_broken: Annotated[
        bool, Option("--keep-broken", help="Save the model even if its verdict is broken.")
    ] = False,
    table: options.Table = None,
    query: options.Query = None,
    reading: options.Reading,
) -> None:
    """Adapt a source model to your unlabelled text, and write a spaCy pipeline.

    Takes overrides of the recipe, such as --component.threshold 0.3.
    """
    arguments = options.passed_on(locals(), "context")
    overrides = options.parse_overrides(context)
    from sfda_spacy.workflows.adapt.main import adapt

    adapt(**arguments, overrides=overrides)


@options.with_reading
def train(
    context: Context,
    task: Annotated[str, Argument(help="Such as negation, assertion or time.")],
    data: Annotated[Path, Argument(help="Labelled data.")],
    base: Annotated[str, Option(help="A pretrained encoder: a hub name or a folder.")],
    output: options.Output,
    seed: options.Seed = 0,
    profile: Annotated[
        bool,
        Option("--profile", help="Save label rates, common words and a mean embedding with it."),
    ] = False,
    on_error: options.OnError = options.ErrorPolicy.stop,
    force: options.Force = False,
    gpu_id: options.GpuId = -1,
    code: options.Code = None,
    *,
    reading: options.Reading,
) -> None:
    """Train a source model, as a plain Hugging Face checkpoint.

    Takes overrides such as --training.epochs 3.
    """
    arguments = options.passed_on(locals(), "context")
    overrides = options.parse_overrides(context)
    from sfda_spacy.workflows.train import train

    train(**arguments, overrides=overrides)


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
    vocabulary: options.Vocabulary = None,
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
    from sfda_spacy.workflows.compress import compress as run

    results = run(**arguments)
    for result in results:
        echo(str(result))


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
    vocabulary: options.Vocabulary = None,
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


_FLAGS = {"labels": "--labelled", "source": "--source"}


def recipes(
    task: Annotated[str | None, Argument(help="One task.", show_default="all")] = None,
) -> None:
    """List the built-in recipes, with what each needs beside a model and text."""
    from sfda_spacy.adaptation import configs
    from sfda_spacy.core import registry
    from sfda_spacy.core.console import table
    from sfda_spacy.core.task import get_task

    tasks = [get_task(task).name] if task else registry.tasks.get_all()
    rows = [
        (name, recipe.name, " ".join(_FLAGS[need] for need in recipe.needs) or "-", recipe.summary)
        for name in tasks
        for recipe in configs.recipes(name)
    ]
    print(table(("TASK", "RECIPE", "NEEDS", "METHOD"), rows, "left"))
