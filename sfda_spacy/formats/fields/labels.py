"""Labels and other attributes, in the spellings that people use."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from sfda_spacy.core.errors import Place, RecordError, SfdaError

_NEGATED = ("1", "true", "yes", "negated")
_AFFIRMED = ("-1", "false", "no", "affirmed", "not negated")
_MEANINGS: dict[str, bool | None] = (
    dict.fromkeys(_NEGATED, True)
    | dict.fromkeys(_AFFIRMED, False)
    | dict.fromkeys(("0", "", "unscored"))
)
_NUMBER = re.compile(r"\+?(-?[01])(?:[.,]0+)?(?:e\+0+)?")


def _spelling(value: Any) -> str:
    word = "" if value is None else str(value).strip().strip("\"'").lower()
    word = word.replace("\u2212", "-").replace("\u2013", "-").replace("_", " ")
    return number[1] if (number := _NUMBER.fullmatch(word)) else word


def is_label(value: Any) -> bool:
    word = _spelling(value)
    return bool(word) and word in _MEANINGS


def shared_task_label(negated: bool | None) -> str:
    return "0" if negated is None else "1" if negated else "-1"


def _typed(value: Any, kind: type) -> Any:
    """A table holds numbers, lists and objects as text."""
    if isinstance(value, str) and kind is not str:
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if kind is float and type(value) is int:
        return float(value)
    return value if isinstance(value, list if kind is tuple else kind) and value != "" else None


class LabelColumn:
    """Reads the labels of one file, and notices at its end if `0` was ambiguous."""

    def __init__(self, zero_means: str | None) -> None:
        self.zero_means = zero_means
        self.first_zero: Place | None = None
        self.has_minus_one = False

    def read(self, value: Any, place: Place) -> bool | None:
        word = _spelling(value)
        if word not in _MEANINGS:
            raise RecordError(
                place, "the label is none of 1, -1, 0, true, false, Negated and Affirmed."
            )
        self.has_minus_one |= word == "-1"
        if word == "0":
            self.first_zero = self.first_zero or place
            return False if self.zero_means == "affirmed" else None
        return _MEANINGS[word]

    def take(
        self, cells: dict[str, Any], types: Mapping[str, type], place: Place
    ) -> dict[str, Any]:
        """Move the attributes out of `cells`. A value of another type is the user's, and stays."""
        found = {}
        for name in [name for name in cells if name in types]:
            value = (
                self.read(cells[name], place)
                if types[name] is bool
                else _typed(cells[name], types[name])
            )
            if value is not None or types[name] is bool or cells[name] in (None, ""):
                del cells[name]
            if value is not None:
                found[name] = value
        return found

    def finish(self) -> None:
        if self.first_zero and not self.has_minus_one and not self.zero_means:
            raise SfdaError(
                f"{self.first_zero}: the labels include 0 but never -1, so 0 is ambiguous: it may "
                'mean "not negated" or "unscored". '
                "Pass --zero-means affirmed or --zero-means unscored."
            )
