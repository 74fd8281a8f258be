"""The report as one HTML page that needs no script and no network.

Every list and every text is cut to a fixed length, so the page's size does not grow with the input.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from sfda_spacy.core.records import Offsets
from sfda_spacy.evaluation.stress.examples import KINDS, Example, Mark
from sfda_spacy.evaluation.stress.suite import StressResult, passes

from . import plots
from .evidence import MODEL, PIPELINE, RULES, SOURCE, Evidence
from .findings import OUTCOMES, Verdict
from .templating import environment

_MOST_EXAMPLES, _MOST_FAILURES, _MOST_ROWS = 40, 20, 200
_MOST_CHANGES = 20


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
        most_changes=_MOST_CHANGES,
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


_MARGIN = 140
_LONGEST = 480
_LONGEST_WORD = 30


class Piece(NamedTuple):
    """`stressed` is set on the marks that the reader is meant to look at."""

    text: str
    label: str = ""
    cue: bool = False
    stressed: bool = False


def pieces(example: Example, focus: Iterable[Mark], cue: Offsets | None = None) -> list[Piece]:
    """The text around the `focus` marks, which may belong to another answer to the same text."""
    focus = set(focus)
    first = min((mark.start for mark in focus), default=0)
    last = max((mark.end for mark in focus), default=0)
    start = max(0, first - _MARGIN)
    end = min(len(example.text), last + _MARGIN, start + _LONGEST)
    if start:
        start = example.text.find(" ", start, min(first, start + _LONGEST_WORD)) + 1 or start
    if end < len(example.text):
        space = example.text.rfind(" ", end - _LONGEST_WORD, end + 1)
        end = end if space < 0 else space
    edges = [edge for mark in example.marks for edge in mark[:2]] + list(cue or ())
    cuts = sorted({start, end, *(edge for edge in edges if start < edge < end)})
    found = [Piece("… ")] if start else []
    for left, right in pairwise(cuts):
        mark = next((mark for mark in example.marks if mark.start <= left < mark.end), None)
        in_cue = cue is not None and cue[0] <= left < cue[1]
        found.append(
            Piece(example.text[left:right], mark.label if mark else "", in_cue, mark in focus)
        )
    return found + ([Piece(" …")] if end < len(example.text) else [])
