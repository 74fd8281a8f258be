"""Stages, feeds and a criterion for entities."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from random import Random
from typing import Any

import numpy as np
from scipy import sparse

from sfda_spacy.adaptation.feeds.base import Feed
from sfda_spacy.adaptation.run import Round, Run
from sfda_spacy.adaptation.stages.base import Stage, describe, needed, trainable
from sfda_spacy.core import registry
from sfda_spacy.core.records import Annotation, Instance, Predictor, Record
from sfda_spacy.evaluation.stress.examples import Example, Mark
from sfda_spacy.models import bio

from .decoding import Decoding
from .evaluation import names_by_type, swapped
from .gazetteer import gazetteer_file, gazetteer_of, induce_names, made_consistent
from .head import fit_head
from .labeller import RECASE

_WORD = re.compile(r"\w+")


@dataclass
class WordCover:
    """Picks sentences one by one, each with the most frequent words that are still uncovered.

    A word is worth the logarithm of its number of sentences, times `decay` for each that is chosen
    or labelled already.
    """

    decay: float = 0.3

    def __call__(self, instances: Sequence[Instance], predictor: Predictor) -> Any:
        numbers: dict[str, int] = {}
        bags = [
            [
                numbers.setdefault(w, len(numbers))
                for w in sorted({*_WORD.findall(i.context.lower())})
            ]
            for i in instances
        ]
        columns = np.array([word for bag in bags for word in bag], dtype=np.int64)
        ends = np.cumsum([0, *map(len, bags)])
        holds = sparse.csr_array((np.ones(len(columns)), columns, ends), (len(bags), len(numbers)))
        done = np.array([item.target is not None for item in instances])
        worth = np.log(holds.sum(axis=0)) * self.decay ** (done @ holds)
        gains = np.zeros(len(instances))
        while not done.all():
            offered = np.where(done, -1, holds @ worth)
            best = int(offered.argmax())
            gains[best], done[best] = offered[best], True
            worth[bags[best]] *= self.decay
        return gains


registry.criteria.register("sfda.WordCover.v1", func=WordCover)


@registry.stages("sfda.DecodeSpans.v1")
@dataclass(frozen=True)
class DecodeSpans(Decoding):
    """Makes the pipeline score whole spans. With `recase`, the model reads repaired letter case."""

    recase: bool = True

    def __call__(self, model: Any, run: Run) -> Any:
        # spaCy's parser already chooses whole spans, and its F1 falls when they are chosen again.
        if needed(model).kind == "spacy":
            return model
        settings = asdict(self)
        settings[RECASE] = settings.pop("recase")
        run.trust = run.trust | {name: float(value) for name, value in settings.items()}
        return model


@registry.feeds("sfda.ConsistentNames.v1")
@dataclass
class ConsistentNames:
    """The pipeline's entities, after a vote on each name that was found `min_count` times.

    The names that win `min_share` of their vote are written to the run's gazetteer.yml.
    """

    sample: int = 3000
    min_count: int = 2
    min_share: float = 0.6

    def __call__(self, model: Any, run: Run) -> list[Instance]:
        pipeline: Any = run.labeller(model)
        pool = run.instances[: self.sample]
        records = pipeline.label([Record(item.context) for item in pool])
        names = induce_names(records, self.min_count, self.min_share)
        run.files["gazetteer.yml"] = gazetteer_file(names)
        gazetteer = gazetteer_of(names)
        return [
            replace(item, target=bio.encode(spans, len(item.context), model.labels), origin="vote")
            for item, record in zip(pipeline.shown(pool), records, strict=True)
            for spans in [made_consistent(record, gazetteer).layers["entities"]]
        ]


@registry.feeds("sfda.SwapNames.v1")
@dataclass
class SwapNames:
    """A feed's instances, and `copies` of each in which `share` of the names are others."""

    feed: Feed
    copies: int = 1
    share: float = 0.5

    def __call__(self, model: Any, run: Run) -> list[Instance]:
        instances, labels = list(self.feed(model, run)), model.labels
        examples = [
            Example(item.context, tuple(Mark(e.start, e.end, e.label) for e in entities))
            for item in instances
            if item.target and (entities := bio.decode(item.target, labels))
        ]
        names, random = names_by_type(examples), Random(int(run.random.integers(2**31)))
        for example in examples * self.copies:
            new = swapped(example, names, random, self.share)
            target = bio.encode((Annotation(*mark) for mark in new.marks), len(new.text), labels)
            instances.append(Instance(new.text, target=target, origin="swapped"))
        return instances


@registry.stages("sfda.FitHead.v1")
@dataclass
class FitHead:
    """One round that trains only the output layer, to convergence, on one pass of the encoder.

    `pull` is the penalty on the squared change of its weights.
    """

    feed: Feed
    pull: float = 0.1
    steps: int = 40

    def __call__(self, model: Any, run: Run) -> Any:
        instances = list(self.feed(needed(model), run))
        student = trainable(model).copy()
        steps = fit_head(student, instances[: run.budget.max_examples], self.pull, self.steps)
        run.rounds.append(Round(instances, steps, *describe(student, run)))
        return student


@registry.stages("sfda.FitSpacy.v1")
@dataclass
class FitSpacy:
    """One round for a spaCy source, with spaCy's own loss. Other models go to `otherwise`."""

    feed: Feed
    otherwise: Stage
    epochs: int = 1
    learn_rate: float = 1e-3

    def __call__(self, model: Any, run: Run) -> Any:
        if needed(model).kind != "spacy":
            return self.otherwise(model, run)
        instances = list(self.feed(model, run))
        seed, taught = int(run.random.integers(2**31)), instances[: run.budget.max_examples]
        student, steps = model.trained(taught, self.epochs, self.learn_rate, seed)
        run.rounds.append(Round(instances, steps, *describe(student, run)))
        return student
