"""Between whole-word events and the tags of word pieces, whichever event types a model has."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.core.records import Annotation, Offsets, Scores
from sfda_spacy.models import bio

EVENT = "EVENT"
LABELS = tuple(bio.tags_for([EVENT]))


def event_target(events: Iterable[Annotation], length: int, labels: Sequence[str]) -> Scores:
    """A target for these events. Their type is unknown, so it is spread over the model's types."""
    plain = bio.encode((replace(event, label=EVENT) for event in events), length, LABELS)
    kinds = _kinds(labels)
    return replace(plain, probs=plain.probs @ (kinds / np.maximum(1, kinds.sum(1, keepdims=True))))


def on_tokens(scores: Scores | None, tokens: Sequence[Offsets], labels: Sequence[str]) -> Scores:
    """Each token takes the scores of its first piece, and is O if it has none."""
    units = np.array(tokens, dtype=np.int64).reshape(-1, 2)
    aligned = bio.align(scores or Scores.of([], np.zeros((0, len(labels)))), units, labels)
    aligned.probs[~aligned.mask] = _kinds(labels)[0]
    return Scores.of(units, aligned.probs)


def event_probs(scores: Scores, labels: Sequence[str]) -> NDArray[np.float32]:
    return np.clip(1 - scores.probs[:, labels.index(bio.OUTSIDE)], 0, 1)


def with_event_probs(
    scores: Scores, is_event: NDArray[np.floating], labels: Sequence[str], cut: float
) -> Scores:
    """Give each token's probability to its likeliest tag. I needs one of `cut` before it."""
    _, begins, inner = _kinds(labels)
    follows = np.r_[False, (is_event >= cut) & (is_event > 0)][:-1]
    # Only the model's own I counts: its leftover mass on a word that it rejects means nothing.
    continues = follows & (scores.probs @ inner > 0.5)
    best = np.where(continues[:, None], inner, begins) * (scores.probs + 1)
    probs = np.zeros_like(scores.probs)
    probs[:, labels.index(bio.OUTSIDE)] = 1 - is_event
    probs[np.arange(len(probs)), best.argmax(axis=1)] = is_event
    return replace(scores, probs=probs)


def _kinds(labels: Sequence[str]) -> NDArray[np.float32]:
    return np.array([[label[0] == kind for label in labels] for kind in "OBI"], dtype=np.float32)
