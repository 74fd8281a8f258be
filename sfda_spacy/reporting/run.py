"""What every task's report says about the run itself."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from sfda_spacy.adaptation.run import Run
from sfda_spacy.adaptation.stages.base import describe

from .evidence import RoundPoint


def rounds_of(run: Run) -> list[RoundPoint]:
    if not run.rounds:
        return []
    undone = {check["round"] for check in run.checks if not check["kept"]}
    points = [RoundPoint(0, *describe(run.source, run))] if run.source is not None else []
    for number, done in enumerate(run.rounds, start=1):
        labelled = sum(instance.target is not None for instance in done.instances)
        counts = done.steps, labelled, len(done.instances) - labelled, done.from_source
        points.append(RoundPoint(number, done.rate, done.confidence, number not in undone, *counts))
    return points


def facts_of(metrics: Mapping[str, Any]) -> dict[str, str]:
    component, meta = metrics["config"]["component"], metrics["config"].get("meta", {})
    facts = {
        "Recipe": f"{metrics['recipe']}, seed {metrics['seed']}",
        "Method": meta.get("summary"),
        "Source model": metrics["checkpoint"] or "none",
        "Source data": "read in training" if "source" in meta.get("needs", ()) else None,
        "Rules": ", ".join(component.get("rules") or ()) or "none",
        "Threshold": component.get("threshold"),
        "Input": f"{metrics['records']:,} records, {metrics['instances']:,} distinct instances "
        f"used, {metrics['labelled']:,} labelled",
        "Versions": ", ".join(f"{name} {number}" for name, number in metrics["versions"].items()),
    }
    return {name: str(value) for name, value in facts.items() if value not in (None, "")}
