"""How far the model and each group of verdicts can be trusted.

Without labels, the rules' sure verdicts stand in for the truth: a model that misses what is plain
gets no weight in what is doubtful. Labels, where the user gave some, also correct the rules' side.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from sfda_spacy.adaptation.run import Run
from sfda_spacy.adaptation.stages.base import needed
from sfda_spacy.adaptation.stages.trust import ramp, updated_rate
from sfda_spacy.core.records import Predictor

from .labeller import GROUPS, PRIOR_TRUST, log_odds, negated_probs

# One error of the rules may be a slip of the person who labelled.
_FEWEST_ERRORS = 2
_LOWEST_BAR_FOR_NEGATING = 0.85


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

    truth = np.array([item.target.probs[0, 1] > 0.5 for item in run.labelled if item.target])
    labelled_groups = np.array(rules.groups(run.labelled))
    for group in sorted(set(labelled_groups.tolist())):
        trust |= _corrected(group, truth[labelled_groups == group], trust)
    return trust


def _corrected(group: str, negated: Any, trust: dict[str, float]) -> dict[str, float]:
    """A group's settings, given the labels of its mentions."""
    says_yes = group.endswith("yes")
    errors = int((negated != says_yes).sum())
    prior = trust[f"{group}.rate"]
    rate = updated_rate(prior, int(negated.sum()), len(negated))
    # Queries seek out the rules' errors, so labels may soften a verdict but never reverse it.
    changes = {"rate": max(rate, 0.6) if says_yes else min(rate, 0.02 + 2 * prior)}
    # In these two groups the model's disagreement is mostly its own fault, even after labels.
    outweighed = errors > 0.75 * len(negated) or group not in ("likely-yes", "sure-no")
    if errors >= _FEWEST_ERRORS and outweighed:
        lowest = log_odds(0.5 if says_yes else _LOWEST_BAR_FOR_NEGATING)
        turn = lowest + (log_odds(trust[f"{group}.bar"]) - lowest) / 2**errors
        changes |= {"bar": 1 / (1 + np.exp(-turn)), "say": 1.0}
    return {f"{group}.{name}": value for name, value in changes.items()}
