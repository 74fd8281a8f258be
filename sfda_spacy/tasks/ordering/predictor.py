"""The ordering model: a frozen encoder, and a small head that is all that training changes.

The head gives each event a distribution over six stretches of a coarse timeline, and a table gives
the order of two stretches. What is learnt is thus mostly about single events, so it holds at any
distance.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import combinations_with_replacement
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from transformers.utils import cached_file

from sfda_spacy.about import FORMAT_VERSIONS
from sfda_spacy.core.console import progress
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import ORDER_LABELS, Instance, Scores
from sfda_spacy.models.batching import Ids, Window
from sfda_spacy.models.checkpoint import open_encoder, save_checkpoint, writing_weights
from sfda_spacy.storage import check_version

from .algebra import (
    AFTER,
    BEFORE,
    CONVERSE,
    INCLUDES,
    IS_INCLUDED,
    SIMULTANEOUS,
    pairs_of,
    sentences_of,
)
from .encoder import EventReader

_PAST, _PRESENT, _FUTURE = range(3)
_STRETCHES = list(combinations_with_replacement((_PAST, _PRESENT, _FUTURE), 2))
_CLUES = 5
_STEM = 4
_INPUT_LENGTH = 3.0
_PRIOR_STRENGTH = 4.0
# How hard training pulls each weight back to where it started. Biases and the table are free.
_PULLS = {"leanings.weight": 1.0, "stretches.weight": 0.2, "clues.weight": 0.3}


def clues(instance: Instance, pairs: Ids) -> NDArray[np.float32]:
    """For pairs with head < tail: how far apart they are, and whether they are the same word."""
    places = sentences_of(instance)
    words = [instance.context[start:end].lower()[:_STEM] for start, end in instance.focus]
    stems = np.unique(words, return_inverse=True)[1]
    heads, tails = pairs.T
    apart = np.abs(places[tails] - places[heads])
    columns = [apart == 0, apart == 1, np.log1p(apart) / 2, tails - heads == 1]
    return np.stack([*columns, stems[heads] == stems[tails]], axis=1, dtype=np.float32)


class PairHead(torch.nn.Module):
    """All weights start at zero, which leaves the plain meaning of the stretches."""

    mean: torch.Tensor
    spread: torch.Tensor
    prior: torch.Tensor
    converse: torch.Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        labels, count = len(CONVERSE), len(_STRETCHES)
        self.stretches = torch.nn.Linear(width, count)
        self.leanings = torch.nn.Linear(width, labels, bias=False)
        self.clues = torch.nn.Linear(_CLUES, labels)
        self.table = torch.nn.Parameter(torch.zeros(labels, count, count))
        for weight in self.parameters():
            torch.nn.init.zeros_(weight)
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))
        self.register_buffer("prior", _prior())
        self.register_buffer("converse", torch.tensor(CONVERSE), persistent=False)
        # The trainer looks here for an encoder to tune. This model's is frozen, and kept apart.
        self.base_model = torch.nn.Identity()

    def get_input_embeddings(self) -> torch.nn.Module:
        return self.base_model

    def standardize_on(self, vectors: torch.Tensor) -> None:
        """A few of an encoder's dimensions are far larger than the rest, and would drown them."""
        self.mean = vectors.mean(dim=0)
        spread = vectors.std(dim=0, correction=0)
        self.spread = spread.clamp(min=0.1 * float(spread.mean()) + 1e-6)

    def forward(
        self, vectors: torch.Tensor, pairs: torch.Tensor, clues: torch.Tensor
    ) -> torch.Tensor:
        """Logits for `pairs`, which index `vectors`."""
        heads, tails = pairs.T
        inputs = (vectors - self.mean) * (_INPUT_LENGTH / len(self.mean) ** 0.5 / self.spread)
        stretches, leanings = self.stretches(inputs).softmax(dim=1), self.leanings(inputs)
        table = self.prior + self.table + self.table[self.converse].transpose(1, 2)
        ahead = torch.einsum("es,lst->elt", stretches, table.softmax(dim=0))
        ends = ahead.index_select(0, heads) * stretches.index_select(0, tails)[:, None]
        leaning = leanings.index_select(0, heads) + leanings[:, self.converse].index_select(
            0, tails
        )
        return ends.sum(dim=2).log() + leaning + self.clues(clues)

    def distance(self, other: PairHead) -> torch.Tensor:
        """The weighted squared distance between two heads."""
        return sum(
            pull * (self.get_parameter(name) - other.get_parameter(name).detach()).square().sum()
            for name, pull in _PULLS.items()
        )


def _prior() -> torch.Tensor:
    table = torch.zeros(len(CONVERSE), len(_STRETCHES), len(_STRETCHES))
    for one, (start, end) in enumerate(_STRETCHES):
        for other, (other_start, other_end) in enumerate(_STRETCHES):
            if one == other:
                # The present is short. Two events in a longer stretch can lie in any order.
                table[SIMULTANEOUS, one, other] = start == end == _PRESENT
            elif start <= other_start and end >= other_end:
                table[INCLUDES, one, other] = 1
            elif start >= other_start and end <= other_end:
                table[IS_INCLUDED, one, other] = 1
            else:
                apart = end < other_start or other_end < start
                table[BEFORE if start < other_start else AFTER, one, other] = 1 if apart else 0.5
    return _PRIOR_STRENGTH * table


HEAD_FILE = "order_head.safetensors"
_MAX_LENGTH = 256
_PAIRS_AT_ONCE = 200_000


@dataclass(frozen=True, slots=True, eq=False)
class PairWindow(Window):
    """A whole document, ready for the head. `ids` number its events, and each unit is a pair."""

    vectors: torch.Tensor = field(kw_only=True)
    pairs: Ids = field(kw_only=True)
    clues: Any = field(kw_only=True)


class PairModel:
    """Gives each pair of events a probability for each order. Copies share the encoder."""

    kind = "pairs"
    obstacle = "orders events, and such a model cannot be compressed. Use it as it is."
    labels = list(ORDER_LABELS)
    mixed_precision = False

    def __init__(self, reader: EventReader, head: PairHead | None = None) -> None:
        self.reader, self.device = reader, reader.device
        self.module = (head or PairHead(reader.width)).to(self.device).eval()
        self.batch_size = 16
        # The trainer's measure of what fits in memory, which here counts events.
        self.batch_pieces = 20_000

    @classmethod
    def untrained(cls, name: str) -> PairModel:
        """A new head on a pretrained encoder."""
        return cls(EventReader(open_encoder(name, "token", ORDER_LABELS), _MAX_LENGTH, True))

    @classmethod
    def open(
        cls, name: str, max_length: int | None = None, normalize: bool | None = None
    ) -> PairModel:
        """Load a checkpoint. None leaves a setting as it was saved."""
        checkpoint = open_encoder(name, "token", ORDER_LABELS)
        weights, saved = _read_head(name)
        normalize = saved["normalize"] if normalize is None else normalize
        reader = EventReader(checkpoint, max_length or saved["max_length"], normalize)
        head = PairHead(reader.width)
        try:
            head.load_state_dict(weights)
        except RuntimeError:
            raise SfdaError(
                f"{name}: {HEAD_FILE} does not fit the encoder beside it. Keep together the files "
                "that `sfda train ordering` wrote."
            ) from None
        return cls(reader, head)

    @classmethod
    def from_disk(cls, folder: Path) -> PairModel:
        return cls.open(str(folder))

    def to_disk(self, folder: Path) -> None:
        save_checkpoint(self.reader.module, self.reader.tokenizer, folder)
        encoder = self.reader.encoder
        settings = {
            "format": FORMAT_VERSIONS["pairs"],
            "max_length": encoder.max_length,
            "normalize": encoder.normalize,
        }
        # As tensors, because safetensors writes its metadata in an order that changes.
        stored = {f"settings.{key}": torch.tensor(value) for key, value in settings.items()}
        with writing_weights():
            save_file(self.module.state_dict() | stored, folder / HEAD_FILE)

    def configure(self, hardware: Mapping[str, Any]) -> None:
        """Get ready for a training job, which comes back to its documents again and again."""
        self.batch_size = hardware["batch_size"]
        self.reader.batch_pieces = hardware["batch_pieces"]
        self.reader.memory = {}

    def standardize_on(self, instances: Sequence[Instance]) -> None:
        """Scale a new head's inputs to these documents."""
        vectors = []
        with progress("Encoding", len(instances)) as advance:
            for instance in instances:
                vectors.append(self.reader.read(instance))
                advance(1)
        self.module.standardize_on(torch.cat(vectors))

    def copy(self) -> PairModel:
        twin = PairModel(self.reader, deepcopy(self.module))
        twin.batch_size = self.batch_size
        return twin

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        return [self._predict(instance) for instance in instances]

    def windows(self, instances: Sequence[Instance]) -> list[Window]:
        """Training inputs. A document counts by the root of its pairs: by its events, roughly."""
        targets = [(item, item.target) for item in instances if item.target is not None]
        targets = [(item, target) for item, target in targets if target.mask.any()]
        sizes = np.array([target.mask.sum() for _, target in targets])
        shares = sizes.sum() / np.sqrt(sizes).sum() / np.sqrt(sizes) if targets else []
        return [
            PairWindow(
                np.arange(len(item.focus)),
                targets=target.probs[target.mask],
                weights=np.full(size, share * item.weight, dtype=np.float32),
                vectors=self.reader.read(item),
                pairs=target.units[target.mask],
                clues=clues(item, target.units[target.mask]),
            )
            for (item, target), size, share in zip(targets, sizes, shares, strict=True)
        ]

    def logits(self, batch: Sequence[Any]) -> torch.Tensor:
        """One row of logits for each pair of the batch, with gradients."""
        firsts = np.cumsum([0, *(len(window.ids) for window in batch[:-1])])
        return self._forward(
            torch.cat([window.vectors for window in batch]),
            np.concatenate([w.pairs + first for w, first in zip(batch, firsts, strict=True)]),
            np.concatenate([window.clues for window in batch]),
        )

    def _predict(self, instance: Instance) -> Scores:
        pairs = pairs_of(instance)
        probs = np.zeros((len(pairs), len(self.labels)), dtype=np.float32)
        if len(pairs):
            vectors = self.reader.read(instance)
            for start in range(0, len(pairs), _PAIRS_AT_ONCE):
                rows = slice(start, start + _PAIRS_AT_ONCE)
                with torch.no_grad():
                    logits = self._forward(vectors, pairs[rows], clues(instance, pairs[rows]))
                probs[rows] = logits.softmax(dim=1).cpu().numpy()
        return Scores.of(pairs, probs)

    def _forward(self, vectors: torch.Tensor, *arrays: Any) -> torch.Tensor:
        return self.module(vectors, *(torch.from_numpy(array).to(self.device) for array in arrays))


def _read_head(name: str) -> tuple[dict[str, torch.Tensor], dict[str, Any]]:
    try:
        path = cached_file(name, HEAD_FILE)
    except OSError:
        raise SfdaError(
            f"{name} is not an ordering checkpoint: it has no {HEAD_FILE}. "
            "`sfda train ordering` makes one from labelled data."
        ) from None
    try:
        with safe_open(path, "pt") as file:
            weights = {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118
        settings = {
            key: weights.pop(f"settings.{key}").item()
            for key in ("format", "max_length", "normalize")
        }
    except (SafetensorError, KeyError):
        raise SfdaError(f"{name}: {HEAD_FILE} is damaged. Copy the checkpoint again.") from None
    check_version("pairs", settings["format"], name)
    return weights, settings
