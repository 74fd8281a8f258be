"""Gathering the evidence for the report on an ordering pipeline."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sfda_spacy.adaptation.run import Run
from sfda_spacy.core.console import say
from sfda_spacy.core.pipelines import build_pipeline, components_of
from sfda_spacy.core.records import Instance, Record
from sfda_spacy.core.text import enclosing, sentences
from sfda_spacy.reporting.evidence import PIPELINE, SOURCE
from sfda_spacy.reporting.findings import Verdict
from sfda_spacy.reporting.gathering import facts_of, rounds_of
from sfda_spacy.reporting.subject import Subject

from . import report as ordering
from .labeller import record_of

# Pairs grow with the square of the events, and the solver's time faster still.
_MOST_DOCUMENTS, _MOST_EVENTS = 10, 20


class OrderSubject(Subject):
    shows_labels = False

    def report(
        self, model: Any, run: Run, metrics: Mapping[str, Any]
    ) -> tuple[str, Verdict, dict[str, Any]]:
        say("Ordering a few documents for the report.")
        records = [_question(instance) for instance in run.watched[:_MOST_DOCUMENTS]]
        # The component holds the recipe's settings for the solver and the cues.
        nlp = build_pipeline(run.task, run.labeller(model), metrics["config"]["component"])
        labellers = {PIPELINE: components_of(nlp)["ordering"].labeller}
        if run.source is not None:
            labellers = {SOURCE: run.task.labeller(run.source, None)} | labellers
        evidence = ordering.OrderEvidence(
            {name: labeller.label(records) for name, labeller in labellers.items()},
            rounds=rounds_of(run),
            guard=run.checks,
            warnings=run.warnings,
            facts=facts_of(metrics, run),
        )
        verdict = ordering.judge(evidence)
        return (
            ordering.render(evidence, verdict),
            verdict,
            {"stress": {}, "orders": evidence.figures},
        )


def _question(instance: Instance) -> Record:
    """A document's opening, with all pairs of its events."""
    record = record_of(instance)
    last = max(end for _, end in instance.focus[:_MOST_EVENTS])
    _, end = enclosing(sentences(record.text), last - 1, last)
    return replace(record, text=record.text[:end], events=(record.events or ())[:_MOST_EVENTS])
