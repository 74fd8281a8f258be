"""Stress tests for every task: changes to a sentence that leave its answer as it was."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from random import Random

from sfda_spacy.core import registry

from .examples import EVERY_TASK, Example, StressTest, extend, wording

Make = Callable[[Sequence[Example], Random], Iterable[Example]]

_LINE_WIDTH = 30


def builtin(name: str, title: str, kind: str, *tasks: str) -> Callable[[Make], Make]:
    def register(make: Make) -> Make:
        test = StressTest(title, kind, tasks or (EVERY_TASK,), make)
        registry.stress.register(f"sfda.{name}.v1", func=lambda: test)
        return make

    return register


@builtin("LongTail", "A long, harmless ending", "distraction")
def long_tail(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    for example in examples:
        yield extend(example, Example(random.choice(wording()["tails"])))


@builtin("TypingSlip", "Two letters swapped", "noise")
def typing_slip(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    for example in examples:
        # Slips stay inside longer words, which a reader still knows.
        places = [
            at
            for word in re.finditer(r"[A-Za-z]{5,}", example.text)
            for at in range(word.start() + 1, word.end() - 2)
            if example.text[at] != example.text[at + 1]
            and not any(at + 1 in (mark.start, mark.end) for mark in example.marks)
        ]
        if places:
            at = random.choice(places)
            yield example.edit(at, at + 2, example.text[at : at + 2][::-1])


@builtin("LetterCase", "All capitals, or none", "noise")
def letter_case(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    for example in examples:
        text = random.choice((str.upper, str.lower))(example.text)
        # A few letters, such as ß, change their length.
        if text != example.text and len(text) == len(example.text):
            yield Example(text, example.marks)


@builtin("LineBreaks", "Lines wrapped in mid-sentence", "noise")
def line_breaks(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    for example in examples:
        wrapped, line = example, -random.randrange(_LINE_WIDTH)
        for space in re.finditer(r"(?<=[\w,]) (?=[a-z])", example.text):
            at = space.start()
            if at - line >= _LINE_WIDTH and not any(m.start <= at < m.end for m in example.marks):
                wrapped, line = wrapped.edit(at, at + 1, "\n"), at
        if wrapped != example:
            yield wrapped
