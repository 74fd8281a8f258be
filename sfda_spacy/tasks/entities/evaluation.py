"""The scorer, report and stress tests of entities.

Scores are coarse or fine, across two sets of types (Naik 2022, section 2.6.1). The types are the
model's own, so the stress tests take their names from the text.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import cycle
from random import Random
from typing import Any

from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.evaluation.scoring import Comparison, Outcome
from sfda_spacy.evaluation.stress.examples import Example, Mark, choose, extend, wording
from sfda_spacy.evaluation.stress.shared import builtin
from sfda_spacy.reporting.subject import Subject
from sfda_spacy.tasks.kinds.tagging.evaluation import SpanScorer

ANY_TYPE = "ENTITY"


class EntityScorer(SpanScorer):
    def comparable(
        self, gold: Sequence[Record], predicted: Sequence[Record], options: Comparison
    ) -> tuple[Sequence[Record], Sequence[Record]]:
        """A label map renames the types of both sides.

        Not counted are a span whose type maps to nothing, a find inside such a gold span, and a
        find of a type that neither the map's targets nor the gold data have.
        """
        if options == Comparison():
            return gold, predicted
        wanted_types, found_types = (
            {span.label for record in side for span in self._spans(record)}
            for side in (gold, predicted)
        )
        names = _respelt(options.label_map or {}, wanted_types, found_types)

        def renamed(record: Record, spans: Iterable[Annotation]) -> Record:
            if self.layer not in record.layers:
                return record
            named = ((span, names.get(span.label, span.label)) for span in spans)
            kept = (
                replace(s, label=ANY_TYPE if options.coarse else n)
                for s, n in named
                if n is not None
            )
            return record.with_layer(self.layer, kept)

        scored = {*(names.get(name, name) for name in wanted_types), *names.values()}
        answers = []
        for wanted, given in zip(gold, predicted, strict=True):
            blanks = [span for span in self._spans(wanted) if names.get(span.label, "") is None]
            counted = (
                span
                for span in self._spans(given)
                if (not names or names.get(span.label, span.label) in scored)
                and not any(b.start <= span.start and span.end <= b.end for b in blanks)
            )
            answers.append(renamed(given, counted))
        return [renamed(record, self._spans(record)) for record in gold], answers

    def details(self, items: Sequence[Outcome], answers: Sequence[Record]) -> dict[str, Any]:
        found = {item.span.label for item in items if item.predicted}
        wanted = {item.span.label for item in items if item.gold}
        return {"types_never_found": sorted(wanted - found)}

    def remarks(self, result: Mapping[str, Any]) -> Iterable[str]:
        if missed := result.get("types_never_found"):
            yield (
                f"The pipeline found no {', '.join(missed)}. If it has other names for these "
                "types, pass --label-map, or score the spans alone with --coarse."
            )

    def _spans(self, record: Record) -> Sequence[Annotation]:
        return record.layers.get(self.layer, ())


def _respelt(
    names: Mapping[str, str | None], wanted: set[str], found: set[str]
) -> dict[str, str | None]:
    """The map with types as the data spells them. Letter case and outer spaces do not matter."""

    def spelt(name: str, *sides: set[str]) -> str:
        known = [label for side in sides for label in sorted(side)]
        alike = (label for label in known if label.casefold() == name.strip().casefold())
        return name if name in known else next(alike, name.strip())

    return {spelt(old, wanted, found): new and spelt(new, found) for old, new in names.items()}


class EntitySubject(Subject):
    idea = "an entity"
    caveat = (
        "The stress tests start from sentences on which the source model and the pipeline agree, "
        "and cannot tell whether your types and span boundaries are the model's."
    )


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
