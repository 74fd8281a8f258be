"""Gathering the evidence for `report.html`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, NamedTuple, cast

from sfda_spacy.adaptation.run import Run
from sfda_spacy.adaptation.stages.base import describe
from sfda_spacy.adaptation.teaching import is_built_in
from sfda_spacy.adaptation.training.balancing import positive_rate
from sfda_spacy.core.records import Instance
from sfda_spacy.evaluation.stress.suite import StressResult, System, run_stress_tests, subject_of

from .conventions import lessons_of
from .evidence import MODEL, PIPELINE, REFERENCE, SOURCE, Decision, Evidence, RoundPoint
from .systems import decide, second_look, systems_of


class _Effort(NamedTuple):
    """How many instances each part of the report may put to a model."""

    sample: int | None
    positives: int
    labelled: int
    each_test: int


_FULL = _Effort(sample=None, positives=60, labelled=100, each_test=44)
# A run of the source model as it is should be quick.
_LIGHT = _Effort(sample=100, positives=0, labelled=0, each_test=12)
_WIDEST = 2000


def gather(model: Any, run: Run, metrics: Mapping[str, Any] | None = None) -> Evidence:
    """Without `metrics`, it is the evidence on a run that is not over."""
    component = metrics["config"]["component"] if metrics else {}
    threshold = component.get("threshold", run.threshold)
    systems = systems_of(model, run, threshold)
    effort = _LIGHT if _is_baseline(model, run, threshold) else _FULL
    sample = decide(_sample(model, run, threshold), systems, run)
    has_mentions = SOURCE in systems and run.task.takes_mentions
    positives = _more_positives(run, sample, systems.get(REFERENCE), effort.positives)
    extra = decide(positives, systems, run)
    stress = _stress(sample + extra, systems, run, effort.each_test) if run.english else []
    look = None
    # The built-in source is as sure of a clause as of its sentence, so it only repeats its errors.
    can_look = has_mentions and not is_built_in(run.source)
    if can_look and (run.rules is not None or REFERENCE not in systems):
        cues_follow = bool(run.induced) and run.induced.cues_follow
        # Where English rules have read a cue, the model is known to be the weaker judge of scope.
        asked = [item for item in sample if not (item.cue and REFERENCE in systems)]
        look = second_look(asked, systems[SOURCE], cues_follow)
    own_rules = run.own_rules or bool({*component.get("rules", ())} - {*run.task.builtin_rules})
    return Evidence(
        run.task.name,
        sample,
        stress,
        extra=extra,
        labelled=_labelled(run.labelled[: effort.labelled], systems, run),
        own_rules=own_rules,
        rounds=rounds_of(run),
        rules_rate=_rules_rate(run),
        terms=[(term.text, term.label, term.documents) for term in run.terms],
        guard=run.checks,
        warnings=run.warnings,
        facts=facts_of(metrics, run) if metrics else {},
        english=run.english,
        holds_rules=run.rules is not None,
        second_look=look,
        flags=metrics.get("flags", {}) if metrics else {},
        follows_user=bool(own_rules or run.induced_given or run.labels_used),
        induced=run.induced.to_text() if run.induced else "",
        lessons=lessons_of(model, run),
    )


def _stress(
    decisions: list[Decision], systems: dict[str, System], run: Run, size: int
) -> list[StressResult]:
    return run_stress_tests(
        run.task.name,
        [decision.second for decision in decisions if decision.settled],
        {name: systems[name] for name in (SOURCE, MODEL, PIPELINE) if name in systems},
        size=size,
        seed=run.seed,
        warn=lambda message: None if message in run.warnings else run.warn(message),
    )


def flags_learnt(model: Any, run: Run) -> dict[str, dict[str, Any]]:
    """For a pipeline without written rules: how often it sets each flag, and whether at all."""
    if run.rules is not None:
        return {}
    pipeline: Any = run.labeller(model)
    pipeline.threshold = pipeline.threshold if run.threshold is None else run.threshold
    # A baseline's report makes do with too few mentions to say that a flag is never set.
    sample = max(run.monitor_sample, _sample(model, run, run.threshold), key=len)
    records = [run.task.record(item, pipeline.labels) for item in sample]
    before, after = (
        [record.spans[0].attributes for record in labeller.label(records)]
        for labeller in (replace(cast(Any, run.labeller(run.source)), induced=None), pipeline)
    )
    entries = [*run.induced.file.cues, *run.induced.file.headings] if run.induced else []
    rows = {}
    for flag in pipeline.flags.names:
        cues = sum(entry.label == pipeline.flags.ranking[flag] for entry in entries)
        source, count = (sum(bool(one.get(flag)) for one in found) for found in (before, after))
        learnt = bool(count or cues)
        rows[flag] = {"learnt": learnt, "cues": cues, "source": source, "pipeline": count}
    return rows


def _sample(model: Any, run: Run, threshold: float | None) -> list[Instance]:
    """The one sample from which the report counts."""
    if _is_baseline(model, run, threshold):
        return run.monitor_sample[: _LIGHT.sample]
    # Where changed decisions are all the evidence there is, more of them are drawn.
    is_wide = not run.english or (run.induced and not run.rules)
    has_mentions = run.source is not None and run.task.takes_mentions
    return run.instances[:_WIDEST] if is_wide and has_mentions else run.monitor_sample


def _is_baseline(model: Any, run: Run, threshold: float | None) -> bool:
    is_source = model is run.source is not None and not (run.rounds or run.induced)
    return is_source and run.rules is None and threshold in (None, 0, 0.5)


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
    answers = rules(list(map(subject_of(run.task).question, rest)))
    return [item for item, answer in zip(rest, answers, strict=True) if answer.found][:missing]


def _labelled(instances: list[Instance], systems: dict[str, System], run: Run) -> list[Decision]:
    subject, labels = subject_of(run.task), run.labeller(run.source).labels
    gold = [subject.example(run.task.record(item, labels)) for item in instances]
    return decide(instances, systems | {REFERENCE: lambda questions: gold}, run)


def _rules_rate(run: Run) -> float | None:
    if run.rules is None or not run.rounds or not run.task.standalone_rules:
        return None
    rules = run.labeller(None)
    return positive_rate(rules.predict(run.monitor_sample), rules.labels)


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
