"""Dotted overrides, such as `--recipe.rounds 2`."""

from __future__ import annotations

import json
from typing import Any

from typer import Context

from sfda_spacy.core.errors import SfdaError, suggest


def parse_overrides(context: Context) -> dict[str, Any]:
    """Read the arguments that no option took. Values are JSON, or else text."""
    overrides = {}
    words = iter(context.args)
    for word in words:
        if not word.startswith("-"):
            raise SfdaError(f'"{word}" is one argument too many. Quote a path that has spaces.')
        name, equals, given = word.partition("=")
        if "." not in name:
            options = [flag for p in context.command.params for flag in p.opts if flag[:2] == "--"]
            raise SfdaError(f"There is no option {name}. {suggest(name, options)}")
        value = given if equals else next(words, None)
        if value is None:
            raise SfdaError(f"{name} needs a value.")
        try:
            overrides[name.lstrip("-")] = json.loads(value)
        except ValueError:
            overrides[name.lstrip("-")] = value
    return overrides
