"""What a task tells `compress`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from sfda_spacy.core.records import Instance
from sfda_spacy.models.gate import Gate

from ..training.schedule import Schedule
from .variants import word_variants


class Distillation:
    """With `gated`, a few words tell where the model can find something.

    The student's LSTMs have `width` units. It hands over as much of the text as the pipeline needs
    for an F1 of `agreement` against the one with the large model, and at most `max_deferred`.
    Without `hands_over`, no text is set aside to tune that.
    """

    gated = False
    hands_over = True
    variants_for_each = 20
    width = 64
    agreement = 0.95
    max_deferred = 0.12
    schedule = Schedule(epochs=6, learn_rate=1e-2, warmup=0.02, min_steps=100, max_steps=4000)

    def gate_words(self, rules: Any, counts: Counter[str]) -> set[str]:
        """The words that open the gate from the start. `counts` are those of the user's text."""
        return set()

    def variants(
        self, own: Sequence[Instance], gate: Gate | None, rules: Any, teacher: Any, random: Random
    ) -> Iterator[Instance]:
        """Questions beyond the user's own, for the teacher to label. They may never end."""
        if teacher.layout.reads != "pieces":
            return iter(())
        return word_variants(own, teacher.tokenizer.backend_tokenizer, random)

    def drills(self, variants: Iterator[Instance], own: int, rules: Any) -> list[Instance]:
        """Cheap examples with answers, which the student learns first."""
        return []

    def adjust(self, labeller: Any) -> None:
        """Suit the labeller's settings to a student, which has just become its model."""

    def student(self, model: Any, labelled: Sequence[Instance], seed: int) -> Any:
        """A student of the task's own in place of the LSTM, from the teacher's answers."""
        return None
