"""From instances to scores, around whatever computes the logits."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.core.records import Instance, Scores

from .batching import Ids, by_length, pad
from .encoding import Encoder

Forward = Callable[[Ids, Ids], NDArray[np.float32]]


def predict(
    encoder: Encoder,
    forward: Forward,
    instances: Sequence[Instance],
    budget: int,
    *,
    padding: bool = True,
) -> list[Scores]:
    """Score instances in batches by length. Repeated instances are computed once.

    `forward` takes padded ids and their mask, and returns logits. Without `padding`, the rows of a
    batch have one length.
    """
    unique = {instance.key: instance for instance in instances}
    encoded = encoder.encode(list(unique.values()))
    windows = [window for item in encoded for window in item.windows]
    rows: list[Any] = [None] * len(windows)
    for batch in by_length([len(window.ids) for window in windows], budget, padding=padding):
        logits = forward(*pad([windows[i].ids for i in batch], encoder.tokenizer.pad_token_id or 0))
        for index, probs in zip(batch, softmax(logits), strict=True):
            positions = windows[index].positions
            rows[index] = probs[None] if positions is None else probs[positions]
    remaining = iter(rows)
    scores = {
        key: Scores.of(item.units, np.concatenate([next(remaining) for _ in item.windows]))
        for key, item in zip(unique, encoded, strict=True)
    }
    return [scores[instance.key] for instance in instances]


def softmax(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)
