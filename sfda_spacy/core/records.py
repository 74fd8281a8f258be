"""The data that every layer passes around. All offsets count characters."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, runtime_checkable

from .errors import Place

# `find` starts without numpy.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Offsets = tuple[int, int]


# Stands for an argument that was not passed, where None would remove a layer or an attribute.
_KEEP: Any = object()
_NOTHING: Mapping[str, Any] = {}
_set = object.__setattr__


@dataclass(frozen=True, slots=True)
class Layer:
    """How a task's annotations are kept: under `name` in a record and in JSON, and in a Doc.

    `group` is their key in `doc.spans`, and `noun` names one of them in a table. `attributes` gives
    the type of each that the task answers. With `given`, the spans are input and only their
    attributes are answers. A layer that `links` another holds `Relation`s between its annotations.
    `label` is that of an annotation without one, `extensions` names the Span extension of an
    attribute or of "score", and `hint` tells a user where gold labels go.

    A layer without a `group` has no spans: its attributes are the record's. If it names `texts`,
    a record has those keys in `extra`, and its text is their lines joined. `aliases` gives other
    names that the input may have for a text or an attribute. `parsers` read a gold value, or
    raise a ValueError with the cause.
    """

    name: str
    group: str
    noun: str
    attributes: Mapping[str, type] = field(default_factory=dict)
    given: bool = False
    links: str | None = None
    label: str = ""
    extensions: Mapping[str, str] = field(default_factory=dict)
    hint: str = ""
    texts: tuple[str, ...] = ()
    aliases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    parsers: Mapping[str, Callable[[Any], Any]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True, init=False)
class Annotation:
    """A span of a record's text, with what tasks say of it in `attributes`.

    An attribute that is unknown or unscored is absent. A discontinuous span lists its pieces in
    `fragments`, and `start` and `end` enclose them. `extra` holds the input's other keys.
    """

    start: int
    end: int
    label: str
    score: float | None
    fragments: tuple[Offsets, ...]
    extra: Mapping[str, Any]
    attributes: Mapping[str, Any]

    def __init__(
        self,
        start: int,
        end: int,
        label: str = "",
        *,
        score: float | None = None,
        fragments: tuple[Offsets, ...] = (),
        extra: Mapping[str, Any] = _NOTHING,
        attributes: Mapping[str, Any] = _NOTHING,
        negated: bool | None = _KEEP,
        cue: str | None = _KEEP,
    ) -> None:
        """`negated` and `cue` are short for the attributes of those names."""
        if negated is not _KEEP or cue is not _KEEP:
            attributes = _updated(attributes, negated=negated, cue=cue)
        _set(self, "start", start)
        _set(self, "end", end)
        _set(self, "label", label)
        _set(self, "score", score)
        _set(self, "fragments", fragments)
        _set(self, "extra", extra)
        _set(self, "attributes", attributes)

    def with_attributes(self, **values: Any) -> Annotation:
        """None removes one."""
        return replace(self, attributes=_updated(self.attributes, **values))

    def with_extra(self, keys: Mapping[str, Any]) -> Annotation:
        return Annotation(
            self.start,
            self.end,
            self.label,
            score=self.score,
            fragments=self.fragments,
            extra={**self.extra, **keys},
            attributes=self.attributes,
        )

    @property
    def negated(self) -> bool | None:
        return self.attributes.get("negated")

    @property
    def cue(self) -> str | None:
        return self.attributes.get("cue")


OMOP = "OMOP"


class Term(NamedTuple):
    """An `excluded` term is never reported, and hides the shorter terms inside it.

    `system` is the vocabulary that `concept_id` is from, where that is known. An
    `exact` one has no variants. A match near any word or phrase of `unless` is no mention.
    """

    text: str
    concept: str = ""
    concept_id: str | None = None
    excluded: bool = False
    system: str = ""
    exact: bool = False
    unless: tuple[str, ...] = ()
    unit: str = ""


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


def _layer(name: str) -> property:
    return property(lambda record: record.layers.get(name))


@dataclass(frozen=True, slots=True, init=False)
class Record:
    """One note, row or document, with its annotations in named `layers`.

    A layer is absent where the input does not say, and empty where there is nothing. `attributes`
    holds what tasks say of the whole record, and `extra` the input's other keys. `date` is the day
    of writing, in ISO 8601. `excerpt` marks text that was already cut to size around its mention,
    as in the shared task. `sentences` are those that the user's own pipeline has set. `clock` is
    the time of writing, as "14:30". With `day_first`, the text's 3/4/2019 is 3 April. Where the
    note had markup, `text` is without it, and `saved` lets `formats.as_saved` put it back.
    """

    text: str
    id: str | None
    layers: Mapping[str, tuple[Any, ...]]
    attributes: Mapping[str, Any]
    extra: Mapping[str, Any]
    excerpt: bool
    place: Place | None = field(compare=False)
    date: str | None
    sentences: tuple[Offsets, ...] | None
    clock: str | None = field(compare=False)
    day_first: bool = field(compare=False)
    saved: Any = field(compare=False, repr=False)
    if TYPE_CHECKING:  # So that `replace` is known to take them.
        spans: tuple[Annotation, ...] | None
        times: tuple[Annotation, ...] | None
        events: tuple[Annotation, ...] | None
        relations: tuple[Relation, ...] | None
    else:
        spans, times, events, relations = map(_layer, ("spans", "times", "events", "relations"))

    def __init__(
        self,
        text: str,
        id: str | None = None,
        *,
        spans: tuple[Annotation, ...] | None = _KEEP,
        times: tuple[Annotation, ...] | None = _KEEP,
        events: tuple[Annotation, ...] | None = _KEEP,
        relations: tuple[Relation, ...] | None = _KEEP,
        extra: Mapping[str, Any] = _NOTHING,
        excerpt: bool = False,
        place: Place | None = None,
        date: str | None = None,
        layers: Mapping[str, tuple[Any, ...]] = _NOTHING,
        attributes: Mapping[str, Any] = _NOTHING,
        sentences: tuple[Offsets, ...] | None = None,
        clock: str | None = None,
        day_first: bool = False,
        saved: Any = None,
    ) -> None:
        """`spans`, `times`, `events` and `relations` are short for the layers of those names."""
        if not spans is times is events is relations is _KEEP:
            layers = _updated(layers, spans=spans, times=times, events=events, relations=relations)
        _set(self, "text", text)
        _set(self, "id", id)
        _set(self, "layers", layers)
        _set(self, "attributes", attributes)
        _set(self, "extra", extra)
        _set(self, "excerpt", excerpt)
        _set(self, "place", place)
        _set(self, "date", date)
        _set(self, "sentences", sentences)
        _set(self, "clock", clock)
        _set(self, "day_first", day_first)
        _set(self, "saved", saved)

    @property
    def written(self) -> str | None:
        """The date of writing, with its clock time if that is known."""
        return f"{self.date}T{self.clock}" if self.date and self.clock else self.date

    def with_layer(self, name: str, items: Iterable[Any] | None) -> Record:
        """None removes the layer."""
        layers = dict(self.layers)
        if items is None:
            layers.pop(name, None)
        else:
            layers[name] = tuple(items)
        return self._with(layers, self.date, self.clock)

    def with_date(self, date: str | None, clock: str | None) -> Record:
        return self._with(self.layers, date, clock)

    def _with(self, layers: Mapping[str, Any], date: str | None, clock: str | None) -> Record:
        """`replace` takes three times as long, which shows on single sentences."""
        return Record(
            self.text,
            self.id,
            extra=self.extra,
            excerpt=self.excerpt,
            place=self.place,
            date=date,
            layers=layers,
            attributes=self.attributes,
            sentences=self.sentences,
            clock=clock,
            day_first=self.day_first,
            saved=self.saved,
        )


def _updated(old: Mapping[str, Any], /, **changes: Any) -> dict[str, Any]:
    new = dict(old)
    for name, value in changes.items():
        if value is None:
            new.pop(name, None)
        elif value is not _KEEP:
            new[name] = value
    return new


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
        import numpy as np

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
