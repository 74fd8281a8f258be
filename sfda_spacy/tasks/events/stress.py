"""Stress tests for events.

Corpora differ on states, plans and things that did not happen, so the wording holds only what all
of them mark, an action that took place, and what none does.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import cycle
from random import Random

from sfda_spacy.evaluation.stress.examples import Example, extend, fill, with_clause, wording
from sfda_spacy.evaluation.stress.shared import builtin


@builtin("ActionOrThing", "One word as an action and as a thing", "competence", "events")
def action_or_thing(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    for template in cycle(wording()["events"]["sentences"]):
        yield fill(template, random)


@builtin("AddEvent", "An action added", "competence", "events")
def add_event(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    for example, template in zip(examples, cycle(wording()["events"]["actions"])):
        yield extend(example, fill(template, random))


@builtin("StillLife", "A phrase in which nothing happens", "distraction", "events")
def still_life(examples: Sequence[Example], random: Random) -> Iterator[Example]:
    for example, template in zip(examples, cycle(wording()["events"]["things"])):
        yield with_clause(example, fill(template, random).text, random)
