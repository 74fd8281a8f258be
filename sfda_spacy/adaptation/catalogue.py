"""The built-in recipes, and what each needs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sfda_spacy.core.errors import SfdaError

from .configs import builtin_recipes, meta_of

_FIRST = ("default", "source-only", "rules-only")


@dataclass(frozen=True)
class Recipe:
    """`needs` holds "labels", "source", both or neither."""

    name: str
    task: str
    path: Path
    needs: tuple[str, ...]
    summary: str
    published: float | None


def recipes(task: str) -> list[Recipe]:
    """The default and its baselines, the other source-free recipes, and then the rest."""
    found = []
    for name, path in builtin_recipes(task).items():
        meta = meta_of(path)
        found.append(
            Recipe(name, task, path, tuple(meta["needs"]), meta["summary"], meta["published"])
        )
    return sorted(
        found, key=lambda r: ("source" in r.needs, (*_FIRST, r.name).index(r.name), r.name)
    )


def check_needs(
    name: str, meta: Mapping[str, Any], task: str, *, labelled: object, source: object
) -> None:
    """Refuse a run that lacks what its recipe needs, or offers source data to a source-free one."""
    if meta["tasks"] and task not in meta["tasks"]:
        raise SfdaError(
            f'The recipe "{name}" is for {" and ".join(meta["tasks"])}, not for {task}.'
        )
    lacking = []
    if "source" in meta["needs"] and not source:
        lacking.append("labelled source data, passed with --source")
    if "labels" in meta["needs"] and not labelled:
        lacking.append("labels on your text, passed with --labelled (`sfda query` chooses items)")
    if lacking:
        raise SfdaError(
            f'The recipe "{name}" needs {", and ".join(lacking)}. '
            f"`sfda recipes {task}` shows those that do without."
        )
    if source and "source" not in meta["needs"]:
        raise SfdaError(
            f'The recipe "{name}" is source-free, and reads no source data. Leave --source out, '
            f"or choose a recipe that `sfda recipes {task}` lists as needing it."
        )
