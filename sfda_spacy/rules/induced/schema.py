"""The file of induced rules, which a person can correct and pass back."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any

import yaml
from pydantic import BeforeValidator, ValidationInfo

from sfda_spacy.core.errors import SfdaError, suggest

from ..loading import place_of
from ..schema import Entry, RuleFile, Text, Texts, one_of
from .context import WINDOW


def _between(low: float, high: float) -> BeforeValidator:
    def check(value: Any, field: ValidationInfo) -> float:
        with suppress(TypeError, ValueError):
            if low <= (number := float(str(value).replace(",", "."))) <= high:
                return number
        raise ValueError(f'"{field.field_name}" must be a number from {low} to {high}.')

    return BeforeValidator(check)


_ANY_CASE = BeforeValidator(lambda value: str(value).lower())
_PLACES = ("before", "after", "cue", "section", "mention")
Number = Annotated[float, _between(-20, 20)]


class CueEntry(Entry):
    words: Text
    label: Text
    direction: Annotated[str, one_of("direction", ("forward", "backward")), _ANY_CASE] = "forward"
    reach: Annotated[int, _between(1, WINDOW)] = 8


class StopEntry(Entry):
    """Without a label, it stops every cue."""

    word: Text
    cost: Number = 3.0
    label: str = ""


class HeadingEntry(Entry):
    words: Text
    label: Text


class ConventionEntry(Entry):
    words: Text
    place: Annotated[str, one_of("place", _PLACES), _ANY_CASE] = "mention"
    reach: Annotated[int, _between(1, WINDOW)] = WINDOW
    label: Text
    shift: Number


class LabelledEntry(Entry):
    """The hashes of labelled `rows` that have some flags and lack others."""

    has: Texts = []
    lacks: Texts = []
    salt: Text
    rows: Text


class CueFile(RuleFile):
    """Rules for a `language` other than English stand in the place of the written ones."""

    language: str = ""
    model_weight: Annotated[float, _between(0, 5)] = 0.5
    log_odds_without_cue: Number = -2.4
    cues: list[CueEntry] = []
    headings: list[HeadingEntry] = []
    stops: list[StopEntry] = []
    line_break_cost: Number = 0.0
    conventions: list[ConventionEntry] = []
    labelled: list[LabelledEntry] = []


class WordEntry(Entry):
    word: Text
    label: Text
    share: Annotated[float, _between(0, 1)] = 1.0


class WordFile(RuleFile):
    model_weight: Annotated[float, _between(0, 1)] = 0.7
    words: list[WordEntry] = []


def holds_cues(data: Mapping[str, Any]) -> bool:
    """Whether a rule file is one of induced cues, and not of written rules."""
    lists = (data.get(name) for name in ("cues", "headings", "conventions"))
    return "model_weight" in data or any(
        isinstance(entries, list) and any(isinstance(e, dict) and "words" in e for e in entries)
        for entries in lists
    )


def check_labels(
    name: str,
    section: str,
    entries: Iterable[Any],
    known: Sequence[str],
    other_names: Mapping[str, str] | None = None,
) -> None:
    """Also gives each label the letter case that the model has."""
    spellings = {**(other_names or {}), **{label.lower(): label for label in known}}
    for index, entry in enumerate(entries):
        entry.label = spellings.get(entry.label.lower(), entry.label)
        if entry.label and entry.label not in known:
            place, advice = place_of(name, section, index), suggest(entry.label, known)
            raise SfdaError(f'{place}: unknown label "{entry.label}". {advice}')


def as_file(header: str, data: Mapping[str, Any]) -> str:
    style: dict[str, Any] = {"allow_unicode": True, "sort_keys": False, "default_flow_style": None}
    return header + yaml.safe_dump(dict(data), width=200, **style)
