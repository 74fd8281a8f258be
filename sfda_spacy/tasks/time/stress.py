"""Stress tests for time expressions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import cycle
from random import Random

from sfda_spacy.evaluation.stress.examples import Example, extend, fill, with_clause, wording
from sfda_spacy.evaluation.stress.shared import builtin

_SPARE_SENTENCE = Example("The work is going to plan.")


@builtin("AddDate", "A date added", "competence", "time")
def add_date(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    timeless = [example for example in examples if not example.marks] or [_SPARE_SENTENCE]
    for example, template in zip(cycle(timeless), cycle(wording()["time"]["dates"])):
        yield extend(example, fill(template, random))


@builtin("SwapDate", "Another date in its place", "competence", "time")
def swap_date(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    swaps = wording()["time"]["swaps"]
    for example in examples:
        # One half of "2017/18" cannot change without the other.
        if any(mark.label == "Two-Digit-Year" for mark in example.marks):
            continue
        swapped = example
        for start, end, label in sorted(example.marks, reverse=True):
            old = example.text[start:end]
            # Names replace names, and digits replace digits, so that the date keeps its form.
            fitting = [n for n in swaps.get(label, ()) if n.isdigit() == old.isdigit() and n != old]
            if fitting and (old.isalpha() or (old.isdigit() and len(old) == 4)):
                swapped = swapped.edit(start, end, random.choice(fitting))
        if swapped != example:
            yield swapped


@builtin("LookAlike", "Words and numbers that only look like time", "distraction", "time")
def look_alike(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    for example, template in zip(examples, cycle(wording()["time"]["clauses"])):
        yield with_clause(example, fill(template, random).text, random)
