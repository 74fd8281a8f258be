"""BIO tags over character units: from entities, to entities, and from one cut to another."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.core.records import Annotation, Scores

OUTSIDE = "O"


def tags_for(types: Iterable[str]) -> list[str]:
    return [OUTSIDE, *(f"{prefix}-{name}" for name in types for prefix in "BI")]


def encode(entities: Iterable[Annotation], length: int, labels: Sequence[str]) -> Scores:
    """A hard target: one unit for each entity, and one for each gap.

    It abstains on types that `labels` lacks. Of two entities that overlap, the first stands.
    """
    index = {label: position for position, label in enumerate(labels)}
    rows: list[tuple[int, int, int]] = []
    reached = 0
    for entity in sorted(entities, key=lambda item: (item.start, -item.end)):
        if entity.start >= reached:
            rows.append((reached, entity.start, index[OUTSIDE]))
            rows.append((entity.start, entity.end, index.get(f"B-{entity.label}", -1)))
            reached = entity.end
    rows.append((reached, length, index[OUTSIDE]))
    table = np.array([row for row in rows if row[0] < row[1]], dtype=np.int64).reshape(-1, 3)
    return Scores.of(table[:, :2], np.eye(len(labels))[table[:, 2]], table[:, 2] >= 0)


def decode(scores: Scores, labels: Sequence[str], offset: int = 0) -> list[Annotation]:
    """Read entities as the shared task's baseline does.

    `B` opens an entity even inside a word, a matching `I` extends it, and a stray `I` is dropped.
    An entity's score is that of its least sure unit.
    """
    best = scores.probs.argmax(axis=1)
    entities: list[Annotation] = []
    open_at = -2
    for unit in np.flatnonzero((best != labels.index(OUTSIDE)) & scores.mask).tolist():
        prefix, _, name = labels[best[unit]].partition("-")
        start, end = scores.units[unit].tolist()
        score = float(scores.probs[unit, best[unit]])
        if prefix == "B":
            entities.append(Annotation(start + offset, end + offset, name, score=score))
        elif open_at == unit - 1 and entities[-1].label == name:
            head = entities[-1]
            score = min(score, head.score or score)
            entities[-1] = Annotation(head.start, end + offset, name, score=score)
        else:
            continue
        open_at = unit
    return entities


def align(scores: Scores, units: NDArray[np.int64], labels: Sequence[str]) -> Scores:
    """The same scores on other units, each of which takes the first unit that it overlaps."""
    if not len(scores.units):
        return Scores.of(units, np.zeros((len(units), len(labels))), np.zeros(len(units)))
    source = np.searchsorted(scores.units[:, 1], units[:, 0], side="right")
    inside = source < len(scores.units)
    source = np.minimum(source, len(scores.units) - 1)
    covered = inside & (scores.units[source, 0] < units[:, 1])
    probs = scores.probs[source]
    continues = np.flatnonzero((source[1:] == source[:-1]) & covered[:-1]) + 1
    probs[continues] = probs[continues] @ _begin_to_inside(tuple(labels))
    return Scores(units, probs, covered & scores.mask[source])


@lru_cache(maxsize=8)
def _begin_to_inside(labels: tuple[str, ...]) -> NDArray[np.float32]:
    inner = [f"I-{label[2:]}" if label.startswith("B-") else label for label in labels]
    moved = [labels.index(tag) if tag in labels else row for row, tag in enumerate(inner)]
    return np.eye(len(labels), dtype=np.float32)[moved]
