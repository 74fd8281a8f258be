"""Estimating how far the model and each kind of rule can be trusted.

Without labels, the rules' sure verdicts stand in for the truth: a model that misses what is plain
gets no say in what is doubtful. Labels, where the user gave some, also correct the rules' side.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from sfda_spacy.core import registry
from sfda_spacy.core.records import Instance, Predictor
from sfda_spacy.models import bio
from sfda_spacy.tasks.events.trust import events_trust
from sfda_spacy.tasks.negation import labeller as negation_labeller
from sfda_spacy.tasks.negation.labeller import log_odds, negated_probs
from sfda_spacy.tasks.time import labeller as time_labeller

from ..run import Run
from .base import needed

# A prior rate counts as this many labels.
_PRIOR_LABELS = 10
# One error of the rules may be a slip of the person who labelled.
_FEWEST_ERRORS = 2
_LOWEST_BAR_FOR_NEGATING = 0.85


@registry.stages("sfda.EstimateTrust.v1")
@dataclass
class EstimateTrust:
    """Sets the weights with which the pipeline joins model and rules."""

    per_group: int = 100

    def __call__(self, model: Any, run: Run) -> Any:
        if run.rules is None or run.task.name not in ("negation", "time", "events"):
            return model
        if run.task.name == "events":
            trust = events_trust(needed(model), run)
        else:
            estimate = _negation if run.task.name == "negation" else _time
            trust = estimate(run.remembering(needed(model)), run.stratified(self.per_group), run)
        run.trust = {name: round(float(value), 4) for name, value in trust.items()}
        return model


def _negation(model: Predictor, sample: list[Instance], run: Run) -> dict[str, float]:
    rules = run.labeller(None)
    groups = np.array(rules.groups(sample))

    def share_negated(predictor: Predictor, group: str, otherwise: float) -> float:
        members = [sample[index] for index in np.flatnonzero(groups == group)]
        said = negated_probs(predictor.predict(members)) > 0.5
        return (said.sum() + 2 * otherwise) / (len(said) + 2)

    trust = dict(negation_labeller.PRIOR_TRUST)
    # The source's recall, because the adapted model was taught these very verdicts.
    recall = share_negated(run.remembering(run.source), "sure-yes", 1.0)
    specificity = 1 - share_negated(model, "none", 0.0)
    say = min(_ramp(recall, 0.75), _ramp(specificity, 0.75))
    trust |= {f"{group}.say": say for group in negation_labeller.GROUPS}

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
    rate = _updated(prior, int(negated.sum()), len(negated))
    # Queries seek out the rules' errors, so labels may soften a verdict but never reverse it.
    changes = {"rate": max(rate, 0.6) if says_yes else min(rate, 0.02 + 2 * prior)}
    # In these two groups the model's disagreement is mostly its own fault, even after labels.
    outweighed = errors > 0.75 * len(negated) or group not in ("likely-yes", "sure-no")
    if errors >= _FEWEST_ERRORS and outweighed:
        lowest = log_odds(0.5 if says_yes else _LOWEST_BAR_FOR_NEGATING)
        turn = lowest + (log_odds(trust[f"{group}.bar"]) - lowest) / 2**errors
        changes |= {"bar": 1 / (1 + np.exp(-turn)), "say": 1.0}
    return {f"{group}.{name}": value for name, value in changes.items()}


def _time(model: Predictor, sample: list[Instance], run: Run) -> dict[str, float]:
    trust = dict(time_labeller.PRIOR_TRUST)
    agreed = tagged = 0
    for instance, scores in zip(sample, model.predict(sample), strict=True):
        matches = {(m.start, m.end, m.label) for m in run.rules.find(instance.context).entities}
        sure = [e for e in bio.decode(scores, model.labels) if (e.score or 0) >= trust["model.bar"]]
        agreed += sum((e.start, e.end, e.label) in matches for e in sure)
        tagged += len(sure)
    trust["model.say"] = _ramp((agreed + 1) / (tagged + 1), 0.6)

    right: Counter[str] = Counter()
    priors: dict[str, list[float]] = {}
    missed = 0
    for instance in run.labelled:
        assert instance.target is not None
        gold = {(e.start, e.end, e.label) for e in bio.decode(instance.target, model.labels)}
        found = run.rules.find(instance.context).entities
        missed += len(gold - {(m.start, m.end, m.label) for m in found})
        for match in found:
            right[match.rule] += (match.start, match.end, match.label) in gold
            priors.setdefault(match.rule, []).append(time_labeller.rate_of(match, trust))
    for rule, rates in priors.items():
        trust[f"rule:{rule}"] = _updated(float(np.mean(rates)), right[rule], len(rates))
    # What the lexicon missed, the model has now been taught.
    taught = missed / (missed + _PRIOR_LABELS)
    trust["model.bar"] -= 0.15 * taught
    trust["model.say_on_known"] += (1 - trust["model.say_on_known"]) * taught
    return trust


def _ramp(agreement: float, start: float) -> float:
    """0 up to `start`, rising to 1 a tenth above it."""
    return float(np.clip((agreement - start) * 10, 0, 1))


def _updated(prior: float, hits: int, count: int) -> float:
    return (prior * _PRIOR_LABELS + hits) / (_PRIOR_LABELS + count)
