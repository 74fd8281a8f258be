"""A student of events. Any verb or noun can be one, so it keeps a third of the teacher's layers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from sfda_spacy.adaptation.compression.distillation import Distillation
from sfda_spacy.adaptation.compression.distilling import lowest_layers
from sfda_spacy.adaptation.training.schedule import Schedule
from sfda_spacy.core.records import Instance

_TEACHER_LAYERS_FOR_EACH = 3
_SCHEDULE = Schedule(epochs=2, learn_rate=3e-4, batch_size=16, min_steps=100, max_steps=2000)


class EventsDistillation(Distillation):
    hands_over = False

    def student(self, model: Any, labelled: Sequence[Instance], seed: int) -> Any:
        return lowest_layers(model, _TEACHER_LAYERS_FOR_EACH, labelled, _SCHEDULE, seed)
