"""What the report says of negation."""

from __future__ import annotations

from typing import Any

from sfda_spacy.core.records import Instance, Offsets
from sfda_spacy.tasks.kinds.attribute.subject import AttributeSubject

from .task import NegationTask


class NegationSubject(AttributeSubject):
    def __init__(self, task: NegationTask) -> None:
        super().__init__(task)
        self.legend = (
            "A mention is orange if now negated, and blue if not. Underlined is the cue that the "
            "rules saw, whether or not it reaches the mention."
        )

    def cue(self, rules: Any, instance: Instance) -> Offsets | None:
        return rules.decide(instance.context, instance.focus)[0].cue
