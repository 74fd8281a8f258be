"""What a user can say about an input, and what a job wants from it."""

from __future__ import annotations

import io
from dataclasses import dataclass
from pathlib import Path

from sfda_spacy.core.errors import RecordError, SfdaError, suggest
from sfda_spacy.core.records import Record

ZERO_MEANINGS = ("affirmed", "unscored")
EVENT_TASKS = ("events", "ordering")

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

    @property
    def files(self) -> list[Path]:
        """The files that these settings name, which are inputs too."""
        return [] if self.links is None else [Path(self.links)]

    def __post_init__(self) -> None:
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


@dataclass(frozen=True, slots=True)
class Request:
    """One call of `read_records`, as the reader of each format sees it."""

    options: ReadOptions
    labels: bool
    labels_required: bool
    task: str | None
    passes_labels: bool = False

    @property
    def events(self) -> bool:
        """Whether a format's spans are events, and not mentions or time entities."""
        return self.task in EVENT_TASKS

    def reads_answers(self, task: str) -> bool:
        """Whether to read what an earlier run found for `task`, as labels or to pass it on."""
        return self.labels or (self.passes_labels and self.task not in (None, task))
