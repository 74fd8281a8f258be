"""Training on what the label model concluded, and on what the user's labels correct."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from sfda_spacy.core import registry
from sfda_spacy.core.records import Instance, Predictor

from ..run import Run
from ..stages.witnesses import WeighWitnesses
from ..teaching import is_built_in
from ..training.balancing import background_of, is_positive
from .base import hardened


@registry.feeds("sfda.Consensus.v1")
@dataclass
class Consensus:
    """What `sfda.WeighWitnesses.v1` labelled with `min_confidence`: up to `per_group` instances
    with a find of each label, as many without one that the model finds hardest, and as many of the
    rest. A model that reads a sentence once for all its mentions gets their neighbours too.
    """

    per_group: int = 300
    min_confidence: float = 0.7
    sample: int | None = None

    def __call__(self, model: Predictor, run: Run) -> list[Instance]:
        if not run.witnesses:
            WeighWitnesses()(model, run)
        background, labelled = background_of(model.labels), {item.key for item in run.labelled}
        sure = [
            replace(item, target=hardened(item.target))
            for item in run.consensus[: self.sample]
            if item.target and item.confidence >= self.min_confidence and item.key not in labelled
        ]
        finds = [item for item in sure if is_positive(item.target, background)]
        empty = [item for item in sure if not is_positive(item.target, background)]
        ease = [s.probs[:, background].min(initial=1) for s in run.cached(model).predict(empty)]
        hardest, rest = np.split(np.argsort(ease, kind="stable"), [self.per_group])
        chosen = [*hardest, *np.sort(rest)[: self.per_group]]
        taken = self._of_each_label(finds) + [empty[index] for index in chosen]
        if not is_built_in(model):
            return taken
        sentences = {item.context for item in taken}
        return [item for item in sure if item.context in sentences]

    def _of_each_label(self, finds: list[Instance]) -> list[Instance]:
        counts: Counter[int] = Counter()
        taken = []
        for item in finds:
            # A passage to tag has many labels, and counts as one group.
            label = int(item.target.probs.argmax()) if item.focus and item.target else 0
            counts[label] += 1
            if counts[label] <= self.per_group:
                taken.append(item)
        return taken


@registry.feeds("sfda.Corrections.v1")
@dataclass
class Corrections:
    """The labels passed with `--labelled`, if any, weighted by what they can teach.

    Those on which the model or the rules err come `repeats` times. Of the rest, it takes up to
    `per_group` with a find, and as many without.
    """

    repeats: int = 4
    per_group: int = 300

    def __call__(self, model: Predictor, run: Run) -> list[Instance]:
        if not run.labelled:
            return []
        background = background_of(model.labels)
        judges = [run.cached(model)]
        if run.rules is not None:
            judges.append(run.task.labeller(None, run.rules))
        mistaken: list[Instance] = []
        easy: tuple[list[Instance], list[Instance]] = [], []
        answers = zip(*(judge.predict(run.labelled) for judge in judges), strict=True)
        for item, said in zip(run.labelled, answers, strict=True):
            found = is_positive(item.target, background)
            wrong = any(is_positive(answer, background) != found for answer in said)
            (mistaken if wrong else easy[found]).append(item)
        rest = [
            side[at] for side in easy for at in run.random.permutation(len(side))[: self.per_group]
        ]
        return mistaken * self.repeats + rest
