"""Where the model may depart from the rules."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from sfda_spacy.adaptation.run import Run
from sfda_spacy.adaptation.stages.base import needed
from sfda_spacy.context.flags import FLAGS

from .labeller import flag_probs, group_of

# Where the rules read no cue, the model sets a flag above this probability,
_ADDING = {"negated": 0.95} | dict.fromkeys(FLAGS[1:], 0.9)
# if it finds this share of what they find, and would add at most this much to it.
_LEAST_RECALL, _MOST_ADDED = 0.5, 0.25
# One error of the rules may be a slip of the person who labelled.
_FEWEST_ERRORS = 2


def estimate(model: Any, run: Run, per_group: int) -> dict[str, float]:
    model, rules = run.remembering(needed(model)), run.labeller(None)
    return dict([*_unlabelled(model, rules, run, per_group), *_labelled(model, rules, run)])


def _unlabelled(model: Any, rules: Any, run: Run, size: int) -> Iterator[tuple[str, float]]:
    sample = run.instances[:size]
    found, probs = rules.assertions(sample), flag_probs(model.predict(sample))
    for flag, column in zip(FLAGS, probs.T, strict=True):
        ruled = np.array([one.deciding_flag == flag for one in found])
        silent = np.array([one.flags[flag].kind == "none" for one in found])
        recall = (column[ruled] > 0.5).sum() / max(1, ruled.sum())
        added = (column[silent] > _ADDING[flag]).sum()
        if recall >= _LEAST_RECALL and added <= _MOST_ADDED * ruled.sum() + 1:
            yield f"{flag}.none.threshold", _ADDING[flag]


def _labelled(model: Any, rules: Any, run: Run) -> Iterator[tuple[str, float]]:
    """The model decides in each group where the labels show it to be right more often."""
    found = rules.assertions(run.labelled)
    truth = flag_probs([item.target for item in run.labelled if item.target])
    ruled, said = (flag_probs(one.predict(run.labelled)) > 0.5 for one in (rules, model))
    for at, flag in enumerate(FLAGS):
        groups = np.array([group_of(one.flags[flag]) for one in found])
        known, wanted = ~np.isnan(truth[:, at]), truth[:, at] > 0.5
        gains = known * ((said[:, at] == wanted).astype(int) - (ruled[:, at] == wanted))
        for group in sorted(set(groups.tolist())):
            if gains[groups == group].sum() >= _FEWEST_ERRORS:
                # It was trained on these labels, so it must be surer than even.
                yield f"{flag}.{group}.threshold", 0.25 if group.endswith("yes") else 0.75
