"""The checks and their verdict. Each check gives a finding, which quotes none of the notes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from typing import Any, Literal

from sfda_spacy.evaluation.stress.suite import passes

from .evidence import MODEL, PIPELINE, REFERENCE, RULES, SOURCE, Evidence, SecondLook

Lean = Literal["for", "against", "broken", "neutral"]

_NAMES = {PIPELINE: "pipeline", MODEL: "adapted model alone"}
# Fewer cases than this may be chance, whatever share they make up.
_FEW = 5
_SMALLEST_GAP = 0.03
# Changes must be worth this share of the source model's finds, about 0.03 in F1.
_SMALLEST_NET = 0.06
_BROKEN_FALL = 0.15
_BROKEN_PASS_RATE = 0.6
_BROKEN_LOST = 0.5


@dataclass(frozen=True)
class Finding:
    check: str
    lean: Lean
    text: str


def stress(evidence: Evidence, system: str) -> Finding:
    """The system against the source model, on the same generated examples."""
    before, after = (passes(evidence.stress, name) for name in (SOURCE, system))
    won = sum(new > old for old, new in zip(before, after, strict=True))
    lost = sum(new < old for old, new in zip(before, after, strict=True))
    lean = _lean(won, lost) if abs(won - lost) >= _SMALLEST_GAP * len(after) else "neutral"
    if lean == "against" and lost - won >= _BROKEN_FALL * len(after):
        lean = "broken"
    return Finding(
        f"{system}_stress",
        lean,
        f"The {_NAMES[system]} passes {_share(after):.0%} of {len(after):,} stress-test examples, "
        f"and the source model {_share(before):.0%}: {won} gained, {lost} lost.",
    )


def competence(evidence: Evidence) -> Finding:
    """Without a source model to compare with, only outright failure shows."""
    passed = passes([result for result in evidence.stress if result.kind == "competence"], PIPELINE)
    return Finding(
        "competence",
        "broken" if _share(passed) < _BROKEN_PASS_RATE else "neutral",
        f"The pipeline passes {_share(passed):.0%} of {len(passed):,} competence examples.",
    )


def direction(evidence: Evidence) -> Finding:
    """Whether the changes move towards the built-in rules or away from them.

    Agreement counts only for a pipeline that has no written rules, and so is judged from outside.
    """
    changed = len(evidence.differing(SOURCE, PIPELINE))
    text = f"The answer changed for {changed:,} of {len(evidence.sample):,} {evidence.units}."
    if not evidence.has(REFERENCE):
        pairs = [(d.answers[SOURCE].found, d.answers[PIPELINE].found) for d in evidence.sample]
        added, dropped = sum(len(b - a) for a, b in pairs), sum(len(a - b) for a, b in pairs)
        text += f" The pipeline adds {added:,} {evidence.finds} and drops {dropped:,}."
        return Finding("direction", "neutral", text)
    towards = away = 0
    for decision in evidence.sample:
        old, new, rules = (decision.answers[name].found for name in (SOURCE, PIPELINE, REFERENCE))
        towards += len((old ^ new) & (old ^ rules))
        away += len((old ^ new) - (old ^ rules))
    lean = _lean(towards, away)
    if evidence.holds_rules and lean != "against":
        return Finding("direction", "neutral", text)
    if changed:
        text += f" The built-in rules side with the pipeline on {towards:,} of the "
        text += f"{towards + away:,} {evidence.subject.changes}."
    return Finding("direction", lean, text)


def second_look(evidence: Evidence, look: SecondLook) -> Finding:
    """Whether the source model, shown less of each sentence, comes round to the changed answers."""
    text = "Asked again about the mention's own clause, the source model accepts "
    drops = f"{sum(look.dropped):,} of the {len(look.dropped):,} {evidence.finds} that were dropped"
    if evidence.has(REFERENCE):
        # Rules in their own language know cues that the model does not, so only drops can tell.
        lean = _lean(sum(look.dropped), len(look.dropped) - sum(look.dropped))
        return Finding("second_look", "neutral" if lean == "for" else lean, f"{text}{drops}.")
    won, count = sum(look.added) + sum(look.dropped), len(look.added) + len(look.dropped)
    finds = sum(len(d.answers[SOURCE].found) for d in evidence.sample)
    lean = _lean(won, count - won) if abs(2 * won - count) >= _SMALLEST_NET * finds else "neutral"
    text += f"{drops}, and {sum(look.added):,} of the {len(look.added):,} that were added."
    return Finding("second_look", lean, text)


def unlearnt(evidence: Evidence) -> list[Finding]:
    flags = ", ".join(flag for flag, row in evidence.flags.items() if not row["learnt"])
    text = (
        f"Not learnt: {flags}. The pipeline set none of these, so such mentions pass for present."
    )
    return [Finding("flags", "neutral", text)] if flags else []


def language() -> Finding:
    text = "The text is not in English, so the stress tests and built-in rules cannot judge it."
    return Finding("language", "neutral", text)


def rate(evidence: Evidence, system: str) -> Finding:
    """Collapse to one answer, or far more or fewer finds than either witness makes."""
    found = evidence.count(system)
    witnesses = {"the source model": SOURCE, "the built-in rules": REFERENCE}
    counts = {title: evidence.count(key) for title, key in witnesses.items() if evidence.has(key)}
    low, high = min(counts.values()), max(counts.values())
    fault, drift = "", evidence.subject.max_drift
    if found == 0 and high >= _FEW:
        fault = " It has collapsed to one answer."
    elif not (low - _FEW) / drift <= found <= (high + _FEW) * drift:
        fault = " That is too far from what was to be expected."
    others = " and ".join(f"{count:,} for {title}" for title, count in counts.items())
    text = f"The {_NAMES[system]} finds {found:,} {evidence.finds}, against {others}.{fault}"
    return Finding(f"{system}_rate", "broken" if fault else "neutral", text)


def settled(evidence: Evidence, system: str) -> Finding:
    """How much the system overturns of what the source model and the built-in rules agree on."""
    decisions = [item for item in (*evidence.sample, *evidence.extra) if item.settled]
    pairs = [(item.answers[REFERENCE].found, item.answers[system].found) for item in decisions]
    total = sum(len(wanted) for wanted, _ in pairs)
    lost = sum(len(wanted - given) for wanted, given in pairs)
    added = sum(bool(given - wanted) for wanted, given in pairs)
    limits = (lost, _BROKEN_LOST * total), (added, evidence.subject.max_added * len(pairs))
    basis = "where the source model and the built-in rules agree"
    if not evidence.has(SOURCE):
        basis = "as the built-in rules label them"
    return Finding(
        f"{system}_settled",
        "broken" if any(count >= max(_FEW, limit) for count, limit in limits) else "neutral",
        f"On {len(pairs):,} {evidence.units} {basis}, the {_NAMES[system]} drops {lost:,} of "
        f"{total:,} {evidence.finds} and adds "
        + (f"{added:,}." if evidence.subject.choices else f"others in {added:,} passages."),
    )


def labels(evidence: Evidence) -> Finding:
    """The worse of pipeline and model against the source, so that rules cannot hide a bad model."""

    def right(system: str) -> int:
        return sum(not item.differ(system, REFERENCE) for item in evidence.labelled)

    before = right(SOURCE)
    after = min(right(system) for system in (PIPELINE, MODEL) if evidence.has(system))
    return Finding(
        "labels",
        "for" if after > before else _lean(0, before - after),
        f"Of {len(evidence.labelled):,} labels that you gave, the pipeline matches "
        f"{right(PIPELINE):,} and the source model {before:,}. Labels that were trained on are "
        "no test of accuracy.",
    )


def guard(checks: Sequence[Mapping[str, Any]]) -> Finding:
    undone = sum(not check["kept"] for check in checks)
    if not checks:
        text = "The recipe trained without the guard."
    elif undone:
        text = f"The guard undid {undone} of {len(checks)} rounds that it checked."
    else:
        text = "The guard found no fault in training."
    return Finding("guard", "neutral", text)


def _lean(won: int, lost: int) -> Lean:
    """A sign test at two standard errors."""
    if abs(won - lost) < max(_FEW, 2 * sqrt(won + lost)):
        return "neutral"
    return "for" if won > lost else "against"


def _share(passed: list[bool]) -> float:
    return sum(passed) / len(passed) if passed else 1.0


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
        found = [competence(evidence) if evidence.english else language()]
        if evidence.own_rules and evidence.has(REFERENCE):
            found += [rate(evidence, PIPELINE), settled(evidence, PIPELINE)]
        broken = any(finding.lean == "broken" for finding in found)
        failed = "unclear" if evidence.follows_user else "broken"
        return Verdict(failed if broken else "no-comparison", found)
    # The model is checked alone too, because strong rules can hide that training ruined it.
    systems = [system for system in (PIPELINE, MODEL) if evidence.has(system)]
    found = [language()]
    if evidence.english:
        found = [stress(evidence, system) for system in systems]
    found.append(direction(evidence))
    if (look := evidence.second_look) and (look.added or look.dropped):
        found.append(second_look(evidence, look))
    if evidence.has(MODEL) or evidence.differing(SOURCE, PIPELINE):
        checks = [rate, settled] if evidence.has(REFERENCE) else [rate]
        health = [check(evidence, system) for check in checks for system in systems]
        found += [f for f in health if f.lean == "broken" or f.check.startswith(PIPELINE)]
    if evidence.labelled:
        found.append(labels(evidence))
    if evidence.rounds:
        found.append(guard(evidence.guard))
    found[:0] = unlearnt(evidence)
    found.sort(key=lambda finding: finding.lean != "broken")
    return Verdict(_outcome(evidence, {finding.check: finding.lean for finding in found}), found)


def _outcome(evidence: Evidence, leans: dict[str, Lean]) -> str:
    if failed := [check for check, lean in leans.items() if lean == "broken"]:
        # The user's labels and rules may teach a meaning that the checks do not share.
        has_sound_model = not any(check.startswith(MODEL) for check in failed)
        is_excused = leans.get("labels") == "for" or (evidence.follows_user and has_sound_model)
        return "unclear" if is_excused else "broken"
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
