"""Instances as points in a transformer's last layer."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from ..console import progress
from ..types import Instance
from .batching import by_length, pad
from .kernels import fast_linear
from .transformer import Transformer


def embed(model: Transformer, instances: Sequence[Instance]) -> NDArray[np.float32]:
    """A row for each instance: the last layer's mean over the pieces of all of its windows."""
    unique = {instance.key: instance for instance in instances}
    encoded = model.encoder.encode(list(unique.values()))
    windows = [window.ids for item in encoded for window in item.windows]
    owners = np.repeat(np.arange(len(encoded)), [len(item.windows) for item in encoded])
    lengths = [len(ids) for ids in windows]
    sums = np.zeros((len(encoded), model.module.config.hidden_size), dtype=np.float32)
    model.module.eval()
    with progress("Embedding", sum(lengths)) as advance:
        for batch in by_length(lengths, model.batch_pieces):
            np.add.at(sums, owners[batch], _summed(model, [windows[index] for index in batch]))
            advance(sum(lengths[index] for index in batch))
    sums /= np.maximum(np.bincount(owners, lengths, len(encoded)), 1)[:, None]
    rows = {key: row for row, key in enumerate(unique)}
    return sums[[rows[instance.key] for instance in instances]]


def directions(model: Transformer, instances: Sequence[Instance]) -> NDArray[np.float32]:
    """Embeddings of length one. A row's product with their mean is its mean cosine with them."""
    rows = embed(model, instances)
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)


def weights_digest(model: Transformer) -> str:
    """Equal for models whose embeddings can be compared."""
    digest = hashlib.sha256()
    for _, weights in sorted(model.module.base_model.named_parameters()):
        digest.update(weights.detach().cpu().contiguous().numpy().data)
    return digest.hexdigest()[:16]


def transformer_in(predictor: Any) -> Transformer | None:
    """The transformer that a predictor is or wraps. Of an ensemble, the first member's."""
    while predictor is not None and not isinstance(predictor, Transformer):
        members = getattr(predictor, "members", None)
        predictor = members[0] if members else getattr(predictor, "model", None)
    return predictor


def _summed(model: Transformer, rows: Sequence[NDArray[np.int64]]) -> NDArray[np.float32]:
    padded = pad(rows, model.tokenizer.pad_token_id or 0)
    ids, mask = (torch.from_numpy(table).to(model.device) for table in padded)
    with torch.no_grad(), fast_linear(model.device):
        states = model.module.base_model(input_ids=ids, attention_mask=mask).last_hidden_state
    return (states * mask[..., None]).sum(dim=1).float().cpu().numpy()
