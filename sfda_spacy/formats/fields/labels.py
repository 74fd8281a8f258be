"""Labels, attributes and the order of events, in the spellings that people use."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.records import ORDER_LABELS, Annotation, Relation
from sfda_spacy.formats.layers import RELATIONS

from . import columns
from .checks import score

_NEGATED = ("1", "true", "yes", "negated")
_AFFIRMED = ("-1", "false", "no", "affirmed", "not negated")
_MEANINGS: dict[str, bool | None] = (
    dict.fromkeys(_NEGATED, True)
    | dict.fromkeys(_AFFIRMED, False)
    | dict.fromkeys(("0", "", "unscored"))
)
_NUMBER = re.compile(r"\+?(-?[01])(?:[.,]0+)?(?:e\+0+)?")
EVENT = "EVENT"
_SPELLINGS = {
    "before": ("before", "b", "ibefore"),
    "after": ("after", "a", "iafter"),
    "includes": ("includes", "i", "duringinv", "begunby", "endedby"),
    "is_included": ("isincluded", "ii", "during", "begins", "ends"),
    "simultaneous": ("simultaneous", "s", "identity"),
}
_LABELS = {spelling: label for label, spellings in _SPELLINGS.items() for spelling in spellings}
_NO_ORDER = ("vague", "v", "none", "unknown", "overlap")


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


def known_order(written: str) -> str | None:
    """One of the five labels, for its own name, its TimeBank-Dense code or a TimeML relType."""
    return _LABELS.get(columns.key(written))


def order_label(written: Any, place: Place) -> str | None:
    """The label, "" where none is written, and None for a link that gives no order."""
    if written is None or not str(written).strip():
        return ""
    if (label := known_order(str(written))) or columns.key(str(written)) in _NO_ORDER:
        return label
    raise RecordError(
        place, f"the label of a link is none of these: {', '.join(ORDER_LABELS)}, vague."
    )


def relations_from(
    items: Iterable[dict[str, Any]], place: Place, labels: bool, layer: str = RELATIONS
) -> tuple[Relation, ...]:
    """Relations from objects with "head" and "tail". Without `labels`, only the pairs are read."""
    found = []
    for number, item in enumerate(items, 1):
        head, tail = item.get("head"), item.get("tail")
        if type(head) is not int or type(tail) is not int:
            raise RecordError(
                place, f'relation {number} lacks "head" or "tail": the positions of two events.'
            )
        label = str(item.get("label") or "")
        if not labels:
            found.append(Relation(head, tail))
        elif (name := order_label(label, place) if layer == RELATIONS else label) is not None:
            basis = str(item["basis"]) if item.get("basis") else None
            found.append(Relation(head, tail, name, score(item.get("score")), basis))
    return tuple(found)


def relation_fields(relation: Relation) -> dict[str, Any]:
    fields = {name: getattr(relation, name) for name in ("head", "tail", "label", "score", "basis")}
    return {name: value for name, value in fields.items() if value not in (None, "")}


def as_events(spans: Iterable[Annotation]) -> tuple[Annotation, ...]:
    """Spans of any type as triggers. The same words can be marked once for each type."""
    return tuple({(item.start, item.end): replace(item, label=EVENT) for item in spans}.values())
