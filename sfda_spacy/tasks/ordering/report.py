"""The report on an ordering pipeline. With no labels or rules to judge by, it only describes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, zip_longest
from typing import Any, NamedTuple

from sfda_spacy.adaptation.run import Run
from sfda_spacy.core.console import say
from sfda_spacy.core.pipelines import build_pipeline, components_of
from sfda_spacy.core.records import ORDER_LABELS, Annotation, Instance, Record
from sfda_spacy.core.task import get_task
from sfda_spacy.core.text import enclosing, sentences
from sfda_spacy.evaluation.stress.examples import Example, Mark
from sfda_spacy.evaluation.stress.suite import subject_of
from sfda_spacy.reporting import findings
from sfda_spacy.reporting.evidence import PIPELINE, SOURCE, RoundPoint
from sfda_spacy.reporting.findings import Finding, Verdict
from sfda_spacy.reporting.gathering import facts_of, rounds_of
from sfda_spacy.reporting.page import fill
from sfda_spacy.reporting.subject import Subject

from .evaluation import consistency, in_words, ordered_pairs
from .labeller import record_of

_FEWEST_PAIRS = 50
_ADVICE = {"unclear": "No check can tell a better order from a worse one. Only labels can."}


class Change(NamedTuple):
    text: str
    old: Annotation
    new: Annotation

    @property
    def excerpts(self) -> list[Example]:
        """The sentences of the two events: one, if they share it."""
        stretches = sentences(self.text)
        places = [(enclosing(stretches, *event), event) for event in self.new.fragments]
        return [
            Example(
                self.text[left:right],
                tuple(Mark(a - left, b - left, "EVENT") for at, (a, b) in places if at[0] == left),
            )
            for left, right in dict.fromkeys(at for at, _ in places)
        ]


@dataclass(frozen=True)
class OrderEvidence:
    """`answers` holds the same documents as each system ordered them."""

    answers: Mapping[str, Sequence[Record]]
    rounds: Sequence[RoundPoint] = ()
    guard: Sequence[Mapping[str, Any]] = ()
    warnings: Sequence[str] = ()
    facts: Mapping[str, str] = field(default_factory=dict)
    task: str = "ordering"

    @cached_property
    def subject(self) -> Any:
        return subject_of(get_task(self.task))

    @cached_property
    def changes(self) -> list[Change]:
        """Taken from the documents in turn, so that the first few show all of them."""
        found = []
        for old, new in zip(self.answers.get(SOURCE, ()), self.answers[PIPELINE], strict=False):
            before = {pair.fragments: pair for pair in ordered_pairs(old)}
            both = ((before.get(pair.fragments, pair), pair) for pair in ordered_pairs(new))
            found.append([Change(new.text, a, b) for a, b in both if a.label != b.label])
        return [change for change in chain(*zip_longest(*found)) if change]

    @cached_property
    def figures(self) -> dict[str, dict[str, Any]]:
        return {system: _figures(records) for system, records in self.answers.items()}


def judge(evidence: OrderEvidence) -> Verdict:
    figures = evidence.figures
    pairs = figures[PIPELINE]["pairs"]
    found = [_variety(figures), *(_consistency(system, row) for system, row in figures.items())]
    if SOURCE in figures:
        text = f"The order changed for {len(evidence.changes):,} of {pairs:,} pairs."
        found.append(Finding("direction", "neutral", text))
    if evidence.rounds:
        found.append(findings.guard(evidence.guard))
    if found[0].lean == "broken":
        return Verdict("broken", found)
    if SOURCE not in figures:
        return Verdict("no-comparison", found)
    return Verdict("unclear" if evidence.changes else "unchanged", found)


def render(evidence: OrderEvidence, verdict: Verdict) -> str:
    return fill("ordering.html", evidence, verdict, _ADVICE.get(verdict.outcome, ""))


def _figures(records: Sequence[Record]) -> dict[str, Any]:
    pairs = [pair for record in records for pair in ordered_pairs(record)]
    seen = Counter(pair.label for pair in pairs)
    return {
        "pairs": len(pairs),
        "from_dates": sum(pair.extra["basis"] == "dates" for pair in pairs),
        "labels": {label: seen[label] for label in ORDER_LABELS},
        **consistency(records),
    }


def _consistency(system: str, figures: Mapping[str, Any]) -> Finding:
    name = "source model" if system == SOURCE else system
    return Finding(f"{system}_consistency", "neutral", f"With the {name}, {in_words(figures)}.")


def _variety(figures: Mapping[str, Mapping[str, Any]]) -> Finding:
    """One answer for every pair is always consistent, and says nothing."""
    pairs, labels = figures[PIPELINE]["pairs"], figures[PIPELINE]["labels"]
    label = max(labels, key=labels.get)
    text = (
        f'The pipeline\'s commonest answer is "{label}", for {labels[label]:,} of {pairs:,} pairs.'
    )
    varied = SOURCE in figures and max(figures[SOURCE]["labels"].values()) < 0.9 * pairs
    if varied and labels[label] == pairs >= _FEWEST_PAIRS:
        return Finding("pipeline_rate", "broken", f"{text} It has collapsed to one answer.")
    return Finding("pipeline_rate", "neutral", text)


# Pairs grow with the square of the events, and the solver's time faster still.
_MOST_DOCUMENTS, _MOST_EVENTS = 10, 20


class OrderSubject(Subject):
    shows_labels = False

    def report(
        self, model: Any, run: Run, metrics: Mapping[str, Any]
    ) -> tuple[str, Verdict, dict[str, Any]]:
        say("Ordering a few documents for the report.")
        records = [_question(instance) for instance in run.monitor_sample[:_MOST_DOCUMENTS]]
        # The component holds the recipe's settings for the solver and the cues.
        nlp = build_pipeline(run.task, run.labeller(model), metrics["config"]["component"])
        labellers = {PIPELINE: components_of(nlp)["ordering"].labeller}
        if run.source is not None:
            labellers = {SOURCE: run.task.labeller(run.source, None)} | labellers
        evidence = OrderEvidence(
            {name: labeller.label(records) for name, labeller in labellers.items()},
            rounds=rounds_of(run),
            guard=run.checks,
            warnings=run.warnings,
            facts=facts_of(metrics, run),
        )
        verdict = judge(evidence)
        return (
            render(evidence, verdict),
            verdict,
            {"stress": {}, "orders": evidence.figures},
        )


def _question(instance: Instance) -> Record:
    """A document's opening, with all pairs of its events."""
    record = record_of(instance)
    last = max(end for _, end in instance.focus[:_MOST_EVENTS])
    _, end = enclosing(sentences(record.text), last - 1, last)
    return replace(record, text=record.text[:end], events=(record.events or ())[:_MOST_EVENTS])
