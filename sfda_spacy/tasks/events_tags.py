"""Between whole-word events and the tags of word pieces, whichever event types a model has."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..models import bio
from ..types import Annotation, Offsets, Scores

EVENT = "EVENT"
LABELS = tuple(bio.tags_for([EVENT]))


def event_target(events: Iterable[Annotation], length: int, labels: Sequence[str]) -> Scores:
    """A target for these events. Their type is unknown, so it is spread over the model's types."""
    plain = bio.encode((replace(event, label=EVENT) for event in events), length, LABELS)
    kinds = _kinds(labels)
    return replace(plain, probs=plain.probs @ (kinds / np.maximum(1, kinds.sum(1, keepdims=True))))


def word_probs(
    scores: Scores, words: Sequence[Offsets], labels: Sequence[str]
) -> NDArray[np.float32]:
    """For each word, the probabilities of O, B and I at its first piece."""
    aligned = bio.align(scores, np.array(words, dtype=np.int64).reshape(-1, 2), labels)
    probs = aligned.probs @ _kinds(labels).T
    probs[~aligned.mask] = (1, 0, 0)
    return probs


def _kinds(labels: Sequence[str]) -> NDArray[np.float32]:
    return np.array([[label[0] == kind for label in labels] for kind in "OBI"], dtype=np.float32)
