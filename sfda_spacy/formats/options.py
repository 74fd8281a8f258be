"""What a user can say about an input, and what a job wants from it."""

from __future__ import annotations

import io
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sfda_spacy.core.errors import RecordError, SfdaError, suggest
from sfda_spacy.core.records import Layer, Record
from sfda_spacy.core.task import get_task

from .layers import EVENTS, NEGATION, SPANS, declared, layer_named

ZERO_MEANINGS = ("affirmed", "unscored")

# Readers yield their errors, because a generator that has raised cannot go on to the next record.
Item = Record | RecordError


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """Settings for what cannot be told from the input itself."""

    format: str | None = None
    text_column: str | None = None
    id_column: str | None = None
    label_column: str | None = None
    encoding: str | None = None
    zero_means: str | None = None
    links: str | Path | None = None
    date_column: str | None = None
    day_first: bool = False
    month_first: bool = False

    @property
    def files(self) -> list[Path]:
        """The files that these settings name, which are inputs too."""
        return [] if self.links is None else [Path(self.links)]

    def __post_init__(self) -> None:
        if self.day_first and self.month_first:
            raise SfdaError("Pass --day-first or --month-first, not both.")
        if self.zero_means is not None and self.zero_means not in ZERO_MEANINGS:
            raise SfdaError(
                f'--zero-means cannot be "{self.zero_means}". '
                + suggest(self.zero_means, ZERO_MEANINGS)
            )
        if self.encoding is not None:
            try:
                io.TextIOWrapper(io.BytesIO(), self.encoding)
            except (LookupError, ValueError):
                raise SfdaError(
                    f'--encoding: "{self.encoding}" is not a known encoding. '
                    "Common ones are utf-8, utf-16 and windows-1252."
                ) from None


@dataclass(frozen=True)
class Request:
    """One call of `read_records`, as the reader of each format sees it."""

    options: ReadOptions
    labels: bool
    labels_required: bool
    task: str | None
    passes_labels: bool = False

    @cached_property
    def layer(self) -> Layer | None:
        return None if self.task is None else get_task(self.task).layer

    @cached_property
    def target(self) -> str:
        """The layer that the spans go to, in a format that has only one."""
        return self.layer.links or self.layer.name if self.layer and self.layer.group else SPANS

    @cached_property
    def finds(self) -> bool:
        """Whether the spans of `target` are the task's answer, and not its input."""
        layer = self.layer
        return bool(layer and layer.group and not layer.given and not layer.links)

    @property
    def links(self) -> bool:
        return bool(self.layer and self.layer.links)

    @property
    def events(self) -> bool:
        return self.target == EVENTS

    def owns(self, name: str) -> bool:
        """Whether the layer holds the task's answers. Without a task, every layer may."""
        return self.layer is None or self.layer.name == name

    def reads_answers(self, name: str) -> bool:
        """Whether to read what an earlier run found in a layer, as labels or to pass it on."""
        return self.labels or (self.passes_labels and not self.owns(name))

    def keeps(self, name: str) -> bool:
        """Whether to read a layer of our own output: spans that a task starts from always are."""
        layer = layer_named(name)
        is_input = layer.given or any(other.links == name for other in declared().values())
        return is_input or bool(layer.links) or self.reads_answers(name)

    def attributes(self, name: str) -> Mapping[str, type]:
        """The attributes to read on a layer's spans: the task's own, or else any task's."""
        layer = self.layer if self.layer and self.layer.name == name else declared().get(name)
        return {**NEGATION, **(layer.attributes if layer else {})}
