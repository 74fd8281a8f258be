"""Feeds that weigh source instances by how much they resemble the user's text."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from sfda_spacy.core import registry
from sfda_spacy.core.records import Instance, Predictor
from sfda_spacy.evaluation.vocabulary import words

from ..criteria.domains import target_odds
from ..run import Run
from .base import Feed


class Bigrams:
    """A language model: Witten-Bell bigrams over add-one unigrams, with one unknown word."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.unigrams: Counter[str] = Counter()
        self.followers: dict[str, Counter[str]] = defaultdict(Counter)
        for text in texts:
            for before, word in _pairs(text):
                self.unigrams[word] += 1
                self.followers[before][word] += 1
        self.total = self.unigrams.total() + len(self.unigrams) + 1
        self.counts = {before: seen.total() for before, seen in self.followers.items()}

    def log_probs(self, text: str) -> list[float]:
        return [math.log(self._prob(*pair)) for pair in _pairs(text)]

    def _prob(self, before: str, word: str) -> float:
        alone = (self.unigrams[word] + 1) / self.total
        if not (seen := self.followers.get(before)):
            return alone
        return (seen[word] + len(seen) * alone) / (self.counts[before] + len(seen))


@registry.feeds("sfda.WeighByLikelihood.v1")
@dataclass
class WeighByLikelihood:
    """Weights with a mean of 1, in proportion to likelihood in the user's text (Naik, eq. 3.1).

    The literal product puts nearly all weight on the shortest sentence, so `per_token` takes the
    geometric mean over words.
    """

    feed: Feed
    per_token: bool = True

    def __call__(self, model: Predictor, run: Run) -> list[Instance]:
        if not (instances := self.feed(model, run)):
            return []
        language = Bigrams(dict.fromkeys(instance.context for instance in run.instances))
        rows = [language.log_probs(i.context) or [-math.log(language.total)] for i in instances]
        scores = [np.mean(row) if self.per_token else sum(row) for row in rows]
        return _weighed(instances, softmax(scores) * len(instances))


@registry.feeds("sfda.WeighByDomain.v1")
@dataclass
class WeighByDomain:
    """Weights with a mean of 1, in proportion to a classifier's probability of the target."""

    feed: Feed

    def __call__(self, model: Predictor, run: Run) -> list[Instance]:
        if not (instances := self.feed(model, run)):
            return []
        # With the sides swapped, these are the odds of not being the user's.
        probs = 1 / (1 + target_odds(run.instances, instances))
        return _weighed(instances, probs / probs.mean())


def _pairs(text: str) -> list[tuple[str, str]]:
    found = words(text)
    return list(zip(["", *found], found, strict=False))


def _weighed(instances: Sequence[Instance], weights: Iterable[float]) -> list[Instance]:
    pairs = zip(instances, weights, strict=True)
    return [replace(instance, weight=instance.weight * float(by)) for instance, by in pairs]
