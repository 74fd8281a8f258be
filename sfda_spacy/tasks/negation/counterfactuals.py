"""Generated sentences whose answers are known: to train on, and to probe a model with."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from sfda_spacy.adaptation.run import Run
from sfda_spacy.core import registry
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Instance, Predictor
from sfda_spacy.evaluation.stress.examples import choose, read_wording

from .labeller import negation_scores

# Verbs, and mentions that bring their own cue, would make a template's answer wrong.
_UNFIT = re.compile(r"ed\b|\b(no|not|non|without|den\w+|negative|free|absen\w+|normal)\b", re.I)


@registry.feeds("sfda.Counterfactual.v1")
@dataclass
class Counterfactual:
    """Puts each of the user's mentions in a negated sentence and in one that is not.

    The sentences are English, so other text gets none.
    """

    size: int = 400

    def __call__(self, model: Predictor, run: Run) -> list[Instance]:
        if run.task.name != "negation":
            raise SfdaError("sfda.Counterfactual.v1 makes sentences for the negation task only.")
        if not run.english:
            return []
        random = Random(int(run.random.integers(2**31)))
        return mention_pairs(run.instances, "train", self.size, random)


def mention_pairs(pool: Sequence[Instance], use: str, size: int, random: Random) -> list[Instance]:
    found = [item.context[slice(*item.focus[0])] for item in pool]
    mentions = [text for text in found if len(text) < 50 and not _UNFIT.search(text)]
    instances = []
    for mention in random.choices(mentions, k=size // 2) if mentions else ():
        for side, templates in read_wording(Path(__file__).with_name("templates.yml"))[use].items():
            left, right = (
                re.sub(r"\{x\}", lambda _: random.choice(mentions), part)
                for part in choose(random.choice(templates), random).split("{m}")
            )
            question = Instance(left + mention + right, ((len(left), len(left + mention)),))
            target = negation_scores(question, side == "negated")
            instances.append(Instance(*question.key, target, origin="counterfactual"))
    return instances
