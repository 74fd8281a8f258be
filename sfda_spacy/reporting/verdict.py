"""From the findings to one plain verdict."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from . import findings
from .evidence import MODEL, PIPELINE, REFERENCE, RULES, SOURCE, Evidence
from .findings import Finding

FEWEST_INSTANCES = 50

OUTCOMES = {
    "better": (
        "Probably better than the source model",
        "The checks below favour the new pipeline. Read the changed decisions before you use it.",
    ),
    "worse": (
        "Probably worse than the source model",
        "The checks below favour the source model. Keep it, unless labels show otherwise.",
    ),
    "broken": (
        "Broken: do not use this pipeline",
        "It fails checks that a working one passes. Look for the cause in the recipe and in any "
        "rule files, and adapt again.",
    ),
    "unclear": (
        "Changed, but not clearly better or worse",
        "The checks below are close, or point both ways. An audit can settle it: adapt with "
        "`--recipe source-only` too, label the 200 items that `sfda query --strategy audit "
        "--compare SOURCE-ONLY/model` draws, and pass them to `sfda evaluate`.",
    ),
    "unchanged": (
        "Nothing changed",
        "The pipeline gives the source model's answer on everything that was sampled.",
    ),
    "too-little-evidence": (
        "Too little text to tell",
        f"A verdict needs at least {FEWEST_INSTANCES} distinct mentions or passages.",
    ),
    "no-comparison": (
        "Rules alone: nothing to compare with",
        "This pipeline has no model, so no source model was run.",
    ),
}


@dataclass(frozen=True)
class Verdict:
    outcome: str
    findings: Sequence[Finding]


def judge(evidence: Evidence) -> Verdict:
    if not evidence.has(SOURCE):
        found = [findings.competence(evidence) if evidence.english else findings.language()]
        if evidence.own_rules and evidence.has(REFERENCE):
            found += [findings.rate(evidence, PIPELINE), findings.settled(evidence, PIPELINE)]
        broken = any(finding.lean == "broken" for finding in found)
        return Verdict("broken" if broken else "no-comparison", found)
    # The model is checked alone too, because strong rules can hide that training ruined it.
    systems = [system for system in (PIPELINE, MODEL) if evidence.has(system)]
    found = [findings.language()]
    if evidence.english:
        found = [findings.stress(evidence, system) for system in systems]
    found.append(findings.direction(evidence))
    if (look := evidence.second_look) and (look.added or look.dropped):
        found.append(findings.second_look(evidence, look))
    if evidence.has(MODEL) or evidence.differing(SOURCE, PIPELINE):
        checks = [findings.rate, findings.settled] if evidence.has(REFERENCE) else [findings.rate]
        health = [check(evidence, system) for check in checks for system in systems]
        found += [f for f in health if f.lean == "broken" or f.check.startswith(PIPELINE)]
    if evidence.labelled:
        found.append(findings.labels(evidence))
    if evidence.rounds:
        found.append(findings.guard(evidence.guard))
    found.sort(key=lambda finding: finding.lean != "broken")
    return Verdict(_outcome(evidence, {finding.check: finding.lean for finding in found}), found)


def _outcome(evidence: Evidence, leans: dict[str, findings.Lean]) -> str:
    # The user's labels may teach a meaning that neither the rules nor the stress tests share.
    taught = leans.get("labels") == "for"
    if "broken" in leans.values():
        return "unclear" if taught else "broken"
    changed = evidence.differing(SOURCE, PIPELINE)
    could_change = changed or evidence.has(MODEL) or evidence.has(RULES)
    if could_change and len(evidence.sample) < FEWEST_INSTANCES:
        return "too-little-evidence"
    stress, changes = leans.get("pipeline_stress"), {leans["direction"], leans.get("second_look")}
    if not changed and stress != "against":
        return "unchanged"
    votes = {stress, *changes, leans.get("labels")}
    if "against" in votes:
        # So may the user's own rules, which are meant to depart from the built-in ones.
        excused = evidence.own_rules and stress != "against"
        return "unclear" if "for" in votes or excused else "worse"
    # Generated examples speak alone only where no outside witness can judge the real changes.
    judged = evidence.has(REFERENCE) and not evidence.holds_rules
    return "better" if "for" in changes or (stress == "for" and not judged) else "unclear"
