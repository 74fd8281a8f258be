"""`sfda_events`."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Self

from sfda_spacy.tasks.kinds.tagging.component import Tagger

# One factory serves with and without a model. This file tells rules alone from a lost model.
_RULES_ONLY = "rules-only"


class Events(Tagger):
    """Finds event triggers, which `sfda_negation` and `sfda_event_order` take as their input.

    Sets `doc.spans["sfda_events"]`, with one score a span in the group's `attrs["scores"]`:

        spacy.load("events-out/model")("She fell and was admitted.").spans["sfda_events"]
    """

    task_name = "events"

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        super().to_disk(path, exclude=exclude)
        if self._labeller is not None and self._labeller.model is None:
            Path(path, _RULES_ONLY).touch()
        else:
            Path(path, _RULES_ONLY).unlink(missing_ok=True)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        if Path(path, _RULES_ONLY).exists():
            self.checkpoint = None
        return super().from_disk(path, exclude=exclude)
