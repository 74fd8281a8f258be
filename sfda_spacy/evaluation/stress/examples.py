"""What a stress test is: a way to make examples with known answers from the user's own text.

The three kinds follow Naik (2022), sections 5.2 and 5.3.3.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import yaml

from sfda_spacy.core.task import all_tasks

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


_CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")
_MARK = re.compile(r"\[(\S+) ([^\]]+)\]")


def wording() -> dict[str, Any]:
    """The shared wording, and each task's under its name."""
    own = {task.name: task.folder / "stress.yml" for task in all_tasks()}
    shared = read_wording(Path(__file__).with_name("shared.yml"))
    return shared | {name: read_wording(path) for name, path in own.items() if path.is_file()}


@cache
def read_wording(path: Path) -> dict[str, Any]:
    return yaml.safe_load(path.read_text(encoding="utf-8"))


def choose(template: str, random: Random) -> str:
    return _CHOICE.sub(lambda match: random.choice(match[1].split("|")), template)


def fill(template: str, random: Random, mention: str = "") -> Example:
    first, *rest = _MARK.split(choose(template, random))
    text, marks = first, []
    for label, words, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        words = words.replace("{m}", mention)
        marks.append(Mark(len(text), len(text) + len(words), label))
        text += words + after
    return Example(text, tuple(marks))


def extend(example: Example, ending: Example) -> Example:
    """Go on with the sentence where its full stop was."""
    stop = max([len(example.text.rstrip(" \t\r\n.,;:!?")), *(mark.end for mark in example.marks)])
    moved = ending.edit(0, 0, example.text[:stop])
    return Example(moved.text + ".", example.marks + moved.marks)


def with_clause(example: Example, clause: str, random: Random) -> Example:
    """Put an unrelated clause before or after the sentence."""
    if random.random() < 0.5:
        return extend(example, Example(f"; {clause}"))
    return example.edit(0, 0, f"{clause[0].upper()}{clause[1:]}; ")
