"""Checks a config with confection's schemas, and words its errors."""

from __future__ import annotations

import inspect
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from confection import Schema
from confection.validation import validate_type
from spacy.util import registry

from sfda_spacy.core.errors import Place, SfdaError, suggest

_NULLABLE: dict[str, Any] = {
    "checkpoint.max_length": int | None,
    "checkpoint.markers": str | None,
    "checkpoint.marker_spaces": bool | None,
    "component.rules": list[str] | None,
    "meta.summary": str,
    "meta.needs": list[Literal["labels", "source"]],
    "meta.tasks": list[str] | None,
    "meta.published": float | None,
    "budget.max_examples": int | None,
    "budget.max_rounds": int | None,
    "budget.max_members": int | None,
    "training.batch_size": int,
    "training.max_steps": int | None,
}
_NOUNS = {int: "integer", float: "number", bool: "boolean", str: "string", list: "list"}
_WANTED: dict[Any, str] = {kind: f"a valid {noun}" for kind, noun in _NOUNS.items()}
_WANTED[dict] = "a valid dictionary"


def is_part(value: Any) -> bool:
    return isinstance(value, dict) and any(name.startswith("@") for name in value)


@dataclass
class Checker:
    """Holds settings against their defaults, and parts against their signatures."""

    path: Path
    overrides: Mapping[str, Any]

    def settings(self, section: dict[str, Any], defaults: dict[str, Any], prefix: str = "") -> None:
        for key, value in section.items():
            dotted = prefix + key
            if key not in defaults:
                raise self._error(dotted, f"there is no such setting. {suggest(key, defaults)}")
            if dotted == "component.rules" and isinstance(value, str):
                section[key] = [value]
            elif dotted == "recipe":
                self._part(value, dotted)
            elif isinstance(defaults[key], dict) and dotted != "vars":
                self.settings(value, defaults[key], f"{dotted}.")
            elif isinstance(defaults[key], bool | int | float):
                self._type(dotted, value, type(defaults[key]))
            else:
                self._type(dotted, value, _NULLABLE.get(dotted, Any))

    def _part(self, section: dict[str, Any], dotted: str) -> None:
        """`registry.fill` would refuse the freely named sub-sections that `**kwargs` takes."""
        function = self._function(section, dotted)
        # Of a class, confection would read the annotations of its attributes.
        fields = Schema.from_function(function.__init__ if inspect.isclass(function) else function)
        parameters = inspect.signature(function).parameters
        named = {name: field for name, field in fields.model_fields.items() if name in parameters}
        kinds = {name: field.annotation for name, field in named.items()}
        if is_dataclass(function):  # Inherited fields name types of other modules.
            with suppress(NameError):
                kinds |= get_type_hints(function)
        for key, value in section.items():
            if is_part(value) and (key in named or len(parameters) > len(named)):
                self._part(value, f"{dotted}.{key}")
            elif key in named:
                self._type(f"{dotted}.{key}", value, kinds[key])
            elif not key.startswith("@"):
                advice = suggest(key, named) if named else ""
                raise self._error(f"{dotted}.{key}", f"there is no such setting. {advice}")
        for key, field in named.items():
            if key not in section and field.is_required():
                raise self._error(dotted, f'the setting "{key}" is missing.')
            if isinstance(field.default, bool | int | float | str):
                section.setdefault(key, field.default)

    def _function(self, section: dict[str, Any], dotted: str) -> Any:
        keys = [key for key in section if key.startswith("@")]
        parts = getattr(registry, keys[0][1:], None) if len(keys) == 1 else None
        if parts is None:
            raise self._error(dotted, "it needs one line that names a part, like @sfda_stages.")
        name = str(section[keys[0]])
        if name not in parts:
            advice = suggest(name, parts.get_all())
            cause = f'no part is named "{name}". {advice} Your own parts need --code.'
            raise self._error(f"{dotted}.{keys[0]}", cause)
        return parts.get(name)

    def _type(self, dotted: str, value: Any, kind: Any) -> None:
        if isinstance(kind, str):  # A plugin may name types that exist for type checkers only.
            return
        kinds = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
        # confection lets "2" pass for a number, but hands it on as a string.
        quoted = isinstance(value, str) and kinds[0] in (int, float) and str not in kinds
        if quoted or validate_type(value, kind):
            raise self._error(dotted, _wanted(kinds[0], value))
        if dotted.startswith("budget.") and value is not None and value <= 0:
            raise self._error(dotted, "input should be greater than 0.")

    def _error(self, dotted: str, cause: str) -> SfdaError:
        if dotted in self.overrides:
            return SfdaError(f"--{dotted}: {cause}".strip())
        return SfdaError(f"{Place(str(self.path), self._line(dotted))}: {dotted}: {cause}".strip())

    def _line(self, dotted: str) -> int | None:
        section = ""
        for number, line in enumerate(self.path.read_text("utf-8-sig").splitlines(), start=1):
            if header := re.match(r"\[(.+)\]", line):
                section = header[1]
            if dotted == (section if header else f"{section}.{line.split('=')[0].strip()}"):
                return number
        return None


def _wanted(kind: Any, value: Any) -> str:
    origin, inner = get_origin(kind) or kind, get_args(kind)
    if origin is Literal:
        return f"input should be {' or '.join(', '.join(map(repr, inner)).rsplit(', ', 1))}."
    if origin in (list, dict) and inner and isinstance(value, origin):
        return _wanted(inner[-1], None)
    if getattr(kind, "_is_protocol", False):
        return "it must be a section that names a part."
    return f"input should be {_WANTED.get(origin, kind)}."
