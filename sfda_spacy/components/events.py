"""`sfda_events`."""

from __future__ import annotations

from collections.abc import Sequence

from ..docs import EVENTS
from ..types import Annotation, Record
from .tagger import Tagger


class Events(Tagger):
    """Finds event triggers, which `sfda_negation` and `sfda_event_order` take as their input.

    Sets `doc.spans["sfda_events"]`, with one score a span in the group's `attrs["scores"]`:

        spacy.load("events-out/model")("She fell and was admitted.").spans["sfda_events"]
    """

    task_name = "events"
    group = EVENTS

    def _found(self, record: Record) -> Sequence[Annotation]:
        return record.events or ()
