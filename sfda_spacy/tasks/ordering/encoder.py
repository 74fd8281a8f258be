"""One vector for each event of a document, from a frozen encoder that reads the document once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch

from sfda_spacy.core.records import Instance, Offsets
from sfda_spacy.core.text import sentences
from sfda_spacy.models.batching import Ids, Window, by_length, pad
from sfda_spacy.models.checkpoint import Checkpoint
from sfda_spacy.models.device import current_device, fast_linear
from sfda_spacy.models.encoding import PieceEncoder

# Whole sentences are read together up to this length, which is about 200 word pieces.
_CHARACTERS_IN_PASSAGE = 900
# The layers that are read, by their height. The top ones serve the pretraining task and did worse.
_HEIGHTS = (1 / 2, 2 / 3, 5 / 6)


class EventReader:
    """An event's vector is the mean of its word pieces, in three layers side by side.

    While `memory` is a dict, each document is encoded only once.
    """

    def __init__(self, checkpoint: Checkpoint, max_length: int, normalize: bool) -> None:
        self.device = current_device()
        self.module = checkpoint.module.base_model.to(self.device).eval().requires_grad_(False)
        self.tokenizer = checkpoint.tokenizer
        self.encoder = PieceEncoder(
            self.tokenizer, min(max_length, checkpoint.max_length), normalize
        )
        config = self.module.config
        self.layers = [round(height * config.num_hidden_layers) for height in _HEIGHTS]
        self.width = len(self.layers) * config.hidden_size
        self.batch_pieces = 1024
        self.memory: dict[Any, torch.Tensor] | None = None

    def read(self, instance: Instance) -> torch.Tensor:
        """A row for each of the instance's focus spans."""
        memory = {} if self.memory is None else self.memory
        key = (instance.context, instance.focus)
        if key not in memory:
            memory[key] = self._read(*_single_spaced(*key))
        return memory[key]

    def _read(self, text: str, events: Ids) -> torch.Tensor:
        passages = list(_passages(text))
        sums = torch.zeros((len(events), self.width), device=self.device)
        counts = torch.zeros((len(events), 1), device=self.device)
        needed = [(a, b) for a, b in passages if ((events[:, 0] < b) & (events[:, 1] > a)).any()]
        encoded = self.encoder.encode([Instance(text[start:end]) for start, end in needed])
        windows, covers = [], []
        for (offset, _), item in zip(needed, encoded, strict=True):
            starts, ends = (item.units + offset).T
            cover = (starts < events[:, 1:]) & (ends > events[:, :1])
            seams = np.cumsum([len(np.asarray(window.positions)) for window in item.windows])
            windows += item.windows
            covers += np.split(cover, seams[:-1], axis=1)
        for index, states in self._states(windows):
            rows = np.flatnonzero(covers[index].any(axis=1))
            cover = torch.from_numpy(covers[index][rows]).to(states)
            sums[rows] += cover @ states
            counts[rows] += cover.sum(dim=1, keepdim=True)
        return sums / counts.clamp(min=1)

    def _states(self, windows: Sequence[Window]) -> Iterator[tuple[int, torch.Tensor]]:
        for batch in by_length([len(window.ids) for window in windows], self.batch_pieces):
            inputs = pad([windows[index].ids for index in batch], self.tokenizer.pad_token_id or 0)
            ids, mask = (torch.from_numpy(table).to(self.device) for table in inputs)
            with torch.no_grad(), fast_linear(self.device):
                output = self.module(input_ids=ids, attention_mask=mask, output_hidden_states=True)
            states = torch.cat([output.hidden_states[layer] for layer in self.layers], dim=-1)
            for index, row in zip(batch, states, strict=True):
                yield index, row[windows[index].positions]


def _single_spaced(text: str, events: Sequence[Offsets]) -> tuple[str, Ids]:
    """Line breaks and indents would otherwise change a word's pieces, and with them the order."""
    blank = np.fromiter(map(str.isspace, text), dtype=bool, count=len(text))
    kept = ~(blank & np.append(True, blank[:-1]))
    places = np.append(0, kept.cumsum())
    return " ".join(text.split()), places[np.array(events, dtype=np.int64).reshape(-1, 2)]


def _passages(text: str) -> Iterator[Offsets]:
    first = last = 0
    for start, end in sentences(text):
        if end - first > _CHARACTERS_IN_PASSAGE and last > first:
            yield first, last
            first = start
        last = end
    if last > first:
        yield first, last
