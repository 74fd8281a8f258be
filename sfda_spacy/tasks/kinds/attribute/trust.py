"""Where a model may depart from the rules, for each flag and each group of their evidence.

A task names the steps that it takes. Each works for any flags, and gives settings that stand above
those of the steps before it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sfda_spacy.adaptation.run import Run
from sfda_spacy.adaptation.stages.base import needed
from sfda_spacy.adaptation.stages.witnesses import ramp, updated_rate
from sfda_spacy.core.records import Instance, Predictor
from sfda_spacy.rules.induced.flags import log_odds, probability

from .flags import GROUPS, FlagLabeller

# One error of the rules may be a slip of the person who labelled.
_FEWEST_ERRORS = 2
_LOWEST_THRESHOLD_FOR_ADDING = 0.85
# How sure the model must be to overrule the rules, the most cautious first.
_THRESHOLDS = (0.999, 0.98, 0.95, 0.9, 0.8)
_MOST_LABELS = 1000
# Where the rules read no cue, the model may set a flag if it finds this share of what they find,
# and would add at most this much to it.
_LEAST_RECALL, _MOST_ADDED = 0.5, 0.25


@dataclass
class Estimate:
    """`rules` is the run's labeller without a model, and `trust` what the steps have set so far."""

    model: Predictor
    rules: FlagLabeller
    run: Run
    per_group: int
    trust: dict[str, float]

    def predicted(self, predictor: Predictor, instances: Sequence[Instance]) -> Any:
        """Whether it sets each flag of each instance."""
        return self.rules.flags.probs(predictor.predict(instances)) > 0.5

    def targets(self, instances: Sequence[Instance]) -> tuple[Any, Any]:
        """Whether each flag is set, and whether the target says at all."""
        probs = self.rules.flags.probs(item.target for item in instances)
        return probs > 0.5, ~np.isnan(probs)

    def cells(self, instances: Sequence[Instance]) -> Iterator[tuple[str, str, int, Any]]:
        """Each flag and group, with the flag's column and a mask of the instances in the group."""
        table = self.rules.group_table(instances)
        for at, flag in enumerate(self.rules.flags.names):
            for group in GROUPS:
                yield flag, group, at, table[:, at] == group

    def set(self, flag: str, group: str, **settings: Any) -> None:
        self.trust |= {f"{flag}.{group}.{name}": value for name, value in settings.items()}


def estimate(
    model: Any, run: Run, per_group: int, steps: Sequence[Callable[[Estimate], None]]
) -> Mapping[str, float]:
    rules: Any = run.labeller(None)
    state = Estimate(run.cached(needed(model)), rules, run, per_group, {})
    for step in steps:
        step(state)
    return state.trust


def weigh_by_agreement(state: Estimate) -> None:
    """A model that misses the rules' sure verdicts gets no weight in what is doubtful."""
    run, shares = state.run, {}
    sample = run.stratified(state.per_group)
    # The source's recall, because the adapted model was taught these very verdicts.
    judged = {"sure-yes": (run.cached(run.source), 1.0), "none": (state.model, 0.0)}
    for flag, group, at, members in state.cells(sample):
        if group in judged:
            predictor, expected = judged[group]
            predicted = state.predicted(predictor, [sample[n] for n in np.flatnonzero(members)])[
                :, at
            ]
            shares[flag, group] = (predicted.sum() + 2 * expected) / (len(predicted) + 2)
    state.trust = state.rules.default_trust() | state.trust
    for flag in state.rules.flags.names:
        weight = min(ramp(shares[flag, "sure-yes"], 0.75), ramp(1 - shares[flag, "none"], 0.75))
        for group in GROUPS:
            state.set(flag, group, model_weight=weight)


def correct_by_labels(state: Estimate) -> None:
    """Moves each group's prior, and without a consensus also its threshold."""
    run, before = state.run, state.rules.default_trust() | state.trust
    # Conventions are fitted on top of the priors, so their labels must not move those too.
    labelled = [item for item in run.labelled if item.key not in run.learnt_from]
    truth, known = state.targets(labelled)
    for flag, group, at, members in state.cells(labelled):
        wanted, says_yes = truth[members & known[:, at], at], group.endswith("yes")
        if not len(wanted):
            continue
        prior = before[f"{flag}.{group}.prior"]
        rate = updated_rate(prior, int(wanted.sum()), len(wanted))
        # Queries seek out the rules' errors, so labels may soften a verdict but never reverse it.
        state.set(flag, group, prior=max(rate, 0.6) if says_yes else min(rate, 0.02 + 2 * prior))
        errors = int((wanted != says_yes).sum())
        # In these two groups the model's disagreement is mostly its own fault, even after labels.
        outweighed = errors > 0.75 * len(wanted) or group not in ("likely-yes", "sure-no")
        if errors >= _FEWEST_ERRORS and outweighed and not run.consensus:
            lowest = log_odds(0.5 if says_yes else _LOWEST_THRESHOLD_FOR_ADDING)
            old = log_odds(before[f"{flag}.{group}.override_threshold"])
            threshold = probability(lowest + (old - lowest) / 2**errors)
            state.set(flag, group, override_threshold=threshold, model_weight=1.0)


def fit_thresholds(state: Estimate) -> None:
    """For each group, the threshold with the fewest errors against the consensus and the labels."""
    run = state.run
    if not run.consensus:
        return
    keys = {item.key for item in run.stratified(state.per_group)}
    # The sample is small, so it gets every mention on which the source model was outvoted.
    predicted = state.predicted(run.cached(run.source), run.consensus)
    outvoted = (predicted != state.targets(run.consensus)[0]).any(axis=1)
    chosen = {
        i.key: i for i, lost in zip(run.consensus, outvoted, strict=True) if lost or i.key in keys
    }
    instances = list((chosen | {item.key: item for item in run.labelled[:_MOST_LABELS]}).values())
    (truth, known), cells = state.targets(instances), list(state.cells(instances))

    def errors(trial: Estimate) -> list[int]:
        pipeline = replace(state.rules, model=state.model, trust=trial.trust)
        wrong = (state.predicted(pipeline, instances) != truth) & known
        return [wrong[members, at].sum() for _, _, at, members in cells]

    fewest = [count - _FEWEST_ERRORS + 1 for count in errors(state)]
    for step in _THRESHOLDS:
        thresholds = {group: 1 - step if group.endswith("yes") else step for group in GROUPS}
        trial = replace(state, trust=dict(state.trust))
        for flag, group, *_ in cells:
            trial.set(flag, group, override_threshold=thresholds[group], model_weight=1.0)
        for n, ((flag, group, *_), count) in enumerate(zip(cells, errors(trial), strict=True)):
            if count < fewest[n]:
                fewest[n] = count
                state.set(flag, group, override_threshold=thresholds[group], model_weight=1.0)


def add_where_no_cue(state: Estimate) -> None:
    """Lets a model that finds what the rules find, and little more, set flags in their gaps."""
    sample, flags = state.run.instances[: state.per_group], state.rules.flags
    found, probs = state.rules.evidence(sample), flags.probs(state.model.predict(sample))
    for flag, column in zip(flags.names, probs.T, strict=True):
        threshold = 0.95 if flag == "negated" else 0.9
        ruled = np.array([one.deciding_flag == flag for one in found])
        silent = np.array([one.flags[flag].kind == "none" for one in found])
        recall = (column[ruled] > 0.5).sum() / max(1, ruled.sum())
        added = (column[silent] > threshold).sum()
        if recall >= _LEAST_RECALL and added <= _MOST_ADDED * ruled.sum() + 1:
            state.set(flag, "none", override_threshold=threshold, model_weight=1.0)
