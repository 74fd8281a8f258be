"""Parts of assertion's recipes: sentences of known status, and labels with only some flags."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from sfda_spacy.adaptation.run import Run
from sfda_spacy.adaptation.stages.base import Stage
from sfda_spacy.adaptation.teaching import is_built_in, teaching_instances, with_mentions
from sfda_spacy.context.flags import STATUSES
from sfda_spacy.core import registry
from sfda_spacy.core.records import Instance, Predictor, Scores
from sfda_spacy.evaluation.stress.examples import choose, read_wording

from .evaluation import fits_template

# Half of the sentences have no flag, since those teach where a cue's reach ends.
_TURNS = tuple(status for other in STATUSES[1:] for status in (other, STATUSES[0]))


@registry.feeds("sfda.StatusSentences.v1")
@dataclass
class StatusSentences:
    """About `size` of the user's mentions, in the sentences of the English teaching text.

    A checkpoint of the user's gets short templates for English notes, since a small one forgets
    its negation on the varied text. With `built_in_only` it gets nothing.
    """

    size: int = 600
    built_in_only: bool = False

    def __call__(self, model: Predictor, run: Run) -> list[Instance]:
        if self.built_in_only and not is_built_in(model):
            return []
        random = Random(int(run.random.integers(2**31)))
        if run.english and not is_built_in(model):
            return template_sentences(run.instances, "train", self.size, random)
        mentions = [item.context[slice(*item.focus[0])] for item in run.instances]
        mentions = list(filter(fits_template, mentions)) if run.english else mentions
        lines = with_mentions(mentions, random)
        return list(islice(teaching_instances(run.task, lines), self.size))


def template_sentences(
    pool: Sequence[Instance], use: str, size: int, random: Random
) -> list[Instance]:
    templates = read_wording(Path(__file__).with_name("templates.yml"))[use]
    mentions = list(filter(fits_template, (item.context[slice(*item.focus[0])] for item in pool)))
    instances = []
    for status in islice(cycle(_TURNS), size if mentions else 0):
        left, right = (
            re.sub(r"\{x\}", lambda _: random.choice(mentions), part)
            for part in choose(random.choice(templates[status]), random).split("{m}")
        )
        mention = random.choice(mentions)
        focus = ((len(left), len(left + mention)),)
        target = Scores.of(focus, [[status == label for label in STATUSES]])
        instances.append(Instance(left + mention + right, focus, target, origin="counterfactual"))
    return instances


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
