"""One registry for each kind of part.

A config names a part as `@sfda_feeds = "sfda.PseudoLabel.v1"`. Other packages add theirs with the
decorators here, or through the entry point group `spacy_sfda_feeds` and its siblings.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import catalogue


class Registry(catalogue.Registry):
    """Imports the built-in parts when it is first asked for one, because many need torch."""

    def __init__(self, name: str, package: str = "", task_module: str = "") -> None:
        """The parts lie in the modules of `package`, and in each task's `task_module`."""
        super().__init__(("spacy", name), entry_points=True)
        self._homes = package, task_module
        _ALL.append(self)

    def __contains__(self, name: str) -> bool:
        _import_parts(*self._homes)
        return super().__contains__(name)

    def get(self, name: str) -> Any:
        _import_parts(*self._homes)
        return super().get(name)

    def get_all(self) -> dict[str, Callable[..., Any]]:
        _import_parts(*self._homes)
        return super().get_all()


_ALL: list[Registry] = []
criteria = Registry("sfda_criteria", "adaptation.criteria", "parts")
feeds = Registry("sfda_feeds", "adaptation.feeds", "parts")
objectives = Registry("sfda_objectives", "adaptation.objectives", "parts")
pipelines = Registry("sfda_pipelines", task_module="task")
predictors = Registry("sfda_predictors", task_module="task")
rules = Registry("sfda_rules", "rules", "task")
stages = Registry("sfda_stages", "adaptation.stages", "parts")
stress = Registry("sfda_stress", "evaluation.stress", "evaluation")
tasks = Registry("sfda_tasks", task_module="task")


def show_to_spacy() -> None:
    """spaCy resolves `@name` in a config by looking for this attribute on its own registry."""
    from spacy.util import registry as spacy_registry

    for one in _ALL:
        setattr(spacy_registry, one.namespace[-1], one)


@cache
def _import_parts(package: str, task_module: str) -> None:
    for name in _modules(f"sfda_spacy.{package}") if package else ():
        import_module(name)
    for folder in _modules("sfda_spacy.tasks", packages=True):
        if (name := f"{folder}.{task_module}") in _modules(folder):
            import_module(name)


def _modules(package: str, packages: bool = False) -> list[str]:
    found = iter_modules(import_module(package).__path__, f"{package}.")
    return [module.name for module in found if module.ispkg or not packages]
