"""Checks rule files with pydantic, and words the first mistake with its file and line."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainValidator,
    StringConstraints,
    ValidationError,
    create_model,
    model_validator,
)

from sfda_spacy.core.errors import SfdaError, suggest

from . import VERSION
from .loading import RuleSet, place_of

Model = TypeVar("Model", bound=BaseModel)
Text = Annotated[str, StringConstraints(pattern=r"\S")]


def as_list(value: Any) -> Any:
    """One text may stand where a list is expected."""
    return [value] if isinstance(value, str) and value else value or []


Texts = Annotated[list[Text], BeforeValidator(as_list)]

_WORDING = {
    "missing": '"{key}" is missing.',
    "list_type": '"{key}" must be a list. Start each entry with "- ".',
    "string": '"{key}" must be text, or a list of texts with none empty. Put quotes round marks.',
    "dict_type": 'expected lines of the form "key: value".',
    "model_type": 'expected lines of the form "key: value".',
    "int": '"{key}" must be a whole number from 0 up.',
    "greater": '"{key}" must be a whole number from 0 up.',
    "bool": '"{key}" must be yes or no.',
}


def one_of(kind: str, known: Collection[str]) -> PlainValidator:
    """For `Annotated[str, ...]`: refuses any other value, and offers the nearest."""
    return PlainValidator(partial(_known, kind, known))


class Entry(BaseModel):
    """A mapping in a rule file. An unknown key is refused, and an empty one counts as absent."""

    model_config = ConfigDict(defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data or {}
        if "version" in cls.model_fields and str(data.get("version", VERSION)) != str(VERSION):
            raise _BadKeyError(
                "version",
                f"these rules have format version {data['version']}, and this release reads "
                f"version {VERSION}. Upgrade sfda_spacy.",
            )
        for key in data:
            if key not in cls.model_fields:
                raise _BadKeyError(
                    key, f'unknown key "{key}". {suggest(str(key), cls.model_fields)}'
                )
        return {key: value for key, value in data.items() if value not in ("", None, [], {})}


class RuleFile(Entry):
    version: int = VERSION


def validate(model: type[Model], name: str, data: Mapping[str, Any]) -> Model:
    """Read the rule set `name`, or raise an `SfdaError`."""
    try:
        return model.model_validate(dict(data))
    except ValidationError as errors:
        error = errors.errors()[0]
    keys, cause = list(error["loc"]), error.get("ctx", {}).get("error")
    if isinstance(cause, _BadKeyError):
        keys.append(cause.key)
    if cause is None:
        wording = (text for kind, text in _WORDING.items() if error["type"].startswith(kind))
        key = next((key for key in reversed(keys) if isinstance(key, str)), "")
        cause = next(wording, '"{key}": {msg}.').format(key=key, msg=error["msg"])
    raise SfdaError(f"{place_of(name, *keys)}: {cause}")


@dataclass(frozen=True)
class WordLists:
    """The format of rule files in which each section is a list of phrases.

    `expand(section, entry)` gives the phrases that an entry stands for, or raises a `ValueError`.
    Under `remove`, phrases with one `key` are the same. `advice` follows a failed removal.
    """

    sections: Sequence[str]
    expand: Callable[[str, Any], list[str]]
    advice: str
    key: Callable[[str], Hashable] = str

    def merge(self, rule_sets: Iterable[RuleSet]) -> dict[str, list[str]]:
        """Each rule set first removes phrases of the sets before it, and then adds its own."""
        merged: dict[str, list[str]] = {section: [] for section in self.sections}
        for name, data in rule_sets:
            entries = dict(validate(self._model, name, data))
            for index, phrases in enumerate(entries["remove"]):
                for phrase in phrases:
                    if not self._remove(merged, self.key(phrase)):
                        place = place_of(name, "remove", index)
                        raise SfdaError(
                            f'{place}: no earlier rule set has "{phrase}". {self.advice}'
                        )
            for section, held in merged.items():
                held += (phrase for phrases in entries[section] for phrase in phrases)
        return {section: list(dict.fromkeys(held)) for section, held in merged.items()}

    def _remove(self, merged: dict[str, list[str]], key: Hashable) -> bool:
        before = sum(map(len, merged.values()))
        for held in merged.values():
            held[:] = [phrase for phrase in held if self.key(phrase) != key]
        return sum(map(len, merged.values())) < before

    @cached_property
    def _model(self) -> type[RuleFile]:
        fields: dict[str, Any] = {
            section: (list[Annotated[Any, PlainValidator(partial(self.expand, section))]], [])
            for section in (*self.sections, "remove")
        }
        return create_model("WordLists", __base__=RuleFile, **fields)


class _BadKeyError(ValueError):
    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


def _known(kind: str, known: Collection[str], value: Any) -> str:
    if not isinstance(value, str) or value not in known:
        raise ValueError(f'unknown {kind} "{value}". {suggest(str(value), known)}')
    return value
