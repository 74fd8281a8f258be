"""Phrases as unit vectors, from a sentence encoder."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.core.console import progress

if TYPE_CHECKING:
    from sfda_spacy.models.checkpoint import Checkpoint

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

Vectors = NDArray[np.float32]
Encode = Callable[[Sequence[str]], Vectors]

_LONGEST_INPUT = 64
_BATCH_PIECES = 2048
# Fewer phrases are done before a bar could be read.
_WORTH_A_BAR = 2000
# Words that have little to do with each other, and their mean cosine under the English encoder.
_UNRELATED = (
    "asthma biopsy catheter dementia eczema fracture glaucoma hepatitis insulin jaundice ligament "
    "malaria nausea ovary pacemaker rash suture tremor ulcer vaccine"
)
_USUAL_COSINE = 0.25


class Encoder:
    """Encodes each distinct text once."""

    def __init__(self, encode: Encode) -> None:
        self._encode = encode
        self._known: dict[str, Vectors] = {}

    def __call__(self, texts: Sequence[str]) -> Vectors:
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            self._known.update(zip(new, unit(self._encode(new)), strict=True))
        return np.array([self._known[text] for text in texts])

    def rescaled(self, cosine: float) -> float:
        """As the English encoder would give it. Some encoders have 0.8 for unrelated words."""
        return 1 - (1 - cosine) * self._stretch

    @cached_property
    def _stretch(self) -> float:
        vectors = self(_UNRELATED.split())
        usual = (vectors @ vectors.T)[np.triu_indices(len(vectors), 1)].mean()
        return max(1.0, (1 - _USUAL_COSINE) / max(1 - float(usual), 1e-6))


def unit(rows: Vectors) -> Vectors:
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9)


def load_encoder(name: str) -> Encoder:
    """Any Hugging Face encoder, by name or folder. Its last layer is averaged over the pieces."""
    from sfda_spacy.models.checkpoint import open_encoder

    checkpoint = open_encoder(name, "token", ["unused"])
    return Encoder(lambda texts: _pooled(checkpoint, texts))


def _pooled(checkpoint: Checkpoint, texts: Sequence[str]) -> Vectors:
    import torch

    from sfda_spacy.models.batching import by_length, pad
    from sfda_spacy.models.device import current_device, fast_linear

    device, tokenizer = current_device(), checkpoint.tokenizer
    module = checkpoint.module.base_model.to(device)
    longest = min(_LONGEST_INPUT, checkpoint.max_length)
    pieces = tokenizer(list(texts), truncation=True, max_length=longest)["input_ids"]
    sums = np.zeros((len(texts), module.config.hidden_size), dtype=np.float32)
    with ExitStack() as stack, torch.no_grad(), fast_linear(device):
        is_long = len(texts) >= _WORTH_A_BAR
        advance = stack.enter_context(progress("Encoding", len(texts))) if is_long else None
        for batch in by_length(list(map(len, pieces)), _BATCH_PIECES):
            padded = pad([np.array(pieces[at]) for at in batch], tokenizer.pad_token_id or 0)
            ids, mask = (torch.from_numpy(table).to(device) for table in padded)
            states = module(input_ids=ids, attention_mask=mask).last_hidden_state
            sums[batch] = (states * mask[..., None]).sum(dim=1).cpu().numpy()
            if advance:
                advance(len(batch))
    return sums
