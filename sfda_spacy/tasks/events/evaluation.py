"""The sheet, report and stress tests of events.

Corpora differ on states, plans and things that did not happen, so the stress tests hold only what
all of them mark, an action that took place, and what none does.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import cycle
from random import Random

from sfda_spacy.core.task import Task
from sfda_spacy.evaluation.stress.examples import Example, extend, fill, with_clause, wording
from sfda_spacy.evaluation.stress.shared import builtin
from sfda_spacy.reporting.subject import Subject
from sfda_spacy.tasks.kinds.tagging.evaluation import Markup, MarkupForm

from .tags import EVENT


class EventsForm(MarkupForm):
    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.markup = Markup("events", "each event as {word}", [EVENT], EVENT)
        self.guide = [
            "In the events column, mark every word that names an event as {word}, and correct "
            "wrong marks.",
            "Then choose done in the label column, also where there is no event, or else unsure.",
        ]


class EventsSubject(Subject):
    # Any ending holds words that some corpus marks as events.
    skipped_tests = ("sfda.LongTail.v1",)
    # Kinds of text differ severalfold in what counts as an event.
    max_drift = 6.0
    caveat = (
        "The checks show whether plain actions are found and whether answers are steady. They "
        "cannot tell whether the pipeline's idea of an event is yours: corpora differ on states, "
        "plans and things that did not happen."
    )
    legend = "The events that differ are in blue."
    shows_labels = False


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
