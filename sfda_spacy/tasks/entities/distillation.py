"""The passages that a student of entities learns from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from sfda_spacy.adaptation.compression.distillation import Distillation
from sfda_spacy.adaptation.training.schedule import Schedule
from sfda_spacy.core.records import Instance
from sfda_spacy.evaluation.stress.examples import Example, Mark

from .decoding import greedy_entities
from .swapping import names_by_type, swapped


class EntityDistillation(Distillation):
    schedule = Schedule(epochs=12, learn_rate=1e-2, warmup=0.02, min_steps=100, max_steps=4000)

    def variants(
        self, own: Sequence[Instance], gate: Any, rules: Any, teacher: Any, random: Random
    ) -> Iterator[Instance]:
        examples = [
            Example(item.context, tuple(Mark(e.start, e.end, e.label) for e in entities))
            for item in own
            if item.target and (entities := greedy_entities(item.target, teacher.labels))
        ]
        names = names_by_type(examples)
        while examples:
            yield Instance(swapped(random.choice(examples), names, random).text)
