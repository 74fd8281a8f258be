"""Asking the source model, the adapted one and the rules the same questions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from sfda_spacy.adaptation.run import Run
from sfda_spacy.core.records import Annotation, Instance, Record
from sfda_spacy.core.task import Labeller
from sfda_spacy.evaluation.stress.examples import AFFIRMED, NEGATED, Example, Mark
from sfda_spacy.evaluation.stress.suite import System
from sfda_spacy.reporting.evidence import MODEL, PIPELINE, REFERENCE, RULES, SOURCE, Decision

# Those whose rules do the whole task, and so can be a second opinion on a model.
RULED_TASKS = ("negation", "time")


def systems_of(model: Any, run: Run, threshold: float) -> dict[str, System]:
    """Those that the run has. A model computes each answer once, however many systems hold it."""
    labellers = {PIPELINE: run.labeller(model)}
    labellers[PIPELINE].threshold = threshold
    if run.task.name in RULED_TASKS:
        reference = run.task.load_rules([f"sfda.{run.task.name}.v1"])
        if run.terms:
            reference = reference.with_terms(run.terms)
        labellers[REFERENCE] = run.task.labeller(None, reference)
    if run.source is not None:
        labellers[SOURCE] = run.task.labeller(run.remembering(run.source), None)
    if model is not run.source:
        labellers[MODEL] = run.task.labeller(run.remembering(model), None)
    if run.rules is not None and run.task.name in RULED_TASKS:
        labellers[RULES] = run.task.labeller(None, run.rules)
    return {
        name: partial(_answers, labeller, run.task.name) for name, labeller in labellers.items()
    }


def decide(
    instances: Sequence[Instance], systems: Mapping[str, System], run: Run
) -> list[Decision]:
    questions = [question(instance) for instance in instances]
    answers = zip(*(system(questions) for system in systems.values()), strict=True)
    return [
        Decision(dict(zip(systems, row, strict=True)), _cue(instance, run))
        for instance, row in zip(instances, answers, strict=True)
    ]


def question(instance: Instance) -> Example:
    return Example(instance.context, tuple(Mark(*span, AFFIRMED) for span in instance.focus))


def example_of(record: Record) -> Example:
    marks = [Mark(s.start, s.end, NEGATED if s.negated else AFFIRMED) for s in record.spans or ()]
    marks += [Mark(s.start, s.end, s.label) for s in (record.times or ()) + (record.events or ())]
    return Example(record.text, tuple(marks))


def _answers(labeller: Labeller, task: str, examples: Sequence[Example]) -> list[Example]:
    records = [
        Record(e.text, spans=(Annotation(*e.marks[0][:2]),), excerpt=True)
        if task == "negation"
        else Record(e.text)
        for e in examples
    ]
    return [example_of(record) for record in labeller.label(records)] if records else []


def _cue(instance: Instance, run: Run) -> tuple[int, int] | None:
    if run.rules is None or not instance.focus:
        return None
    return run.rules.decide(instance.context, instance.focus)[0].cue
