"""Gathering the evidence for `report.html`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from sfda_spacy.adaptation.run import Run
from sfda_spacy.adaptation.training.balancing import positive_rate
from sfda_spacy.core.records import Instance
from sfda_spacy.evaluation.stress.suite import System, run_stress_tests

from .evidence import MODEL, PIPELINE, REFERENCE, SOURCE, Decision, Evidence
from .run import facts_of, rounds_of
from .systems import decide, systems_of


class _Effort(NamedTuple):
    """How many instances each part of the report may put to a model."""

    sample: int | None
    positives: int
    labelled: int
    each_test: int


_FULL = _Effort(sample=None, positives=60, labelled=100, each_test=44)
# A model that was not trained has predicted nothing yet, and its run should be quick.
_LIGHT = _Effort(sample=100, positives=0, labelled=0, each_test=12)


def gather(model: Any, run: Run, metrics: Mapping[str, Any]) -> Evidence:
    component = metrics["config"]["component"]
    effort = _FULL if run.rounds or run.source is None or model is not run.source else _LIGHT
    systems = systems_of(model, run, component["threshold"])
    sample = decide(run.watched[: effort.sample], systems, run)
    positives = _more_positives(run, sample, systems.get(REFERENCE), effort.positives)
    extra = decide(positives, systems, run)
    stress = run_stress_tests(
        run.task.name,
        [decision.second for decision in sample + extra if decision.settled],
        {name: systems[name] for name in (SOURCE, MODEL, PIPELINE) if name in systems},
        size=effort.each_test,
        seed=run.seed,
        warn=run.warn,
    )
    return Evidence(
        run.task.name,
        sample,
        stress,
        extra=extra,
        labelled=_labelled(run.labelled[: effort.labelled], systems, run),
        own_rules=bool(set(component["rules"]) - set(run.task.builtin_rules)),
        rounds=rounds_of(run),
        rules_rate=_rules_rate(run),
        terms=[(term.text, term.label, term.documents) for term in run.terms],
        guard=run.checks,
        warnings=run.warnings,
        facts=facts_of(metrics, run),
    )


def stress_figures(evidence: Evidence) -> dict[str, Any]:
    return {
        result.name: {
            "kind": result.kind,
            "examples": len(result.examples),
            "passed": {system: sum(result.passes(system)) for system in result.answers},
        }
        for result in evidence.stress
    }


def _more_positives(
    run: Run, sample: list[Decision], rules: System | None, wanted: int
) -> list[Instance]:
    """Where findings are rare, the rules pick more of them from outside the sample."""
    missing = wanted - sum(bool(decision.second.found) for decision in sample)
    if rules is None or missing <= 0:
        return []
    rest = run.instances[len(sample) :]
    answers = rules(list(map(run.task.subject().question, rest)))
    return [item for item, answer in zip(rest, answers, strict=True) if answer.found][:missing]


def _labelled(instances: list[Instance], systems: dict[str, System], run: Run) -> list[Decision]:
    subject = run.task.subject()
    gold = [subject.example(run.task.record(item, run.source.labels)) for item in instances]
    return decide(instances, systems | {REFERENCE: lambda questions: gold}, run)


def _rules_rate(run: Run) -> float | None:
    if run.rules is None or not run.rounds or not run.task.standalone_rules:
        return None
    rules = run.labeller(None)
    return positive_rate(rules.predict(run.watched), rules.labels)
