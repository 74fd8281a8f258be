"""Asking the source model, the adapted one and the rules the same questions.

The source model is also asked about each changed decision with the rest of the sentence cut. A
model that is lost in a long sentence mostly reads its one clause well, in any language that it
knows. Nothing is trained on these answers, and the doubt goes to the source model: a new find must
show in the mention's own clause, and a dropped one must vanish even with its whole list in view.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from sfda_spacy.adaptation.run import Run
from sfda_spacy.core.records import Instance
from sfda_spacy.core.task import Labeller
from sfda_spacy.evaluation.stress.examples import Example
from sfda_spacy.evaluation.stress.suite import System, subject_of

from .evidence import MODEL, PIPELINE, REFERENCE, RULES, SOURCE, Decision, SecondLook


def systems_of(model: Any, run: Run, threshold: float | None) -> dict[str, System]:
    """Those that the run has. A model computes each answer once, however many systems hold it."""
    subject = subject_of(run.task)
    labellers = {PIPELINE: run.labeller(model)}
    if threshold is not None:
        labellers[PIPELINE].threshold = threshold
    if run.task.standalone_rules and run.english:
        labellers[REFERENCE] = run.task.labeller(None, subject.reference_rules(run))
    if run.source is not None:
        labellers[SOURCE] = run.task.labeller(run.cached(run.source), None)
    if model is not run.source:
        labellers[MODEL] = run.task.labeller(run.cached(model), None)
    if run.rules is not None and run.task.standalone_rules:
        labellers[RULES] = run.task.labeller(None, run.rules)
    return {name: partial(answers_of, labeller, subject) for name, labeller in labellers.items()}


def decide(
    instances: Sequence[Instance], systems: Mapping[str, System], run: Run
) -> list[Decision]:
    subject = subject_of(run.task)
    questions = list(map(subject.question, instances))
    answers = zip(*(system(questions) for system in systems.values()), strict=True)
    return [
        Decision(
            dict(zip(systems, row, strict=True)), run.rules and subject.cue(run.rules, instance)
        )
        for instance, row in zip(instances, answers, strict=True)
    ]


def answers_of(labeller: Labeller, subject: Any, examples: Sequence[Example]) -> list[Example]:
    records = list(map(subject.record, examples))
    return list(map(subject.example, labeller.label(records))) if records else []


_MOST_CHANGES = 300
_CLAUSE, _LIST = re.compile(r"[,.;:()、。，；]"), re.compile(r"[.;:()。；]")
# Words kept on the side where cues stand, in a clause and in a list, and on the other side.
_IN_CLAUSE, _IN_LIST, _OTHER_SIDE = 6, 9, 2


def second_look(decisions: Sequence[Decision], source: System, cues_follow: bool) -> SecondLook:
    changed = [item for item in decisions if item.differ(SOURCE, PIPELINE)][:_MOST_CHANGES]
    answers = [item.answers[PIPELINE] for item in changed]
    again = source([_cut(answer, cues_follow) for answer in answers])
    upheld: dict[bool, list[bool]] = {True: [], False: []}
    for answer, second in zip(answers, again, strict=True):
        upheld[bool(answer.found)].append(answer.marks[0].label == second.marks[0].label)
    return SecondLook(upheld[True], upheld[False])


def _cut(example: Example, cues_follow: bool) -> Example:
    text, (start, end, _) = example.text, example.marks[0]
    cue_side = (_CLAUSE, _IN_CLAUSE) if example.found else (_LIST, _IN_LIST)
    left, right = ((_CLAUSE, _OTHER_SIDE), cue_side)[:: 1 if cues_follow else -1]
    first = start - _reach(text[:start][::-1], *left)
    last = end + _reach(text[end:], *right)
    shift = example.edit(0, first, "") if first else example
    return Example(f"{text[first:last]}.", shift.marks, example.background)


def _reach(text: str, boundary: re.Pattern[str], words: int) -> int:
    """The length of the first `words` words before a boundary."""
    found = list(re.finditer(r"\S+", boundary.split(text, maxsplit=1)[0]))[:words]
    return found[-1].end() if found else 0
