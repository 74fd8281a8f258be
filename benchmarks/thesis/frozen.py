"""A BERT or RoBERTa whose lower layers are frozen, and read each input only once."""

from __future__ import annotations

from copy import deepcopy
from typing import Any

import torch

from sfda_spacy.models.transformer import Transformer


def with_top_layers(model: Transformer, count: int) -> Transformer:
    """A copy that answers alike and trains its top `count` layers. It cannot be saved."""
    twin = model.copy()
    body = twin.module.base_model
    lower = deepcopy(body).requires_grad_(False).eval()
    lower.encoder.layer, lower.pooler = lower.encoder.layer[:-count], None
    body.embeddings = _States(_Memory(lower, twin.module.config.pad_token_id))
    body.encoder.layer = body.encoder.layer[-count:]
    return twin


class _Memory:
    """No torch module, so that training neither finds its weights nor turns on its dropout."""

    def __init__(self, encoder: Any, padding: int) -> None:
        self.encoder, self.padding = encoder, padding
        self.known: dict[tuple[int, ...], torch.Tensor] = {}

    def __deepcopy__(self, memo: Any) -> _Memory:
        return self

    def states(self, ids: torch.Tensor, segments: torch.Tensor | None) -> torch.Tensor:
        mask = ids != self.padding
        # Masked-word training can put the padding piece inside a text.
        mask = mask.flip(1).cumsum(1).flip(1) > 0
        keys = [tuple(row[real].tolist()) for row, real in zip(ids, mask, strict=True)]
        if new := [row for row, key in enumerate(keys) if key not in self.known]:
            with torch.no_grad():
                kinds = None if segments is None else segments[new]
                found = self.encoder(ids[new], attention_mask=mask[new], token_type_ids=kinds)[0]
            for row, states in zip(new, found, strict=True):
                self.known[keys[row]] = states[: len(keys[row])].clone()
        return torch.nn.utils.rnn.pad_sequence([self.known[key] for key in keys], batch_first=True)


class _States(torch.nn.Module):
    """Stands in for the embeddings, and gives the output of the frozen layers."""

    def __init__(self, memory: _Memory) -> None:
        super().__init__()
        self.memory = memory

    @property
    def word_embeddings(self) -> Any:
        return self.memory.encoder.get_input_embeddings()

    def forward(
        self, input_ids: torch.Tensor, token_type_ids: Any = None, **_: Any
    ) -> torch.Tensor:
        return self.memory.states(input_ids, token_type_ids)
