"""Negation labels in the spellings that people use."""

from __future__ import annotations

import re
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

    def finish(self) -> None:
        if self.first_zero and not self.has_minus_one and not self.zero_means:
            raise SfdaError(
                f"{self.first_zero}: the labels include 0 but never -1, so 0 is ambiguous: it may "
                'mean "not negated" or "unscored". '
                "Pass --zero-means affirmed or --zero-means unscored."
            )
