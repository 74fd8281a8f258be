"""How far the model and each group of verdicts can be trusted.

A model that misses the rules' sure verdicts gets no weight in what is doubtful. The label model's
consensus, and the user's labels, then show in which groups the model may overrule the rules.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from sfda_spacy.adaptation.run import Run
from sfda_spacy.adaptation.stages.base import needed
from sfda_spacy.adaptation.stages.witnesses import ramp, updated_rate
from sfda_spacy.core.records import Instance, Predictor

from .labeller import GROUPS, PRIOR_TRUST, log_odds, negated_probs

# One error of the rules may be a slip of the person who labelled.
_FEWEST_ERRORS = 2
_LOWEST_BAR_FOR_NEGATING = 0.85
# How sure the model must be to overrule a verdict, the most cautious first.
_BAR_STEPS = (0.999, 0.98, 0.95, 0.9, 0.8)
_MOST_LABELS = 1000


def estimate(model: Any, run: Run, per_group: int) -> dict[str, float]:
    model, sample = run.remembering(needed(model)), run.stratified(per_group)
    rules = run.labeller(None)
    groups = np.array(rules.groups(sample))

    def share_negated(predictor: Predictor, group: str, otherwise: float) -> float:
        members = [sample[index] for index in np.flatnonzero(groups == group)]
        said = negated_probs(predictor.predict(members)) > 0.5
        return (said.sum() + 2 * otherwise) / (len(said) + 2)

    trust = dict(PRIOR_TRUST)
    # The source's recall, because the adapted model was taught these very verdicts.
    recall = share_negated(run.remembering(run.source), "sure-yes", 1.0)
    specificity = 1 - share_negated(model, "none", 0.0)
    say = min(ramp(recall, 0.75), ramp(specificity, 0.75))
    trust |= {f"{group}.say": say for group in GROUPS}

    # Conventions are fitted on top of the prior rates, so their labels must not move those too.
    labelled = [item for item in run.labelled if item.key not in run.learnt_from]
    truth = np.array([item.target.probs[0, 1] > 0.5 for item in labelled if item.target])
    labelled_groups = np.array(rules.groups(labelled))
    for group in sorted(set(labelled_groups.tolist())):
        trust |= _corrected(group, truth[labelled_groups == group], trust, not run.consensus)
    return trust | _best_bars(model, sample, trust, run) if run.consensus else trust


def _best_bars(
    model: Predictor, sample: list[Instance], trust: dict[str, float], run: Run
) -> dict[str, float]:
    """For each group, the bar at which the pipeline errs least against consensus and labels."""
    keys = {item.key for item in sample}
    # The sample is small, so it gets every mention on which the source model was outvoted.
    said = negated_probs(run.remembering(run.source).predict(run.consensus)) > 0.5
    outvoted = said != (negated_probs([i.target for i in run.consensus if i.target]) > 0.5)
    known = {
        i.key: i for i, lost in zip(run.consensus, outvoted, strict=True) if lost or i.key in keys
    }
    instances = list((known | {item.key: item for item in run.labelled[:_MOST_LABELS]}).values())
    truth = negated_probs([item.target for item in instances if item.target]) > 0.5
    labeller = run.labeller(None)
    labeller.model, groups = model, np.array(labeller.groups(instances))

    def errors(changes: dict[str, float]) -> Any:
        labeller.trust = trust | changes
        return (negated_probs(labeller.predict(instances)) > 0.5) != truth

    wrong = errors({})
    best = {group: wrong[groups == group].sum() - _FEWEST_ERRORS + 1 for group in GROUPS}
    changes: dict[str, Any] = {}
    for step in _BAR_STEPS:
        bars = {f"{g}.bar": 1 - step if g.endswith("yes") else step for g in GROUPS}
        wrong = errors(bars | {f"{group}.say": 1.0 for group in GROUPS})
        for group in GROUPS:
            if (count := wrong[groups == group].sum()) < best[group]:
                best[group] = count
                changes |= {f"{group}.bar": bars[f"{group}.bar"], f"{group}.say": 1.0}
    return changes


def _corrected(
    group: str, negated: Any, trust: dict[str, float], move_bar: bool
) -> dict[str, float]:
    """A group's settings, given the labels of its mentions."""
    says_yes = group.endswith("yes")
    errors = int((negated != says_yes).sum())
    prior = trust[f"{group}.rate"]
    rate = updated_rate(prior, int(negated.sum()), len(negated))
    # Queries seek out the rules' errors, so labels may soften a verdict but never reverse it.
    changes: dict[str, Any] = {"rate": max(rate, 0.6) if says_yes else min(rate, 0.02 + 2 * prior)}
    # In these two groups the model's disagreement is mostly its own fault, even after labels.
    outweighed = errors > 0.75 * len(negated) or group not in ("likely-yes", "sure-no")
    if errors >= _FEWEST_ERRORS and outweighed and move_bar:
        lowest = log_odds(0.5 if says_yes else _LOWEST_BAR_FOR_NEGATING)
        turn = lowest + (log_odds(trust[f"{group}.bar"]) - lowest) / 2**errors
        changes |= {"bar": 1 / (1 + np.exp(-turn)), "say": 1.0}
    return {f"{group}.{name}": value for name, value in changes.items()}
