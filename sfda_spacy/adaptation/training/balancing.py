"""Keeping a rare label from being ignored."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Instance, Scores
from sfda_spacy.models.bio import OUTSIDE

_MOST_REPEATS = 12


def background_of(labels: Sequence[str]) -> int:
    """The index of the label that means "nothing here": O, or not negated."""
    return labels.index(OUTSIDE) if OUTSIDE in labels else 0


def positive_rate(predictions: Sequence[Scores], labels: Sequence[str]) -> float:
    """The share of mentions that are negated, or the mean share of a text that entities cover."""
    shares = []
    for scores in predictions:
        widths = scores.units[:, 1] - scores.units[:, 0]
        positive = scores.probs.argmax(axis=1) != background_of(labels)
        shares.append(widths[positive].sum() / max(1, widths.sum()))
    return float(np.mean(shares))


def is_positive(scores: Scores | None, background: int = 0) -> bool:
    """Whether any unit has a label other than the background: negated, or part of an entity."""
    return scores is not None and bool(((scores.probs.argmax(1) != background) & scores.mask).any())


def balance(
    instances: Sequence[Instance],
    min_share: float,
    random: np.random.Generator,
    background: int = 0,
) -> list[Instance]:
    """Repeat the rarer of the positive and the other instances until they make up `min_share`."""
    if not 0 <= min_share <= 0.5:
        raise SfdaError(f"min_share is {min_share}, but must lie between 0 and 0.5.")
    sides: tuple[list[Instance], list[Instance]] = ([], [])
    for instance in instances:
        sides[is_positive(instance.target, background)].append(instance)
    rare, common = sorted(sides, key=len)
    wanted = min(round(len(common) * min_share / (1 - min_share)), _MOST_REPEATS * len(rare))
    repeats = np.resize(random.permutation(len(rare)), max(0, wanted - len(rare)))
    return [*instances, *(rare[index] for index in repeats)]
