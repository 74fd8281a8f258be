"""New sentences from old ones: each name gives way to another of its type."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from random import Random

from sfda_spacy.evaluation.stress.examples import Example


def names_by_type(examples: Iterable[Example]) -> dict[str, list[str]]:
    names = defaultdict(set)
    for example in examples:
        for start, end, label in example.marks:
            names[label].add(example.text[start:end])
    return {label: sorted(held) for label, held in names.items()}


def swapped(
    example: Example, names: Mapping[str, Sequence[str]], random: Random, share: float = 1.0
) -> Example:
    for start, end, label in sorted(example.marks, reverse=True):
        if random.random() < share:
            example = example.edit(start, end, random.choice(names[label]))
    return example
