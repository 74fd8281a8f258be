"""Asking the source model, the adapted one and the rules the same questions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from sfda_spacy.adaptation.run import Run
from sfda_spacy.core.records import Instance
from sfda_spacy.core.task import Labeller
from sfda_spacy.evaluation.stress.examples import Example
from sfda_spacy.evaluation.stress.suite import System

from .evidence import MODEL, PIPELINE, REFERENCE, RULES, SOURCE, Decision


def systems_of(model: Any, run: Run, threshold: float | None) -> dict[str, System]:
    """Those that the run has. A model computes each answer once, however many systems hold it."""
    subject = run.task.subject()
    labellers = {PIPELINE: run.labeller(model)}
    if threshold is not None:
        labellers[PIPELINE].threshold = threshold
    if run.task.standalone_rules and run.english:
        labellers[REFERENCE] = run.task.labeller(None, subject.reference_rules(run))
    if run.source is not None:
        labellers[SOURCE] = run.task.labeller(run.remembering(run.source), None)
    if model is not run.source:
        labellers[MODEL] = run.task.labeller(run.remembering(model), None)
    if run.rules is not None and run.task.standalone_rules:
        labellers[RULES] = run.task.labeller(None, run.rules)
    return {name: partial(answers_of, labeller, subject) for name, labeller in labellers.items()}


def decide(
    instances: Sequence[Instance], systems: Mapping[str, System], run: Run
) -> list[Decision]:
    subject = run.task.subject()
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
