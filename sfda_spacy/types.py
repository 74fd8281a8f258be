"""The data that every layer passes around. All offsets count characters."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from .errors import Place

Offsets = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Annotation:
    """A mention, a time entity or an event in a record's text.

    `negated` is None where it is unknown or unscored. A discontinuous entity lists its pieces in
    `fragments`, and `start` and `end` enclose them. `extra` holds the input's other keys.
    """

    start: int
    end: int
    label: str = ""
    negated: bool | None = None
    score: float | None = None
    cue: str | None = None
    fragments: tuple[Offsets, ...] = ()
    extra: Mapping[str, Any] = field(default_factory=dict)


ORDER_LABELS = ("before", "after", "includes", "is_included", "simultaneous")
CONVERSE_ORDER = {
    "before": "after",
    "after": "before",
    "includes": "is_included",
    "is_included": "includes",
    "simultaneous": "simultaneous",
}


@dataclass(frozen=True, slots=True)
class Relation:
    """How one event lies in time to another. `head` and `tail` are indexes into a record's events.

    An empty `label` marks a pair that is asked about. `basis` is "dates" for an order that follows
    from time cues, and "model" for one that was guessed.
    """

    head: int
    tail: int
    label: str = ""
    score: float | None = None
    basis: str | None = None


@dataclass(frozen=True, slots=True)
class Record:
    """One note, row or document.

    `spans` are the mentions, `times` the time entities, `events` the event triggers in text order,
    and `relations` their order: None means that the input does not say, and an empty tuple that
    there are none. `date` is the day of writing, in ISO 8601. `extra` holds the input's other keys.
    `excerpt` marks text that was already cut to size around its mention, as in the shared task.
    """

    text: str
    id: str | None = None
    spans: tuple[Annotation, ...] | None = None
    times: tuple[Annotation, ...] | None = None
    extra: Mapping[str, Any] = field(default_factory=dict)
    excerpt: bool = False
    place: Place | None = field(default=None, compare=False)
    events: tuple[Annotation, ...] | None = None
    relations: tuple[Relation, ...] | None = None
    date: str | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Scores:
    """A table of units by labels: a prediction, or a target to train on.

    `units` holds one (start, end) row for each row of `probs`, in the order of the text. A target
    can be hard, soft or a set of allowed labels, and abstains on units where `mask` is False.
    """

    units: NDArray[np.int64]
    probs: NDArray[np.float32]
    mask: NDArray[np.bool_]

    @classmethod
    def of(cls, units: Any, probs: Any, mask: Any = None) -> Scores:
        """Build from lists or arrays. Without a mask every unit counts."""
        table = np.asarray(probs, dtype=np.float32)
        counted = np.ones(len(table), dtype=bool) if mask is None else np.asarray(mask, dtype=bool)
        return cls(np.asarray(units, dtype=np.int64).reshape(-1, 2), table, counted)


@dataclass(frozen=True, slots=True, eq=False)
class Instance:
    """One question for a model: a stretch of text, and the spans in it that are asked about.

    `origin` says where the target came from, and `confidence` how sure that was. `document` numbers
    the record that the context was cut from, at character `offset`; it is None for generated text.
    """

    context: str
    focus: tuple[Offsets, ...] = ()
    target: Scores | None = None
    weight: float = 1.0
    domain: str = "target"
    origin: str = ""
    confidence: float = 1.0
    document: int | None = None
    offset: int = 0

    @property
    def key(self) -> tuple[str, tuple[Offsets, ...]]:
        """Equal for instances that ask the same question."""
        return self.context, self.focus


@runtime_checkable
class Predictor(Protocol):
    """Anything that labels instances: a checkpoint, rules, or a combination of them."""

    @property
    def labels(self) -> Sequence[str]: ...

    def predict(self, instances: Sequence[Instance]) -> list[Scores]: ...
