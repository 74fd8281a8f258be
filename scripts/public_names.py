"""Writes the signatures of the public names into docs/reference.md. A test compares the two."""

import inspect
import textwrap
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import sfda_spacy

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
HEADING = "## Python names"
FENCE = "```text\n"
PUBLIC = {
    "sfda_spacy": [*sfda_spacy.__all__, "registry"],
    "sfda_spacy.adaptation.objectives": ["unlabelled_windows"],
    "sfda_spacy.evaluation.stress": ["Example", "Mark", "StressTest"],
    "sfda_spacy.tasks.kinds": ["AttributeTask", "TaggingTask", "TextPairTask"],
    "sfda_spacy.tasks.kinds.attribute.component": ["AttributeComponent"],
    "sfda_spacy.tasks.kinds.attribute.task": ["AttributeTask"],
    "sfda_spacy.tasks.kinds.factories": ["factory"],
    "sfda_spacy.tasks.kinds.tagging.component": ["Tagger"],
    "sfda_spacy.temporal.consistency": ["count_triples", "is_consistent"],
    "sfda_spacy.temporal.cues": ["Cues"],
}


def signature(name: str, value: Any) -> str:
    """Parameters and defaults. A class that users extend or are handed shows its name alone."""
    if not (inspect.isfunction(value) or inspect.isclass(value)):
        return name
    if name in ("Run", "SfdaError") or getattr(value, "_is_protocol", False):
        return f"class {name}"
    if inspect.isclass(value) and not {"__init__", "__new__"} & vars(value).keys():
        return f"class {name}"
    found = inspect.signature(value)
    bare = list(map(_bare, found.parameters.values()))
    shown = str(found.replace(parameters=bare, return_annotation=found.empty))
    return "class " * inspect.isclass(value) + name + shown.replace("Ellipsis", "...")


def _bare(parameter: inspect.Parameter) -> inspect.Parameter:
    default = parameter.default
    is_plain = default is parameter.empty or isinstance(default, str | int | float | tuple | None)
    return parameter.replace(annotation=parameter.empty, default=default if is_plain else ...)


def lines() -> Iterator[str]:
    import_module("sfda_spacy.registry")
    for module, names in PUBLIC.items():
        yield module
        for name in sorted(set(names), key=str.casefold):
            text = signature(name, getattr(import_module(module), name))
            yield textwrap.fill(text, 100, initial_indent=" " * 4, subsequent_indent=" " * 8)


def updated(page: str) -> str:
    start = page.index(FENCE, page.index(HEADING)) + len(FENCE)
    return page[:start] + "\n".join(lines()) + page[page.index("\n```", start) :]


if __name__ == "__main__":
    PAGE.write_text(updated(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
