"""What every task's report says about the run itself."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from sfda_spacy.adaptation.run import Run
from sfda_spacy.adaptation.stages.base import describe

from .evidence import RoundPoint

NOT_FOR = (
    "Diagnosis, treatment, or any other decision about one person, unless someone reads the text. "
    "It is no medical device, and has had no clinical validation. Nor is it for text of another "
    "site, language or kind than was read here, or for proving that something is not in a record."
)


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


def facts_of(metrics: Mapping[str, Any], run: Run | None = None) -> dict[str, str]:
    """What a governance board asks. The date is not in `metrics`, which one seed must reproduce."""
    words = sum(len(text.split()) for text in run.texts) if run else 0
    component, meta = metrics["config"]["component"], metrics["config"].get("meta", {})
    facts = {
        "Made": f"{datetime.now(UTC):%Y-%m-%d} (UTC)",
        "Recipe": f"{metrics['recipe']}, seed {metrics['seed']}",
        "Method": meta.get("summary"),
        "Source model": metrics["checkpoint"] or "none",
        "Source data": "read in training" if "source" in meta.get("needs", ()) else None,
        "Rules": ", ".join(component.get("rules") or ()) or "none",
        "Threshold": component.get("threshold"),
        "Input": f"{metrics['records']:,} records, {metrics['instances']:,} distinct instances "
        f"used, {metrics['labelled']:,} labelled",
        "Text read": f"{words:,} words in {len(run.texts):,} records" if run and words else None,
        "Versions": ", ".join(f"{name} {number}" for name, number in metrics["versions"].items()),
        "What counts": (run and run.task.wording.definition) or None,
        "Not to be used for": NOT_FOR,
    }
    return {name: str(value) for name, value in facts.items() if value not in (None, "")}
