"""The folder that an adaptation leaves: its pipeline, metrics and report."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from platform import python_version
from typing import Any, Protocol, runtime_checkable

import srsly

from sfda_spacy.about import FORMAT_VERSIONS, __version__
from sfda_spacy.adaptation.run import Round, Run
from sfda_spacy.adaptation.training.balancing import background_of, is_positive
from sfda_spacy.core.console import say
from sfda_spacy.core.language import ENGLISH
from sfda_spacy.core.pipelines import LANGUAGES, UNLEARNT, build_pipeline
from sfda_spacy.evaluation.learnt import LEARNT
from sfda_spacy.evaluation.stress.suite import subject_of
from sfda_spacy.formats import write_docbin
from sfda_spacy.formats.terms import TermSource, read_terms
from sfda_spacy.reporting.findings import OUTCOMES
from sfda_spacy.reporting.gathering import flags_learnt
from sfda_spacy.terms.exclusions import EXCLUSIONS, Exclusion, with_exclusions
from sfda_spacy.terms.matching import TermMatcher

from .source import Teachable

_PACKAGES = ("spacy", "spacy-transformers", "thinc", "torch", "transformers")


@runtime_checkable
class WritingFiles(Protocol):
    """A task that adds text files, by name, to the folder of a run."""

    def run_files(self, run: Run) -> Mapping[str, str]: ...


def write_run(
    folder: Path,
    model: Any,
    run: Run,
    header: Mapping[str, Any],
    config: Mapping[str, Any],
    terms: TermSource = None,
    learnt: Sequence[Mapping[str, str]] = (),
    exclusions: Sequence[Exclusion] = (),
) -> dict[str, Any]:
    """Write the pipeline, the pseudo-annotations, the metrics and the report."""
    (folder / "pseudo").mkdir(parents=True)
    labeller: Any = run.task.labeller(model, run.rules)
    labeller.trust, labeller.induced = run.trust, run.induced
    if run.induced is not None:
        run.files["induced.yml"] = run.induced.to_text()
    nlp = build_pipeline(run.task, labeller, config["component"])
    if terms is not None:
        # Not in the config, where the file's path would mean nothing at the next site.
        finder: Any = nlp.add_pipe("sfda_terms", first=True)
        finder.matcher = TermMatcher(with_exclusions(read_terms(terms), exclusions))
    flags = flags_learnt(model, run) if isinstance(run.task, Teachable) else {}
    nlp.meta[UNLEARNT] = [flag for flag, row in flags.items() if not row["learnt"]]
    if nlp.meta[UNLEARNT]:
        run.warn(f"The pipeline never set {', '.join(nlp.meta[UNLEARNT])} in your text.")
    nlp.meta[LANGUAGES] = _languages(model, run)
    if learnt:
        nlp.meta[LEARNT] = list(learnt)
    if exclusions:
        nlp.meta[EXCLUSIONS] = list(map(list, dict.fromkeys(exclusions)))
    nlp.to_disk(folder / "model")
    for number, done in enumerate(run.rounds, start=1):
        distinct = {id(item): item for item in done.instances if item.target is not None}
        records = (run.task.record(item, model.labels) for item in distinct.values())
        write_docbin(records, folder / "pseudo" / f"round-{number:02}.spacy")
    own = run.task.run_files(run) if isinstance(run.task, WritingFiles) else {}
    for name, text in {**own, **run.files}.items():
        (folder / name).write_text(text, encoding="utf-8")
    metrics = {
        "format": FORMAT_VERSIONS["run"],
        **header,
        "versions": {"sfda_spacy": __version__, "python": python_version()}
        | {package: version(package) for package in _PACKAGES},
        "config": config,
        "instances": len(run.instances),
        "labelled": len(run.labelled),
        "labels_used": run.labels_used,
        "labels_seen": run.labels_seen,
        "source_instances": len(run.source_data),
        "rounds": [_counts(n, done, model.labels) for n, done in enumerate(run.rounds, start=1)],
        "trust": run.trust,
        "learnt_terms": len(run.terms),
        "induced_rules": len(run.induced or ()),
        "flags": flags,
        "english": run.english,
        "witnesses": run.witnesses,
        "guard": run.checks,
        "fell_back": run.fell_back,
        "warnings": run.warnings,
    }
    if config["report"]["write"]:
        metrics |= write_report(folder / "report.html", model, run, metrics)
    srsly.write_json(folder / "metrics.json", metrics)
    return metrics


def write_report(path: Path, model: Any, run: Run, metrics: Mapping[str, Any]) -> dict[str, Any]:
    """Write the report, and return those of its figures that belong in `metrics.json`."""
    page, verdict, figures = subject_of(run.task).report(model, run, metrics)
    # JSON input can hold half of a surrogate pair, which UTF-8 has no bytes for.
    path.write_text(page, encoding="utf-8", errors="replace")
    say(f"Verdict, estimated without labels. {OUTCOMES[verdict.outcome][0]}.")
    if verdict.outcome == "unclear":
        say(OUTCOMES["unclear"][1].partition(". ")[2])
    return {
        "verdict": verdict.outcome,
        "findings": [asdict(finding) for finding in verdict.findings],
        **figures,
    }


def _languages(model: Any, run: Run) -> list[str]:
    """Those that the pipeline reads. The user's own rules may be for any."""
    if run.own_rules:
        return []
    learnt = run.languages if model is not None or run.induced else []
    return list(dict.fromkeys([*learnt, *([ENGLISH] if run.rules is not None else [])]))


def _counts(number: int, done: Round, labels: Sequence[str]) -> dict[str, Any]:
    return {
        "round": number,
        "instances": len(done.instances),
        "positive": sum(is_positive(item.target, background_of(labels)) for item in done.instances),
        "origins": dict(Counter(item.origin for item in done.instances)),
        "from_source": done.from_source,
        "steps": done.steps,
        "rate": done.rate,
        "confidence": done.confidence,
    }
