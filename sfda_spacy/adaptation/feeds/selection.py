"""Feeds that choose or weigh instances: by entropy, by asking a person, by round or by domain."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from sfda_spacy.core import registry
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Instance, Predictor
from sfda_spacy.evaluation.profile import words

from ..criteria.base import Criterion, unit_entropies
from ..criteria.domains import target_odds
from ..run import Run
from ..training.balancing import background_of, is_positive
from .base import Feed, Gold, hardened


@registry.feeds("sfda.Accumulate.v1")
@dataclass
class Accumulate:
    """With `keep`, adds a feed's choice to the earlier ones, and hides those from it.

    Without, the feed chooses anew from everything. Either way the Repeat around it ends when
    there is nothing new to train on.
    """

    feed: Feed
    keep: bool = True

    def __call__(self, model: Predictor, run: Run) -> list[Instance]:
        earlier: list[Instance] = run.state.get(id(self), [])
        taken = {instance.key for instance in earlier}
        offered = copy(run)
        if self.keep:
            offered.instances = [item for item in run.instances if item.key not in taken]
            offered.labelled = [item for item in run.labelled if item.key not in taken]
        chosen = list(self.feed(model, offered))
        if not chosen or (not self.keep and _labels(chosen) == _labels(earlier)):
            run.converged = True
            return []
        run.state[id(self)] = earlier + chosen if self.keep else chosen
        return run.state[id(self)]


@registry.feeds("sfda.Ask.v1")
@dataclass
class Ask:
    """A person in the loop: the labels of the `size` instances that `criterion` scores highest.

    The answers on `sfda query` sheets were already asked for, so all of them are given at once.
    Other labels stand in for the person: each stays hidden until it is chosen. `sample` limits
    how many candidates are drawn and scored in a round.
    """

    criterion: Criterion
    size: int = 8
    sample: int | None = None

    def __call__(self, model: Predictor, run: Run) -> list[Instance]:
        if not run.repetition[0]:
            Gold()(model, run)
        known = list({instance.key: instance for instance in run.labelled}.values())
        if answered := [instance for instance in known if instance.key in run.answered]:
            return answered
        pool = [known[index] for index in run.random.permutation(len(known))[: self.sample]]
        if not pool:
            return []
        hidden = [replace(instance, target=None, origin="") for instance in pool]
        scores = np.asarray(self.criterion(hidden, run.cached(model)))
        return [pool[index] for index in np.argsort(-scores, kind="stable")[: self.size]]


@registry.feeds("sfda.EntropyQuantile.v1")
@dataclass
class EntropyQuantile:
    """Keeps instances up to a quantile of the entropy among the positive ones.

    The cutoff is theirs because the rare class is the less sure one, and a cutoff over all
    instances would drop it. The quantile rises by `step` in each round of a Repeat.
    """

    feed: Feed
    quantile: float = 0.5
    step: float = 0.0

    def __post_init__(self) -> None:
        if not 0 <= self.quantile <= 1 or self.step < 0:
            raise SfdaError("quantile must lie between 0 and 1, and step cannot be below 0.")

    def __call__(self, model: Predictor, run: Run) -> list[Instance]:
        instances = self.feed(model, run)
        answers = run.cached(model).predict(instances)
        entropies = np.array([unit_entropies(scores).max(initial=0) for scores in answers])
        positive = [is_positive(item.target, background_of(model.labels)) for item in instances]
        if not any(positive):
            return []
        quantile = min(1.0, self.quantile + self.step * run.repetition[0])
        cutoff = np.quantile(entropies[positive], quantile)
        return [item for item, value in zip(instances, entropies, strict=True) if value <= cutoff]


@registry.feeds("sfda.SureUnits.v1")
@dataclass
class SureUnits:
    """Hardens a feed's soft targets, and abstains where the entropy reaches `max_entropy`."""

    feed: Feed
    max_entropy: float = 0.1

    def __call__(self, model: Predictor, run: Run) -> list[Instance]:
        kept = []
        for instance in self.feed(model, run):
            if (soft := instance.target) is not None:
                mask = soft.mask & (unit_entropies(soft) < self.max_entropy)
                kept.append(replace(instance, target=replace(hardened(soft), mask=mask)))
        return kept


def _labels(instances: list[Instance]) -> dict[object, bytes]:
    return {item.key: item.target.probs.argmax(1).tobytes() for item in instances if item.target}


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
