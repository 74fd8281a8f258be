"""Sections 5.3 and 5.4: training with distraction, and the hypothesis-only baseline."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import pairwise
from random import Random
from statistics import fmean
from typing import Any

import numpy as np
import srsly
import torch
from scipy import stats

from benchmarks.nli import CREDITS, SETS, is_held_out, scored
from sfda_spacy.adaptation.objectives.base import CrossEntropy
from sfda_spacy.adaptation.training.loop import Schedule, fit
from sfda_spacy.core.task import ModelOptions
from sfda_spacy.tasks.nli.evaluation import conjoined
from sfda_spacy.tasks.nli.task import Nli

from .bench import Bench
from .findings import Difference, Table, counted, finding
from .frozen import with_top_layers

MODEL = "cross-encoder/nli-MiniLM2-L6-H768"
NATURAL = ("rte-quant", "newsnli", "redditnli")
TAUTOLOGIES = {
    "Plain": "",
    "Trained on": " and false is not true",
    "Other": " and green is not red",
}
TRAINED = 200
SCHEDULE = Schedule(epochs=1.0, learn_rate=1e-4)
_INTERVALS = "Brackets hold a paired 95% interval over the pairs."

Pairs = list[dict[str, Any]]


def equate(bench: Bench) -> dict[str, Pairs]:
    """Each pair notes whether its set has two labels."""
    sets = {n: list(srsly.read_jsonl(bench.corpora / "nli" / f"equate-{n}.jsonl")) for n in SETS}
    return {
        name: [pair | {"two_way": len(labels) == 2} for pair in pairs]
        for name, pairs in scored(sets).items()
        for labels in [{pair["label"] for pair in pairs}]
    }


def right(pairs: Pairs, answers: Sequence[str]) -> list[bool]:
    """With two labels, it is entailment against the rest."""
    return [
        (answer == "entailment") == (pair["label"] == "entailment")
        if pair["two_way"]
        else answer == pair["label"]
        for pair, answer in zip(pairs, answers, strict=True)
    ]


def paired(ours: Any, theirs: Any) -> Difference:
    """Of accuracy, from tables by seed and pair."""
    gaps = np.array(ours, dtype=float) - np.array(theirs, dtype=float)
    margin = stats.t.ppf(0.975, gaps.shape[1] - 1) * stats.sem(gaps.mean(axis=0))
    return Difference(gaps.mean(), (gaps.mean() - margin, gaps.mean() + margin), gaps.mean(axis=1))


def distraction(bench: Bench) -> Iterator[Table]:
    sets, task = equate(bench), Nli()
    offered, test = (
        [pair for name in NATURAL for pair in sets[name] if is_held_out(pair) == side]
        for side in (False, True)
    )

    @cache
    def source() -> Any:
        model = task.open_model(MODEL, ModelOptions())
        model.mixed_precision = True
        return with_top_layers(model, 1)

    def instances(pairs: Pairs, tautology: str) -> list[Any]:
        records = (
            task.pair(pair["premise"], conjoined(pair["hypothesis"], tautology), pair["label"])
            for pair in pairs
        )
        return [item for record in records for item in task.gold(record, source().labels)]

    def measure(second: str | None, seed: int) -> dict[str, list[bool]]:
        model = source().copy()
        if second is not None:
            pairs = Random(seed).sample(offered, min(TRAINED, len(offered)))
            examples = instances(pairs, "") + instances(pairs, second)
            fit(model, examples, CrossEntropy(), SCHEDULE, seed=seed)
        found = {}
        for name, tautology in TAUTOLOGIES.items():
            answers = model.predict(instances(test, tautology))
            found[name] = right(test, [model.labels[one.probs.argmax()] for one in answers])
        return found

    runs = {}
    for title, second in (
        ("Source", None),
        ("Control", ""),
        ("Distracted", TAUTOLOGIES["Trained on"]),
    ):
        seeds = [0] if second is None else bench.seeds
        own = [bench.kept(f"nli-{title}-{s}", partial(measure, second, s)) for s in seeds]
        runs[title] = {name: [one[name] for one in own] for name in TAUTOLOGIES}
    rows = [
        {"Model": title}
        | {tail.strip() or name: float(np.mean(own[name])) for name, tail in TAUTOLOGIES.items()}
        for title, own in runs.items()
    ]
    before, control, distracted = runs.values()
    paragraphs = [
        f"Accuracy on {len(test)} pairs of EQUATE's three natural sets, with a tautology added to "
        f"the hypothesis. The source is {MODEL}, which learnt from SNLI and MultiNLI. Its top "
        f"layer trains for an epoch on {TRAINED} other such pairs, each twice: the distracted "
        'model sees one copy with "and false is not true", and the control both plain. The thesis '
        f"trains on all of MultiNLI. Figures are from {counted(bench.seeds)}. {_INTERVALS}",
        finding(
            "a negated tautology costs about 23 points.",
            "plain less distracted pairs",
            {"the source": paired(before["Plain"], before["Trained on"])},
        ),
        finding(
            "training on a tautology makes a BiLSTM robust to it.",
            "on that tautology",
            {"distracted less control": paired(distracted["Trained on"], control["Trained on"])},
        ),
        finding(
            "it then collapses on another tautology, by 20 points.",
            "the trained one less the other",
            {"the distracted model": paired(distracted["Trained on"], distracted["Other"])},
            size=0.2,
        ),
    ]
    yield Table("thesis/distraction", "Training with distraction (5.3)", rows, paragraphs, CREDITS)


def from_hypotheses(training: Pairs, test: Pairs) -> list[str]:
    """Logistic regression on the words and word pairs of the hypothesis."""

    def features(pair: dict[str, Any]) -> list[str]:
        words = re.findall(r"\w+", pair["hypothesis"].lower())
        return [*words, *map(" ".join, pairwise(words))]

    columns = {f: n for n, f in enumerate(sorted({f for pair in training for f in features(pair)}))}
    labels = sorted({pair["label"] for pair in training})

    def table(pairs: Pairs) -> torch.Tensor:
        rows = torch.zeros(len(pairs), len(columns))
        for row, pair in zip(rows, pairs, strict=True):
            row[[columns[f] for f in features(pair) if f in columns]] = 1
        return rows

    rows, truth = table(training), torch.tensor([labels.index(pair["label"]) for pair in training])
    layer = torch.nn.Linear(len(columns), len(labels))
    for weights in layer.parameters():
        torch.nn.init.zeros_(weights)
    optimizer = torch.optim.LBFGS(layer.parameters(), max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        total = torch.nn.functional.cross_entropy(layer(rows), truth, reduction="sum")
        (total := total + layer.weight.square().sum() / 2).backward()
        return total

    optimizer.step(loss)
    return [labels[best] for best in layer(table(test)).argmax(dim=1)]


def hypothesis_only(bench: Bench) -> Iterator[Table]:
    sets, rows, leads = equate(bench), [], {}
    for name, title in SETS.items():
        own, test = ([p for p in sets[name] if is_held_out(p) == side] for side in (False, True))
        others = [pair for other, pairs in sets.items() if other != name for pair in pairs]
        ((commonest, _),) = Counter(pair["label"] for pair in test).most_common(1)
        found = {
            "Commonest label": right(test, [commonest] * len(test)),
            "Trained on the other sets": right(test, from_hypotheses(others, test)),
            "Trained on its own other half": right(test, from_hypotheses(own, test)),
        }
        rows.append({"Set": title, "Pairs": len(test)} | {k: fmean(v) for k, v in found.items()})
        majority, *trained = found.values()
        leads[title] = [paired([one], [majority]) for one in trained]

    def beaten(column: int) -> str:
        wins = [f"{t} by {own[column]}" for t, own in leads.items() if own[column].interval[0] > 0]
        return f"**it does better** on {'; '.join(wins)}" if wins else "**holds** on all five sets"

    paragraphs = [
        "Accuracy of a logistic regression on the hypothesis's words and word pairs, which has no "
        "seed. The thesis's FastText learnt from MultiNLI, which was not at hand. As there, the "
        f"commonest label is the test's own. {_INTERVALS}",
        "*Thesis:* the hypothesis alone does no better than the commonest label, so EQUATE has no "
        f"such shortcut. *Here,* trained on the other sets: {beaten(0)}. Trained on the set "
        f"itself, which the thesis did not try: {beaten(1)}.",
    ]
    yield Table("thesis/hypothesis", "The hypothesis alone (5.4)", rows, paragraphs, CREDITS)
