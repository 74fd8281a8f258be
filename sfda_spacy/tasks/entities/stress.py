"""Stress tests for entities. The types are the model's own, so the names come from the text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import cycle
from random import Random

from sfda_spacy.evaluation.stress.examples import Example, Mark, choose, extend, wording
from sfda_spacy.evaluation.stress.shared import builtin

from .swapping import names_by_type, swapped


@builtin("SwapName", "Another name of the same type", "competence", "entities")
def swap_name(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    names = names_by_type(examples)
    for example in examples:
        if (changed := swapped(example, names, random)) != example:
            yield changed


@builtin("RepeatName", "A name mentioned again", "competence", "entities")
def repeat_name(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    for example, template in zip(examples, cycle(wording()["entities"]["repeats"])):
        if example.marks:
            start, end, label = random.choice(example.marks)
            before, after = template.split("{m}")
            again = Mark(len(before), len(before) + end - start, label)
            yield extend(example, Example(before + example.text[start:end] + after, (again,)))


@builtin("Capitals", "Capitals on words that are no names", "distraction", "entities")
def capitals(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    for example, template in zip(examples, cycle(wording()["entities"]["headings"])):
        yield example.edit(0, 0, choose(template, random))


@builtin("LowerName", "A name without its capitals", "noise", "entities")
def lower_name(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    for example in examples:
        titled = [
            m for m in example.marks if re.search("[A-Z][a-z]", example.text[m.start : m.end])
        ]
        if titled:
            start, end, _ = random.choice(titled)
            yield example.edit(start, end, example.text[start:end].lower())
