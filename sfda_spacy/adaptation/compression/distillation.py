"""What a task tells `compress`, and variants of the user's sentences for a student to learn."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, Protocol, runtime_checkable

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Instance
from sfda_spacy.core.task import Task
from sfda_spacy.models.gate import Gate

from ..training.schedule import Schedule


class Distillation:
    """With `gated`, a few words tell where the model can find something.

    The student's LSTMs have `width` units. It hands over as much of the text as the pipeline needs
    for an F1 of `agreement` against the one with the large model, and at most `max_deferred`.
    With `each_label`, that F1 is asked of every label. Without `hands_over`, no text is set aside
    to tune it.
    """

    gated = False
    hands_over = True
    variants_for_each = 20
    width = 64
    # Above 1, a student also learns how far from a decision the teacher's sure answers are.
    temperature = 1.0
    agreement = 0.95
    each_label = False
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

    def further_questions(
        self, asked: Sequence[Instance], model: Any, random: Random
    ) -> Iterator[Instance]:
        """More questions about the same contexts, where the teacher answers them at no cost."""
        return iter(())

    def drills(self, variants: Iterator[Instance], own: int, rules: Any) -> list[Instance]:
        """Cheap examples with answers, which the student learns first."""
        return []

    def adjust(self, labeller: Any) -> None:
        """Suit the labeller's settings to a student, which has just become its model."""

    def student(self, model: Any, labelled: Sequence[Instance], seed: int) -> Any:
        """A student of the task's own in place of the LSTM, from the teacher's answers."""
        return None


# Longer variants cost the teacher more and teach no more.
MARGIN = 120
_SWAPPED = re.compile(r"\b[a-z]{5,}\b")
_SWAPPED_SHARE = 0.4

Parts = tuple[str, str, str]


@runtime_checkable
class Compressible(Protocol):
    """A task whose model `compress` can make smaller."""

    def distillation(self) -> Distillation: ...


def distillation_of(task: Task) -> Distillation:
    if not isinstance(task, Compressible):
        raise SfdaError(f"A model for the {task.name} task cannot be compressed.")
    return task.distillation()


def word_variants(own: Sequence[Instance], tokenizer: Any, random: Random) -> Iterator[Instance]:
    """Without end: passages in which words give way to the tokenizer's own with the same ending.

    Any verb or noun can be an event, so the student must meet words that the user's text lacks.
    """
    texts = tokenizer.decode_batch([[piece] for piece in range(tokenizer.get_vocab_size())])
    pieces = [(n, text.strip()) for n, text in enumerate(texts) if _SWAPPED.fullmatch(text.strip())]
    spelt = tokenizer.encode_batch([f" {word}" for _, word in pieces], add_special_tokens=False)
    alike = defaultdict(list)
    for (piece, word), encoding in zip(pieces, spelt, strict=True):
        if encoding.ids == [piece]:
            alike[word[-2:]].append(word)

    def swapped(word: re.Match[str]) -> str:
        others = alike.get(word[0][-2:])
        return random.choice(others) if others and random.random() < _SWAPPED_SHARE else word[0]

    while True:
        yield Instance(_SWAPPED.sub(swapped, random.choice(own).context))


def parts_of(item: Instance) -> Parts:
    """The text before, in and after the focus, cut to whole words within the margin."""
    start, end = item.focus[0]
    left, right = item.context[:start], item.context[end:]
    if len(left) > MARGIN:
        left = left[-MARGIN:].split(" ", 1)[-1]
    if len(right) > MARGIN:
        right = right[:MARGIN].rsplit(" ", 1)[0]
    return left, item.context[start:end], right
