"""Instances as points in a transformer's layers."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from sfda_spacy.core.console import progress
from sfda_spacy.core.records import Instance

from .batching import Ids, by_length, pad
from .device import fast_linear
from .transformer import Transformer


def domain_layer(model: Transformer) -> int:
    """A third of the way up. Fine-tuning turns the upper layers to the label, and spares these."""
    return max(1, model.module.config.num_hidden_layers // 3)


def embed(model: Transformer, instances: Sequence[Instance], layer: int) -> NDArray[np.float32]:
    """A row for each instance: the layer's mean over the pieces of all of its windows."""
    unique = {instance.key: instance for instance in instances}
    encoded = model.encoder.encode(list(unique.values()))
    windows = [window.ids for item in encoded for window in item.windows]
    owners = np.repeat(np.arange(len(encoded)), [len(item.windows) for item in encoded])
    lengths = [len(ids) for ids in windows]
    sums = np.zeros((len(encoded), model.module.config.hidden_size), dtype=np.float32)
    model.module.eval()
    with progress("Embedding", sum(lengths)) as advance:
        for batch in by_length(lengths, model.batch_pieces):
            rows = [windows[index] for index in batch]
            np.add.at(sums, owners[batch], _summed(model, rows, layer))
            advance(sum(lengths[index] for index in batch))
    sums /= np.maximum(np.bincount(owners, lengths, len(encoded)), 1)[:, None]
    numbers = {key: number for number, key in enumerate(unique)}
    return sums[[numbers[instance.key] for instance in instances]]


def unit(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    """Scaled to length one."""
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9)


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


def _summed(model: Transformer, rows: Sequence[Ids], layer: int) -> NDArray[np.float32]:
    padded = pad(rows, model.tokenizer.pad_token_id or 0)
    ids, mask = (torch.from_numpy(table).to(model.device) for table in padded)
    with torch.no_grad(), fast_linear(model.device):
        out = model.module.base_model(input_ids=ids, attention_mask=mask, output_hidden_states=True)
    return (out.hidden_states[layer] * mask[..., None]).sum(dim=1).float().cpu().numpy()
