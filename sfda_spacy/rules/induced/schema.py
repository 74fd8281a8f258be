"""The file of induced rules, which a person can correct and pass back."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any

import yaml
from pydantic import Field

from sfda_spacy.core.errors import SfdaError, suggest

from ..loading import place_of
from ..schema import Entry, RuleFile, Text, one_of
from .context import WINDOW

Number = Annotated[float, Field(ge=-20, le=20)]


class CueEntry(Entry):
    words: Text
    label: Text
    direction: Annotated[str, one_of("direction", ("forward", "backward"))] = "forward"
    reach: Annotated[int, Field(ge=1, le=WINDOW)] = 8


class StopEntry(Entry):
    word: Text
    cost: Number = 3.0


class ConventionEntry(Entry):
    words: Text
    place: Annotated[str, one_of("place", ("mention", "cue"))] = "mention"
    label: Text
    shift: Number


class CueFile(RuleFile):
    model_weight: Annotated[float, Field(ge=0, le=5)] = 0.5
    cues: list[CueEntry] = []
    stops: list[StopEntry] = []
    conventions: list[ConventionEntry] = []


class WordEntry(Entry):
    word: Text
    label: Text
    share: Annotated[float, Field(ge=0, le=1)] = 1.0


class WordFile(RuleFile):
    model_weight: Annotated[float, Field(ge=0, le=1)] = 0.7
    words: list[WordEntry] = []


def check_labels(name: str, section: str, entries: Iterable[Any], known: Sequence[str]) -> None:
    for index, entry in enumerate(entries):
        if entry.label not in known:
            place, advice = place_of(name, section, index), suggest(entry.label, known)
            raise SfdaError(f'{place}: unknown label "{entry.label}". {advice}')


def as_file(header: str, data: Mapping[str, Any]) -> str:
    style: dict[str, Any] = {"allow_unicode": True, "sort_keys": False, "default_flow_style": None}
    return header + yaml.safe_dump(dict(data), width=200, **style)
