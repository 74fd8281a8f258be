"""Section 3.5: learning curves of UNS and QBC, with and without DAQ, against random choice."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from random import Random
from typing import Any

import numpy as np
import torch

from benchmarks.leaderboard.rows import Result
from benchmarks.simulation import curves
from sfda_spacy.adaptation.criteria.base import Panel, SourceDomain
from sfda_spacy.adaptation.criteria.strategies import DaqClassifier, DaqCosine, get_strategy
from sfda_spacy.adaptation.objectives.base import weighted_loss
from sfda_spacy.adaptation.training.loop import Schedule, fit
from sfda_spacy.core.records import Instance
from sfda_spacy.models.batching import Window
from sfda_spacy.models.transformer import Transformer
from sfda_spacy.workflows.query.choosing import choose

from .bench import SOURCE, TOP_LAYERS, Bench, ShortTrials, recipe_named
from .findings import INTERVALS, Difference, Table, counted, difference, finding, mean_f1
from .methods import CREDITS

BASES = {"Random": "random", "UNS": "representative", "QBC": "committee"}
DAQ = {"DAQ-CC": DaqClassifier, "DAQ-CS": DaqCosine}
STRATEGIES = [
    "Random",
    *(base + daq for base in ("UNS", "QBC") for daq in ("", *map("+{}".format, DAQ))),
]
ROUNDS = 4
# Sentences a round. LitBank has one event in a sentence and E3C three, and 100 of LitBank's
# sentences teach this encoder nothing but to mark fewer words.
BATCH = {"LitBank": 100, "E3C": 25}
POOL = 800
SCHEDULE = Schedule(epochs=1.0, min_steps=6, learn_rate=3e-4, batch_size=16)
_LATE = """The findings compare the means of the last two rounds, which was decided once the first
round's fall had been seen. A curve can swing between rounds by more than any two strategies differ,
so expect other seeds to change these findings."""
_GAINS = "on LitBank the six strategies end 2 to 4 points above random choice."
_NO_GAIN = "on clinical text, random choice is at least as good as they are."


def odds_of_event(instances: Sequence[Instance]) -> float:
    outside = np.concatenate([item.target.probs[:, 0] for item in instances if item.target])
    return float((1 - outside).sum() + 1) / float(outside.sum() + 1)


@dataclass(frozen=True)
class WeightedEvents:
    """Cross-entropy, in which a word of an event counts `weight` times."""

    weight: float

    def loss(self, model: Transformer, batch: Sequence[Window]) -> torch.Tensor:
        logits = model.logits(batch)
        targets = logits.new_tensor(np.concatenate([window.targets for window in batch]))
        targets[:, 1:] *= self.weight
        return weighted_loss(logits, batch, targets)


class Simulation:
    """One target. Gold labels stand in for the person, and a strategy sees none of them."""

    def __init__(self, trials: ShortTrials, batch: int) -> None:
        self.trials, self.batch = trials, batch
        self._weights: dict[tuple[str, int], dict[Any, float]] = {}

    @cached_property
    def committee(self) -> list[Transformer]:
        """The source, and that after masked-word training on the target, and on both domains."""
        recipes = (recipe_named("events", name) for name in ("dapt", "daft"))
        source = self.trials.model
        return [source, *(self.trials.adapted(source, one, 0)[0] for one in recipes)]

    def curve(self, strategy: str, seed: int) -> list[Result]:
        base, _, daq = strategy.partition("+")
        labelled = self.trials.labelled
        gold = {item.key: item for item in Random(seed).sample(labelled, min(POOL, len(labelled)))}
        pool = [replace(item, target=None, origin="") for item in gold.values()]
        weights = self._domain_weights(daq, seed, pool) if daq else dict.fromkeys(gold, 1.0)

        def criterion(instances: Sequence[Instance], panel: Any) -> Any:
            return get_strategy(BASES[base])(instances, panel) * [weights[i.key] for i in instances]

        members = [one.copy() for one in (self.committee if base == "QBC" else [self.trials.model])]
        source_odds = odds_of_event(self.trials.source_data)
        chosen: list[Instance] = []
        points = []
        for _ in range(ROUNDS):
            chosen += choose(criterion, Panel.of(members[0], members[1:]), pool, chosen, self.batch)
            examples = [gold[item.key] for item in chosen]
            # Unweighted, a short run on rare events stops marking any before it learns which.
            objective = WeightedEvents(max(1.0, source_odds / odds_of_event(examples)))
            # The other members only choose, so after the last round they have no more to do.
            for member in members if len(points) < ROUNDS - 1 else members[:1]:
                fit(member, examples, objective, SCHEDULE, seed=seed)
            point = self.trials.header(strategy, seed) | {"labels": len(chosen)}
            points.append(point | self.trials.scores_of(members[0]))
        return points

    def _domain_weights(self, daq: str, seed: int, pool: list[Instance]) -> dict[Any, float]:
        """DAQ's factor does not depend on the model that is being trained, so one pass will do."""
        if (daq, seed) not in self._weights:
            source = SourceDomain(self.trials.source_data, encoder=self.trials.whole_model)
            criterion = DAQ[daq](base=lambda instances, _: np.ones(len(instances)))
            values = criterion(pool, Panel(self.trials.model, None, None, source=source))
            self._weights[daq, seed] = {i.key: v for i, v in zip(pool, values, strict=True)}
        return self._weights[daq, seed]


def _late(points: Sequence[Result]) -> list[Result]:
    """The thesis compares the curves' ends. Two rounds are steadier than one."""
    return [point for number, point in enumerate(points) if number % ROUNDS >= ROUNDS - 2]


def active(bench: Bench) -> Iterator[Table]:
    rows, plots = [], {}
    runs: dict[str, dict[str, list[Result]]] = {}
    gold, sizes, starts = {}, [], []
    for pair, target in bench.event_pairs():
        simulation = Simulation(trials := bench.trials(pair), BATCH[target])
        runs[target], gold[target] = {name: [] for name in STRATEGIES}, trials.gold
        for seed in bench.seeds:
            for name, points in runs[target].items():
                points += bench.kept(f"{pair}-{name}-{seed}", partial(simulation.curve, name, seed))
        before = trials.result(SOURCE, 0)["f1"]
        drawn = [{"strategy": n, "labels": 0, "f1": before} for n in (curves.SOURCE, *STRATEGIES)]
        drawn += [p | {"strategy": name} for name, points in runs[target].items() for p in points]
        plots[f"curves-{target.lower()}.svg"] = curves.plot(drawn, f"TimeBank to {target}")
        ends = [mean_f1(points[ROUNDS - 1 :: ROUNDS]) for points in runs[target].values()]
        starts.append(f"With no label, the source has {before:.3f} on {target}.")
        if max(mean_f1(points[::ROUNDS]) for points in runs[target].values()) < before:
            starts.append(
                "**Every curve there falls at first:** the source marks too many words, and the "
                "first round's few steps teach it only to mark fewer, or none."
            )
        if max(ends) < before:
            starts.append(
                "**Every curve there ends below that**, so a better strategy only loses less, and "
                "its lead says little about the thesis's longer runs."
            )
        sizes.append(f"{trials.items['scored']:,}")
        for name, points in runs[target].items():
            row: dict[str, Any] = {"Target": target * (name == "Random"), "Strategy": name}
            row |= {f"Round {n + 1}": mean_f1(points[n::ROUNDS]) for n in range(ROUNDS)}
            gain = difference(_late(points), _late(runs[target]["Random"]), trials.gold)
            rows.append(row | {"Last two, less random": None if name == "Random" else gain})

    def less(names: Sequence[str], others: Sequence[str]) -> dict[str, Difference]:
        return {
            target: difference(
                *([p for name in side for p in _late(own[name])] for side in (names, others)),
                gold[target],
            )
            for target, own in runs.items()
        }

    plain = ["UNS", "QBC"]
    cosine, classifier = ([f"{base}+{daq}" for base in plain] for daq in ("DAQ-CS", "DAQ-CC"))
    paragraphs = [
        " ".join(f"![Learning curves](../{name})" for name in plots),
        f"F1 on {' and '.join(sizes)} events, with {counted(bench.seeds)}. A round chooses "
        f"{' or '.join(f'{BATCH[target]} sentences of {target}' for target in runs)} from a pool "
        f"of at most {POOL}, which the seed draws. The model then trains for another epoch on all "
        "that were chosen. The thesis has 20 rounds of 50, and trains all of BERT. Here it is the "
        f"top {TOP_LAYERS} layers of an all-MiniLM-L6-v2 that learnt from TimeBank, on one CPU "
        "core. Where the chosen sentences have fewer events than TimeBank, the loss weighs events "
        "up to TimeBank's share: without that, so short a run on LitBank loses most of its recall. "
        "The schedule was chosen with random choice, on LitBank sentences that are not scored. "
        "UNS is the strategy `representative`. QBC's committee is the source model, `dapt` and "
        f"`daft`, which differ in the top layers alone, and so less than the thesis's. {INTERVALS}",
        " ".join([*starts, _LATE]),
        finding(
            "DAQ-CS improves UNS and QBC, by about a point for events.",
            "with it less without",
            less(cosine, plain),
            size=0.01,
        ),
        finding("DAQ-CS beats DAQ-CC.", "the first less the second", less(cosine, classifier)),
        *(
            finding(claim, measure, {target: found[target]}, 0.02 * (claim == _GAINS))
            for target, claim, measure, found in (
                ("LitBank", _GAINS, "their mean less random", less(STRATEGIES[1:], ["Random"])),
                ("E3C", _NO_GAIN, "random less their mean", less(["Random"] * 6, STRATEGIES[1:])),
            )
            if target in found
        ),
    ]
    yield Table("thesis/active", "Active learning (3.5)", rows, paragraphs, CREDITS, plots)
