"""Gathering the evidence for the report on an ordering pipeline."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..adaptation.run import Run
from ..console import say
from ..reporting import ordering
from ..reporting.evidence import PIPELINE, SOURCE
from ..reporting.verdict import Verdict
from ..types import Annotation, Instance, Record
from .adapt_report_run import facts_of, rounds_of

# Pairs grow with the square of the events, and the solver's time faster still.
_MOST_DOCUMENTS, _MOST_EVENTS = 10, 20


def ordering_report(
    model: Any, run: Run, metrics: Mapping[str, Any]
) -> tuple[str, Verdict, dict[str, Any]]:
    """The page, its verdict, and its figures for `metrics.json`."""
    say("Ordering a few documents for the report.")
    records = [_question(instance) for instance in run.watched[:_MOST_DOCUMENTS]]
    labellers = {PIPELINE: run.labeller(model)}
    if run.source is not None:
        labellers = {SOURCE: run.task.labeller(run.source, None)} | labellers
    evidence = ordering.OrderEvidence(
        {name: labeller.label(records) for name, labeller in labellers.items()},
        rounds=rounds_of(run),
        guard=run.checks,
        warnings=run.warnings,
        facts=facts_of(metrics),
    )
    verdict = ordering.judge(evidence)
    return ordering.render(evidence, verdict), verdict, {"stress": {}, "orders": evidence.figures}


def _question(instance: Instance) -> Record:
    events = sorted(set(instance.focus))[:_MOST_EVENTS]
    return Record(instance.context, events=tuple(Annotation(*at, "EVENT") for at in events))
