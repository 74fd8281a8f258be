"""The file of induced rules, which a person can correct and pass back."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any

import yaml
from pydantic import BeforeValidator, ValidationInfo

from sfda_spacy.core.errors import SfdaError, suggest

from ..loading import place_of
from ..schema import Entry, RuleFile, Text, one_of
from .context import WINDOW


def _between(low: float, high: float) -> BeforeValidator:
    def check(value: Any, field: ValidationInfo) -> float:
        with suppress(TypeError, ValueError):
            if low <= (number := float(str(value).replace(",", "."))) <= high:
                return number
        raise ValueError(f'"{field.field_name}" must be a number from {low} to {high}.')

    return BeforeValidator(check)


_ANY_CASE = BeforeValidator(lambda value: str(value).lower())
Number = Annotated[float, _between(-20, 20)]


class CueEntry(Entry):
    words: Text
    label: Text
    direction: Annotated[str, one_of("direction", ("forward", "backward")), _ANY_CASE] = "forward"
    reach: Annotated[int, _between(1, WINDOW)] = 8


class StopEntry(Entry):
    word: Text
    cost: Number = 3.0


class ConventionEntry(Entry):
    words: Text
    place: Annotated[str, one_of("place", ("mention", "cue")), _ANY_CASE] = "mention"
    label: Text
    shift: Number


class CueFile(RuleFile):
    model_weight: Annotated[float, _between(0, 5)] = 0.5
    cues: list[CueEntry] = []
    stops: list[StopEntry] = []
    conventions: list[ConventionEntry] = []


class WordEntry(Entry):
    word: Text
    label: Text
    share: Annotated[float, _between(0, 1)] = 1.0


class WordFile(RuleFile):
    model_weight: Annotated[float, _between(0, 1)] = 0.7
    words: list[WordEntry] = []


def check_labels(name: str, section: str, entries: Iterable[Any], known: Sequence[str]) -> None:
    """Also gives each label the letter case that the model has."""
    spellings = {label.lower(): label for label in known}
    for index, entry in enumerate(entries):
        entry.label = spellings.get(entry.label.lower(), entry.label)
        if entry.label not in known:
            place, advice = place_of(name, section, index), suggest(entry.label, known)
            raise SfdaError(f'{place}: unknown label "{entry.label}". {advice}')


def as_file(header: str, data: Mapping[str, Any]) -> str:
    style: dict[str, Any] = {"allow_unicode": True, "sort_keys": False, "default_flow_style": None}
    return header + yaml.safe_dump(dict(data), width=200, **style)
