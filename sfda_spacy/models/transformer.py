"""A Hugging Face classifier, head included, behind spacy-transformers' wrapper."""

from __future__ import annotations

import weakref
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from copy import deepcopy
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import srsly
import torch
from numpy.typing import NDArray
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_shim import HFShim
from spacy_transformers.layers.hf_wrapper import HFWrapper
from thinc.api import ArgsKwargs, Model

from sfda_spacy.core.records import Instance, Scores

from . import encoding
from .batching import Ids, Window, pad
from .checkpoint import Checkpoint, model_class, open_classifier, save_checkpoint
from .device import current_device, fast_linear, first_piece_only, precision
from .encoding import (
    Encoder,
    HypothesisEncoder,
    MentionEncoder,
    PairEncoder,
    PieceEncoder,
    SpanEncoder,
)

_BATCH_PIECES = {"cpu": 1024, "cuda": 32768}


@dataclass(frozen=True)
class Layout:
    """How a checkpoint's inputs are written and its outputs read.

    `columns` gives, for each of `labels`, the output of the network that stands for it. `reads`
    is what an instance becomes: "pieces" to tag, a text with a marked "mention", one with an
    unmarked "span", or a "pair". With a `hypothesis`, that pair is a mention's passage and a
    statement about the mention.
    """

    head: str
    labels: list[str]
    columns: list[int]
    max_length: int
    marker_spaces: bool = True
    normalize: bool = True
    reads: str = ""
    whole_words: bool = False
    hypothesis: str = ""
    markers: Sequence[str] = (encoding.OPEN, encoding.CLOSE)

    def __post_init__(self) -> None:
        # Layouts that were saved without it had one kind of input for each head.
        if not self.reads:
            object.__setattr__(self, "reads", "pieces" if self.head == "token" else "mention")

    @property
    def reads_mentions(self) -> bool:
        return self.reads in ("mention", "span")

    def encoder(self, tokenizer: Any) -> Encoder:
        if self.reads == "pieces":
            return PieceEncoder(tokenizer, self.max_length, self.normalize, self.whole_words)
        if self.reads == "span":
            return SpanEncoder(tokenizer, self.max_length, self.normalize)
        if self.hypothesis:
            return HypothesisEncoder(tokenizer, self.max_length, self.normalize, self.hypothesis)
        if self.reads == "pair":
            return PairEncoder(tokenizer, self.max_length, self.normalize)
        return MentionEncoder(
            tokenizer, self.max_length, self.normalize, self.marker_spaces, self.markers
        )


class Transformer:
    """The predictor that adaptation trains.

    `module` is the torch module and `wrapper` the Thinc model around it. Mixed precision is on for
    a GPU, and off for a CPU, where it would change results.
    """

    kind = "transformer"

    def __init__(self, checkpoint: Checkpoint, layout: Layout) -> None:
        self.layout = layout
        self.module, self.tokenizer = checkpoint.module, checkpoint.tokenizer
        if getattr(self.module.config, "pad_token_id", None) in (None, -1):
            spare = self.tokenizer.pad_token_id, self.tokenizer.eos_token_id, 0
            self.module.config.pad_token_id = next(item for item in spare if item is not None)
        self.encoder = layout.encoder(self.tokenizer)
        self.wrapper = wrap(self.module, self.tokenizer, model_class(layout.head))
        # Thinc's model is part of a reference cycle, in which each round's weights would pile up.
        weakref.finalize(self, self.wrapper.shims.clear)
        self.device = current_device()
        self.module.to(self.device).eval()
        self.mixed_precision = self.device.type == "cuda"
        self.batch_pieces = _BATCH_PIECES.get(self.device.type, _BATCH_PIECES["cpu"])
        self.batch_size = 16

    @property
    def labels(self) -> list[str]:
        return self.layout.labels

    def configure(self, hardware: Mapping[str, Any]) -> None:
        """Take the settings of a config's [hardware] section. They are not saved."""
        self.mixed_precision = hardware["mixed_precision"]
        self.batch_pieces, self.batch_size = hardware["batch_pieces"], hardware["batch_size"]

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        with self._shortcut():
            return encoding.predict(self.encoder, self._infer, instances, self.batch_pieces)

    def windows(self, instances: Sequence[Instance]) -> list[Window]:
        """Training inputs: targets moved onto word pieces, weighed, and without abstentions."""
        if self.layout.reads == "span":
            return self._shared_windows([item for item in instances if item.target is not None])
        windows = []
        for instance, item in zip(instances, self.encoder.encode(instances), strict=True):
            if instance.target is None:
                continue
            target = self.encoder.target(instance.target, item.units, self.labels)
            weights = target.mask.astype(np.float32) * instance.weight
            start = 0
            for window in item.windows:
                stop = start + (1 if window.positions is None else len(window.positions))
                if weights[start:stop].any():
                    rows = target.probs[start:stop], weights[start:stop]
                    origin = instance.domain, instance.key
                    windows.append(Window(window.ids, window.positions, *rows, *origin))
                start = stop
        return windows

    def logits(self, batch: Sequence[Window]) -> torch.Tensor:
        """One row of logits for each unit of the batch, with gradients."""
        with self._shortcut(), precision(self.device, self.mixed_precision):
            logits = self.module(**self._for_head(*self._padded(batch))).logits
        return _unit_rows(logits, batch)[:, self.layout.columns]

    def features(self, batch: Sequence[Window]) -> tuple[torch.Tensor, torch.Tensor]:
        """What the output layer reads for each unit, and the logits that it makes of it."""
        seen: list[torch.Tensor] = []
        with self.output_layer.register_forward_pre_hook(lambda _, inputs: seen.extend(inputs)):
            logits = self.logits(batch)
        return _unit_rows(seen[0], batch), logits

    def states(self, batch: Sequence[Window]) -> torch.Tensor:
        """The encoder's last state at each of the windows' `positions`, whatever the head."""
        with precision(self.device, self.mixed_precision):
            inputs = self._tensors(*self._padded(batch))
            return _unit_rows(self.module.base_model(**inputs)[0], batch)

    def segments(self, ids: torch.Tensor) -> dict[str, torch.Tensor]:
        """Which text of a pair each piece is from, for a model such as BERT that is told."""
        kinds = getattr(self.module.config, "type_vocab_size", 3)
        told = "token_type_ids" in self.tokenizer.model_input_names and kinds > 1
        if self.layout.reads != "pair" or not told or self.tokenizer.sep_token_id is None:
            return {}
        ends = (ids == self.tokenizer.sep_token_id).long()
        return {"token_type_ids": (ends.cumsum(dim=1) - ends).clamp(max=kinds - 1)}

    @property
    def output_layer(self) -> Any:
        body = set(self.module.base_model.modules())
        head = [part for part in self.module.modules() if part not in body]
        return [part for part in head if isinstance(part, torch.nn.Linear)][-1]

    def copy(self) -> Transformer:
        twin = Transformer(Checkpoint("", deepcopy(self.module), self.tokenizer), self.layout)
        twin.configure(vars(self))
        return twin

    def with_layout(self, **changes: Any) -> Transformer:
        checkpoint = Checkpoint("", self.module, self.tokenizer)
        return Transformer(checkpoint, replace(self.layout, **changes))

    def to_disk(self, folder: Path) -> None:
        save_checkpoint(self.module, self.tokenizer, folder)
        srsly.write_json(folder / "layout.json", asdict(self.layout))

    @classmethod
    def from_disk(cls, folder: Path) -> Transformer:
        layout = read_layout(folder)
        return cls(open_classifier(str(folder), layout.head), layout)

    def _shared_windows(self, instances: Sequence[Instance]) -> list[Window]:
        """One window for the mentions of a sentence, and a further one for each repetition."""
        repeats: Counter[Any] = Counter()
        sharing: dict[Any, list[tuple[Any, Any]]] = {}
        for instance, item in zip(instances, self.encoder.encode(instances), strict=True):
            repeats[instance.key] += 1
            key = item.windows[0].ids.tobytes(), instance.domain, repeats[instance.key]
            sharing.setdefault(key, []).append((instance, item.windows[0]))
        windows = []
        for group in sharing.values():
            sizes = np.array([len(window.positions) for _, window in group])
            targets = np.array([item.target.probs[0] for item, _ in group], np.float32)
            weights = np.array([item.weight * item.target.mask[0] for item, _ in group]) / sizes
            positions = np.concatenate([window.positions for _, window in group])
            rows = targets.repeat(sizes, axis=0), weights.astype(np.float32).repeat(sizes)
            if weights.any():
                windows.append(Window(group[0][1].ids, positions, *rows, group[0][0].domain))
        return windows

    def _infer(self, ids: Ids, mask: Ids) -> NDArray[np.float32]:
        if len(ids) == 1 or ids.size <= self.batch_pieces:
            try:
                with precision(self.device, self.mixed_precision), fast_linear(self.device):
                    return self.wrapper.predict(self._for_head(ids, mask))[..., self.layout.columns]
            except torch.OutOfMemoryError:
                if len(ids) == 1:
                    raise
                self.batch_pieces = ids.size // 2
        half = len(ids) // 2
        return np.concatenate(
            [self._infer(ids[:half], mask[:half]), self._infer(ids[half:], mask[half:])]
        )

    def _padded(self, batch: Sequence[Window]) -> tuple[Ids, Ids]:
        return pad([window.ids for window in batch], self.tokenizer.pad_token_id or 0)

    def _for_head(self, ids: Ids, mask: Ids) -> dict[str, torch.Tensor]:
        """Pad as a classifier expects that reads its input's last piece, and not the first."""
        config = self.module.config
        ids = np.where(mask, ids, config.pad_token_id)
        if self.layout.head == "sequence" and config.model_type == "xlnet":
            order = mask.argsort(axis=1, kind="stable")
            ids, mask = (np.take_along_axis(table, order, axis=1) for table in (ids, mask))
        return self._tensors(ids, mask)

    def _tensors(self, ids: Ids, mask: Ids) -> dict[str, torch.Tensor]:
        pieces, real = (torch.from_numpy(table).to(self.device) for table in (ids, mask))
        return {"input_ids": pieces, "attention_mask": real, **self.segments(pieces)}

    def _shortcut(self) -> AbstractContextManager[None]:
        return first_piece_only(self.module) if self.layout.head == "sequence" else nullcontext()


def read_layout(folder: Path) -> Layout:
    settings: Any = srsly.read_json(folder / "layout.json")
    return Layout(**settings)


def _unit_rows(table: torch.Tensor, batch: Sequence[Window]) -> torch.Tensor:
    if table.ndim == 2:
        return table.float()
    return torch.cat([row[w.positions] for row, w in zip(table, batch, strict=True)]).float()


class _Shim(HFShim):
    """Thinc's own shim moves the module to Thinc's device, and switches CUDA's autocast off."""

    def __init__(self, objects: HFObjects, **settings: Any) -> None:
        super().__init__(HFObjects(None, None, None), **settings)
        self._hfmodel, self._model = objects, objects.transformer

    def predict(self, inputs: ArgsKwargs) -> Any:
        with torch.no_grad():
            return self._model.eval()(**inputs.kwargs)


def wrap(module: Any, tokenizer: Any, model_cls: Any) -> Model[Any, Any]:
    """A Thinc model from a dict of input tensors to the logits."""
    model = HFWrapper(HFObjects(None, None, None), _as_keywords, _as_logits)
    model.shims[:] = [_Shim(HFObjects(tokenizer, module, None), model_cls=model_cls)]
    return model


def _as_keywords(model: Any, inputs: dict[str, Any], is_train: bool) -> tuple[ArgsKwargs, None]:
    return ArgsKwargs((), inputs), None


def _as_logits(model: Any, pair: tuple[Any, Any], is_train: bool) -> tuple[Any, None]:
    return pair[1].logits.float().cpu().numpy(), None
