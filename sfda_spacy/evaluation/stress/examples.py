"""What a stress test is: a way to make examples with known answers from the user's own text.

The three kinds follow Naik (2022), sections 5.2 and 5.3.3.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

KINDS = ("competence", "distraction", "noise")
EVERY_TASK = "*"
NEGATED, AFFIRMED = "negated", "affirmed"


class Mark(NamedTuple):
    start: int
    end: int
    label: str


@dataclass(frozen=True, slots=True)
class Example:
    """A text and its answer: one mention with its label, or all that is tagged.

    A mark with the `background` label is no find.
    """

    text: str
    marks: tuple[Mark, ...] = ()
    background: str = field(default=AFFIRMED, compare=False)

    def edit(self, start: int, end: int, new: str) -> Example:
        """Put `new` in place of `text[start:end]`. Marks move with their words."""
        shift = len(new) - (end - start)
        marks = tuple(
            Mark(left + shift * (left >= end), right + shift * (right > start), label)
            for left, right, label in self.marks
        )
        return Example(self.text[:start] + new + self.text[end:], marks, self.background)

    @property
    def found(self) -> frozenset[Mark]:
        return frozenset(mark for mark in self.marks if mark.label != self.background)


@dataclass(frozen=True, slots=True)
class StressTest:
    """`make` is given the user's sentences whose answers are settled, and yields test examples.

    It may yield without end: only the first few dozen distinct examples are used.
    """

    title: str
    kind: str
    tasks: Sequence[str]
    make: Callable[[Sequence[Example], Random], Iterable[Example]]
