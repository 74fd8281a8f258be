"""The ordering model: a frozen encoder, and a small head that is all that training changes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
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

from .encoder import EventReader
from .head import PairHead, clues
from .instances import pairs_of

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
