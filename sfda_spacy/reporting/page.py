"""The report as one HTML page that needs no script and no network.

Every list and every text is cut to a fixed length, so the page's size does not grow with the input.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from sfda_spacy.evaluation.stress.examples import KINDS
from sfda_spacy.evaluation.stress.suite import StressResult, passes

from . import plots
from .evidence import MODEL, PIPELINE, RULES, SOURCE, Evidence
from .excerpts import pieces
from .templating import environment
from .verdict import OUTCOMES, Verdict

_MOST_EXAMPLES, _MOST_FAILURES, _MOST_ROWS = 40, 20, 200


def render(evidence: Evidence, verdict: Verdict) -> str:
    model = MODEL if evidence.has(MODEL) else SOURCE
    return fill(
        "report.html",
        evidence,
        verdict,
        systems=[system for system in (SOURCE, MODEL, PIPELINE) if evidence.has(system)],
        kinds={
            kind: results
            for kind in KINDS
            if (results := [result for result in evidence.stress if result.kind == kind])
        },
        failures=_failures(evidence.stress),
        changes=_differences(evidence, SOURCE, PIPELINE),
        disputes=_differences(evidence, model, RULES),
        passes=passes,
    )


def fill(template: str, evidence: Any, verdict: Verdict, advice: str = "", **values: Any) -> str:
    """A page that extends `layout.html`."""
    templates = environment()
    templates.filters["percent"] = lambda share, digits=0: f"{share:.{digits}%}"
    templates.filters["number"] = "{:,}".format
    headline, usual = OUTCOMES[verdict.outcome]
    return templates.get_template(template).render(
        evidence=evidence,
        verdict=verdict,
        headline=headline,
        advice=advice or usual,
        pieces=pieces,
        plots=plots,
        most_examples=_MOST_EXAMPLES,
        most_rows=_MOST_ROWS,
        **values,
    )


def _differences(evidence: Evidence, first: str, second: str) -> dict[str, Any] | None:
    if not (evidence.has(first) and evidence.has(second)):
        return None
    return {"first": first, "second": second, "decisions": evidence.differing(first, second)}


def _failures(results: Sequence[StressResult]) -> list[tuple[Any, ...]]:
    """The first two examples of each test that the pipeline fails."""
    failures = []
    for result in results:
        pairs = zip(result.examples, result.answers[PIPELINE], strict=True)
        failures += [(result.title, *pair) for pair in pairs if pair[0].found != pair[1].found][:2]
    return failures[:_MOST_FAILURES]
