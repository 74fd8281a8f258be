"""What the report says of assertion."""

from __future__ import annotations

from typing import Any

from sfda_spacy.core.records import Instance, Offsets
from sfda_spacy.tasks.kinds.attribute.subject import AttributeSubject

from .task import AssertionTask


class AssertionSubject(AttributeSubject):
    shows_labels = True
    rate_title = "Mentions with a flag"

    def __init__(self, task: AssertionTask) -> None:
        super().__init__(task)
        self.idea = "each status"
        self.legend = "Each mention has its status beside it. Underlined is the rules' cue."

    def cue(self, rules: Any, instance: Instance) -> Offsets | None:
        [found] = rules.decide(instance.context, instance.focus)
        return found.flags[found.deciding_flag].cue if found.deciding_flag else None
