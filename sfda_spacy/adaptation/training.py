"""The one training loop, which `sfda train` and every recipe share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np
import torch

from ..console import progress
from ..errors import SfdaError
from ..models.batching import Window, by_length
from ..models.device import half_precision
from ..models.transformer import Transformer
from ..types import Instance
from . import snapshots
from .objectives import Objective

SECONDS_BETWEEN_SNAPSHOTS = 60
# Examples are sorted by length within pools of this many batches: little padding, still shuffled.
_BATCHES_IN_POOL = 24


@dataclass(frozen=True)
class Schedule:
    """AdamW with linear warm-up and decay. The step limits overrule `epochs`.

    `frozen_layers` counts from the bottom, and always leaves the top layer free. Without a
    `batch_size`, that of the hardware config holds.
    """

    epochs: float = 1.0
    learn_rate: float = 5e-5
    head_rate_factor: float = 1.0
    batch_size: int | None = None
    warmup: float = 0.1
    weight_decay: float = 0.01
    min_steps: int = 0
    max_steps: int | None = None
    freeze_embeddings: bool = True
    frozen_layers: int = 0

    def __post_init__(self) -> None:
        for name in ("epochs", "learn_rate", "batch_size"):
            if (value := getattr(self, name)) is not None and value <= 0:
                raise SfdaError(f"The setting {name} must be above 0.")

    def steps(self, batches: int) -> int:
        wanted = max(self.min_steps, 1, round(self.epochs * batches))
        return wanted if self.max_steps is None else min(wanted, self.max_steps)

    def rate(self, step: int, steps: int) -> float:
        rising = max(1.0, self.warmup * steps)
        return self.learn_rate * min((step + 1) / rising, (steps - step) / max(1.0, steps - rising))


def fit(
    model: Transformer,
    instances: Sequence[Instance],
    objective: Objective,
    schedule: Schedule,
    *,
    seed: int,
    title: str = "Training",
    snapshot: Path | None = None,
) -> int:
    """Train in place, and return the number of steps.

    Given a `snapshot` file, it goes on from there and ends as an unbroken call would.
    """
    windows = model.windows(instances)
    if not windows:
        return 0
    batch_size = schedule.batch_size or model.batch_size
    steps = schedule.steps(-(-len(windows) // batch_size))
    weights = _trainable(model.module, schedule)
    optimizer = _optimizer(model.module, weights, schedule)
    # Batches are sorted by length, so a plain mean would favour the units of short texts.
    units_in_batch = float(_units(windows).mean()) * min(batch_size, len(windows))
    needs_scaling = model.mixed_precision and half_precision(model.device) == torch.float16
    scaler = torch.amp.GradScaler(model.device.type, enabled=needs_scaling)
    done = snapshots.restore(snapshot, weights, optimizer) if snapshot else 0
    batches = islice(_batches(windows, batch_size, seed), done, steps)
    saved = monotonic()
    with progress(title, steps - done) as advance:
        model.module.train()
        for step, batch in enumerate(batches, start=done):
            # Seeded by step, so that dropout after a restart is that of an unbroken run.
            torch.manual_seed(seed * 100_003 + step)
            for group in optimizer.param_groups:
                group["lr"] = schedule.rate(step, steps) * group["factor"]
            _backward(model, batch, objective, scaler, units_in_batch)
            scaler.unscale_(optimizer)
            torch.nn.utils.clip_grad_norm_(weights.values(), 1.0, foreach=True)
            scaler.step(optimizer)
            scaler.update()
            optimizer.zero_grad()
            advance(1)
            if snapshot and monotonic() - saved > SECONDS_BETWEEN_SNAPSHOTS:
                snapshots.save(snapshot, step + 1, weights, optimizer)
                saved = monotonic()
        model.module.eval()
    if snapshot and done < steps:
        snapshots.save(snapshot, steps, weights)
    return steps


def _optimizer(
    module: Any, weights: dict[str, torch.nn.Parameter], schedule: Schedule
) -> torch.optim.Optimizer:
    body = set(module.base_model.parameters())
    groups = [
        {"params": [weight for weight in weights.values() if weight in body], "factor": 1.0},
        {
            "params": [weight for weight in weights.values() if weight not in body],
            "factor": schedule.head_rate_factor,
        },
    ]
    return torch.optim.AdamW(groups, weight_decay=schedule.weight_decay, fused=True)


def _units(windows: list[Window]) -> Any:
    return np.array([np.count_nonzero(np.asarray(window.weights)) for window in windows])


def _backward(
    model: Transformer, batch: list[Window], objective: Objective, scaler: Any, units: float
) -> None:
    """Add up a batch's gradients in parts that fit in memory, halving them where they do not."""
    counts = _units(batch)
    while True:
        parts = by_length([len(window.ids) for window in batch], model.batch_pieces)
        try:
            for part in parts:
                loss = objective.loss(model, [batch[index] for index in part])
                scaler.scale(loss * float(counts[part].sum() / units)).backward()
            return
        except torch.OutOfMemoryError:
            if len(parts) == len(batch):
                raise
            model.batch_pieces //= 2
            model.module.zero_grad()


def _batches(windows: list[Window], size: int, seed: int) -> Any:
    random = np.random.default_rng(seed)
    while True:
        order = random.permutation(len(windows)).tolist()
        batches = []
        for start in range(0, len(order), size * _BATCHES_IN_POOL):
            pool = [windows[index] for index in order[start : start + size * _BATCHES_IN_POOL]]
            pool.sort(key=lambda window: len(window.ids))
            batches += [pool[at : at + size] for at in range(0, len(pool), size)]
        yield from (batches[index] for index in random.permutation(len(batches)))


def _trainable(module: Any, schedule: Schedule) -> dict[str, torch.nn.Parameter]:
    module.requires_grad_(True)
    body = module.base_model
    if schedule.freeze_embeddings:
        getattr(body, "embeddings", module.get_input_embeddings()).requires_grad_(False)
    stacks = [list(part) for part in body.modules() if isinstance(part, torch.nn.ModuleList)]
    for layer in stacks[0][:-1][: schedule.frozen_layers] if stacks else ():
        layer.requires_grad_(False)
    return {name: weight for name, weight in module.named_parameters() if weight.requires_grad}
