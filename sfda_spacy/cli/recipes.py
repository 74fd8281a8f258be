"""`sfda recipes`."""

from typing import Annotated

from typer import Argument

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
