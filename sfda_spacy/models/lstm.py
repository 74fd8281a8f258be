"""The student's network: a small LSTM that reads a text once and scores any spans in it."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import nn

from sfda_spacy.core.text import plain

from .batching import Ids, by_length, pad
from .encoding import PieceEncoder, tokenize

WIDTH = 64
_BATCH_PIECES = 2048


@dataclass(frozen=True, slots=True, eq=False)
class Reading:
    """A text's pieces, the `units` to score, and each unit's first and last piece in `edges`."""

    ids: Ids
    units: Ids
    edges: Ids


def read(tokenizer: Any, texts: Sequence[str], spans: Sequence[Any] | None = None) -> list[Reading]:
    """Encode texts, with the `spans` of each as its units, or else its word pieces."""
    encoder = PieceEncoder(tokenizer, sys.maxsize)
    if spans is None:
        return [
            Reading(ids, units, pieces[:, None].repeat(2, axis=1))
            for ids, units, pieces in encoder.pieces(texts)
        ]
    # Letter case says little about a mention, and a small model has few examples to learn that.
    folded = [" " + (low if len(low := text.lower()) == len(text) else text) for text in texts]
    rows = tokenize(tokenizer, list(map(plain, folded)))
    return [
        _looked_up(row, text, asked) or _searched(encoder, text, asked)
        for row, text, asked in zip(rows, folded, spans, strict=True)
    ]


def _looked_up(row: Any, text: str, spans: Any) -> Reading | None:
    """The quick way, for spans whose outer characters each have a piece."""
    edges: list[Any] = []
    for start, end in spans:
        inked = start < end < len(text) and not (text[start + 1].isspace() or text[end].isspace())
        edges += (row.char_to_token(start + 1), row.char_to_token(end)) if inked else (None,)
    if None in edges or "\r" in text:
        return None
    return Reading(np.array(row.ids), np.array(spans), np.array(edges).reshape(-1, 2))


def _searched(encoder: PieceEncoder, text: str, spans: Any) -> Reading:
    ((ids, units, pieces),) = encoder.pieces([text])
    asked = np.array(spans, dtype=np.int64)
    edges = np.zeros_like(asked)
    if len(pieces):
        edges[:, 0] = units[:, 1].searchsorted(asked[:, 0] + 1, side="right")
        edges[:, 1] = units[:, 0].searchsorted(asked[:, 1] + 1) - 1
        edges = pieces.take(edges, mode="clip")
    return Reading(ids, asked, edges)


class StudentLSTM(nn.Module):
    """Scores a span from what was read up to it and through it, in both directions."""

    def __init__(self, pieces: int, width: int, labels: int, hidden: int = WIDTH) -> None:
        super().__init__()
        self.register_buffer("table", torch.empty(pieces, width, dtype=torch.float16))
        # Two plain LSTMs run in oneDNN, which a packed bidirectional one does not.
        self.rightward = nn.LSTM(width, hidden, batch_first=True)
        self.leftward = nn.LSTM(width, hidden, batch_first=True)
        self.head = nn.Sequential(
            nn.Linear(4 * hidden, hidden), nn.ReLU(), nn.Linear(hidden, labels)
        )

    def embed(self, ids: torch.Tensor) -> torch.Tensor:
        return nn.functional.embedding(ids, self.table).float()

    def forward(self, batch: Sequence[Reading], embed: Any = None) -> torch.Tensor:
        """One row of logits for each unit of the batch."""
        embed = embed or self.embed
        ids = [item.ids for item in batch]
        rows = np.repeat(np.arange(len(batch)), [len(item.edges) for item in batch])
        edges = np.concatenate([item.edges for item in batch])
        mirrored = np.array([len(row) - 1 for row in ids])[rows, None] - edges[:, ::-1]
        rightward = _around(self.rightward, embed, ids, rows, edges)
        leftward = _around(self.leftward, embed, [row[::-1] for row in ids], rows, mirrored)
        return self.head(torch.cat([rightward, leftward], dim=1))


def _around(lstm: nn.LSTM, embed: Any, ids: list[Ids], rows: Ids, edges: Ids) -> torch.Tensor:
    """The states just before each span and at its end. No text is read beyond its last span."""
    places = np.maximum(edges - [1, 0], 0)
    needed, starts = np.zeros((2, len(ids)), np.int64)
    np.maximum.at(needed, rows, places.max(axis=1))
    lengths = (needed + 1).tolist()
    tables: list[torch.Tensor] = []
    filled = 0
    for part in by_length(lengths, _BATCH_PIECES):
        pieces = pad([ids[row][: lengths[row]] for row in part], 0)[0]
        tables.append(lstm(embed(torch.from_numpy(pieces)))[0].flatten(0, 1))
        starts[part] = filled + pieces.shape[1] * np.arange(len(part))
        filled += pieces.size
    chosen = torch.from_numpy((places + starts[rows, None]).ravel())
    return torch.cat(tables).index_select(0, chosen).view(len(rows), 2 * lstm.hidden_size)
