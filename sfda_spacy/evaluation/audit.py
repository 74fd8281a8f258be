"""Scores for a whole corpus from a few labels on a stratified random sample of it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.core.records import Annotation, Instance, Record
from sfda_spacy.core.task import get_task

from .resampling import RESAMPLES
from .scoring import METRICS, metrics, scorer_of
from .sheets.form import form_of

# Of the items with one decision, this share of the least sure is a stratum of its own.
DOUBTFUL_SHARE = 0.15
# A sample can meet none of a stratum's errors. The prior expects this share of all errors to hide
# so, counted as labels and kept around Jeffreys' half a label.
HIDDEN_SHARE, PRIOR_ERRORS = 0.2, (0.1, 1.0)
# With so few errors in a sample, tails of 2.5% hold the truth only 90 to 95 times in a hundred.
TAIL = 0.01
_FEWEST_LABELS = 2


def stratify(decisions: Sequence[Hashable], sureness: Sequence[float]) -> list[list[int]]:
    """The items' numbers, split by decision and then into the doubtful and the rest."""
    groups: dict[Hashable, list[int]] = defaultdict(list)
    for index, decision in enumerate(decisions):
        groups[decision].append(index)
    strata = []
    for members in map(np.array, groups.values()):
        values = np.asarray(sureness)[members]
        doubtful = values < np.quantile(values, DOUBTFUL_SHARE, method="higher")
        strata += [part.tolist() for part in (members[doubtful], members[~doubtful]) if len(part)]
    return strata


def fewest_labels(strata: Sequence[Sequence[int]]) -> int:
    return sum(min(len(stratum), _FEWEST_LABELS) for stratum in strata)


def draw(strata: Sequence[Sequence[int]], size: int, seed: int) -> list[tuple[int, int]]:
    """Pairs of item and stratum, in an order of which every long beginning is a sample too.

    A stratum's share goes with the root of its size. That is Neyman's allocation if each holds as
    many errors, and needs no faith in the pipeline's scores.
    """
    random = np.random.default_rng(seed)
    queue = [
        (max(0, rank + 1 - _FEWEST_LABELS) / np.sqrt(len(stratum)), item, number)
        for number, stratum in enumerate(strata)
        for rank, item in enumerate(random.permutation(stratum)[:size].tolist())
    ]
    chosen = [(item, number) for _, item, number in sorted(queue, key=lambda e: e[0])[:size]]
    # Shuffled, so that a row's place tells the labeller nothing of the pipeline's decision.
    parts = chosen[: fewest_labels(strata)], chosen[fewest_labels(strata) :]
    return [part[index] for part in parts for index in random.permutation(len(part))]


def estimate(
    task: str, counts: NDArray[Any], strata: Sequence[int], sizes: Sequence[int], seed: int = 0
) -> dict[str, Any]:
    """Estimates and intervals from `counts` by labelled item, system and kind.

    The kinds are correct, predicted and gold. Every stratum needs a label. A second system adds
    the first one's gain over it. The intervals come from a Bayesian bootstrap of the items that
    were not labelled, and so close in as a stratum is used up.
    """
    random, contrary = np.random.default_rng(seed), scorer_of(get_task(task)).contrary
    samples = [counts[np.asarray(strata) == number] for number in range(len(sizes))]
    totals = np.tensordot(sizes, [sample.mean(axis=0) for sample in samples], axes=1)
    draws = np.zeros((RESAMPLES, *totals.shape))
    for sample, size, prior in zip(samples, sizes, _priors(samples, sizes, totals), strict=True):
        draws += sample.sum(axis=0)
        if left := size - len(sample):
            kinds, seen = np.unique(sample, axis=0, return_counts=True)
            weights = np.concatenate([seen, prior * seen / len(sample)])
            drawn = random.multinomial(left, random.dirichlet(weights, RESAMPLES))
            draws += np.tensordot(drawn, np.concatenate([kinds, contrary(kinds)]), axes=1)
    point, spread = metrics(task, totals), metrics(task, draws)
    result = _named(point[0]) | {"intervals": _around(point[0], spread[:, 0])}
    if len(point) > 1:
        result["comparison"] = {
            "other": _named(point[1]),
            "gain": _named(point[0] - point[1]),
            "intervals": _around(point[0] - point[1], spread[:, 0] - spread[:, 1]),
        }
    return result


def point_estimate(
    task: str, counts: NDArray[Any], strata: Sequence[int], sizes: Sequence[int]
) -> dict[str, Any]:
    """One system's scores, and its counts scaled up to the corpus, from `counts` by item."""
    weights = (np.asarray(sizes) / np.bincount(strata))[list(strata)]
    totals = weights @ counts
    names = "correct", "predicted", "gold"
    return _named(metrics(task, totals)) | dict(zip(names, map(round, totals), strict=True))


def _priors(
    samples: Sequence[NDArray[Any]], sizes: Sequence[int], totals: NDArray[Any]
) -> NDArray[np.float64]:
    """For each stratum, how many contrary labels the prior adds to those that were seen."""
    correct, predicted, gold = totals[0]
    seen = np.array([len(sample) for sample in samples])
    unseen = np.asarray(sizes) - seen
    errors = np.clip(HIDDEN_SHARE * (predicted + gold - 2 * correct) * seen / sizes, *PRIOR_ERRORS)
    # One side hides misses and the other false alarms. The strata of a side share its allowance.
    side = np.array([int(sample[:, 0, 1].any()) for sample in samples])
    return errors * unseen / np.maximum(np.bincount(side, unseen)[side], 1)


def _named(values: NDArray[np.float64]) -> dict[str, Any]:
    return dict(zip(METRICS, values.tolist(), strict=True))


def _around(point: NDArray[np.float64], draws: NDArray[np.float64]) -> dict[str, list[float]]:
    low, high = np.quantile(draws, [TAIL, 1 - TAIL], axis=0)
    return _named(np.stack([np.minimum(low, point), np.maximum(high, point)], axis=-1))


def field_of(task: str) -> str:
    """Where a record, and a line of JSONL, keep a task's annotations."""
    return get_task(task).layer.name


def tagged(task: str, record: Record) -> tuple[Annotation, ...]:
    return record.layers.get(field_of(task), ())


def with_tagged(task: str, record: Record, items: Iterable[Annotation]) -> Record:
    return record.with_layer(field_of(task), items)


def items_of(
    task: str, instances: Sequence[Sequence[Instance]], records: Sequence[Record]
) -> list[Record]:
    """A record for each instance of each record, with the answers that fall into it."""
    form = form_of(get_task(task))
    return [item for pair in zip(instances, records, strict=True) for item in form.items(*pair)]


def decisions_of(
    task: str, systems: Sequence[Sequence[Record]]
) -> tuple[list[Hashable], list[float]]:
    """For each item, what the systems decided, and how sure the first one was."""
    described = list(map(form_of(get_task(task)).stratum, zip(*systems, strict=True)))
    return [decision for decision, _ in described], [sureness for _, sureness in described]
