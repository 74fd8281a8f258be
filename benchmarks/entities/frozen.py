"""Runs that train only the head share one encoder, so each sentence is encoded once for all."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch
from transformers import BertModel
from transformers.modeling_outputs import BaseModelOutput


@contextmanager
def frozen_encoder(path: Path) -> Iterator[None]:
    """Keeps BERT's last states in the file `path`. Nothing may train the encoder meanwhile."""
    known: dict[tuple[int, ...], Any] = torch.load(path) if path.exists() else {}
    encode = BertModel.forward

    def remembered(self: Any, input_ids: Any, attention_mask: Any, **settings: Any) -> Any:
        rows = zip(input_ids, attention_mask.bool(), strict=True)
        keys = [tuple(ids[mask].tolist()) for ids, mask in rows]
        if new := [row for row, key in enumerate(keys) if key not in known]:
            states = encode(self, input_ids[new], attention_mask[new])[0]
            for row, table in zip(new, states, strict=True):
                known[keys[row]] = table[: len(keys[row])].float().clone()
        return BaseModelOutput(torch.nn.utils.rnn.pad_sequence([known[k] for k in keys], True))

    with patch.object(BertModel, "forward", remembered):
        yield
    torch.save(known, path)
