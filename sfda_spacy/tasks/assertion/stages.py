"""Labels that give only some of the flags."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from sfda_spacy.adaptation.run import Run
from sfda_spacy.adaptation.stages.base import Stage
from sfda_spacy.core import registry
from sfda_spacy.core.records import Instance, Scores


@registry.stages("sfda.CompleteStatuses.v1")
def complete_statuses() -> Stage:
    """Of the statuses that a label leaves open, takes the one that the pipeline finds likeliest.

    Otherwise labels for negation alone would teach that nothing is ever historical.
    """

    def complete(model: Any, run: Run) -> Any:
        answers = run.labeller(model).predict(run.labelled)
        run.labelled = list(map(_completed, run.labelled, answers))
        return model

    return complete


def _completed(item: Instance, answer: Scores) -> Instance:
    assert item.target is not None
    odds = (item.target.probs > 0) * answer.probs.clip(1e-9)
    return replace(item, target=Scores.of(item.focus, np.eye(odds.shape[1])[odds.argmax(axis=1)]))
