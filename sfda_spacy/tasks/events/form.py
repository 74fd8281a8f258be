"""A sheet on which events are marked without a type."""

from __future__ import annotations

from sfda_spacy.core.task import Task
from sfda_spacy.tasks.kinds.tagging.form import MarkupForm
from sfda_spacy.tasks.kinds.tagging.markup import Markup

from .tags import EVENT


class EventsForm(MarkupForm):
    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.markup = Markup("events", "each event as {word}", [EVENT], EVENT)
        self.guide = [
            "In the events column, mark every word that names an event as {word}, and correct "
            "wrong marks.",
            "Then choose done in the label column, also where there is no event, or else unsure.",
        ]
