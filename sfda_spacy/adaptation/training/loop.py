"""The training loop of `sfda train` and every recipe, with snapshots to resume from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from sfda_spacy.core.console import progress
from sfda_spacy.core.records import Instance
from sfda_spacy.models.batching import Window, by_length
from sfda_spacy.models.checkpoint import writing_weights
from sfda_spacy.models.device import half_precision
from sfda_spacy.models.transformer import Transformer
from sfda_spacy.storage import atomic

from ..objectives.base import Objective, as_learner
from .schedule import Schedule

__all__ = ["Schedule", "fit"]

SECONDS_BETWEEN_SNAPSHOTS = 60
# Examples are sorted by length within pools of this many batches: little padding, still shuffled.
_BATCHES_IN_POOL = 24


def fit(
    model: Transformer,
    instances: Sequence[Instance],
    objective: Objective,
    schedule: Schedule,
    *,
    seed: int,
    title: str = "Training",
    snapshot: Path | None = None,
    max_examples: int | None = None,
    repetition: tuple[int, int] = (0, 1),
    seen: set[Any] | None = None,
) -> int:
    """Train in place, and return the number of steps.

    Given a `snapshot` file, it goes on from there and ends as an unbroken call would. The keys of
    the instances that the steps reach are added to `seen`.
    """
    learner = as_learner(objective).to(model.device)
    windows = learner.windows(model, instances)
    if schedule.max_pieces:
        windows = [window for window in windows if len(window.ids) <= schedule.max_pieces]
    if not windows:
        return 0
    batch_size = schedule.batch_size or model.batch_size
    steps = planned = schedule.steps(-(-len(windows) // batch_size))
    if max_examples:
        steps = min(planned, -(-max_examples // min(batch_size, len(windows))))
    weights = schedule.trainable(model.module)
    weights |= {f"objective.{name}": weight for name, weight in learner.named_parameters()}
    optimizer = schedule.optimizer_for(model.module, weights)
    # Batches are sorted by length, so a plain mean would favour the units of short texts.
    units_in_batch = float(_units(windows).mean()) * min(batch_size, len(windows))
    needs_scaling = model.mixed_precision and half_precision(model.device) == torch.float16
    scaler = torch.amp.GradScaler(model.device.type, enabled=needs_scaling)
    done = _restore_snapshot(snapshot, weights, optimizer) if snapshot else 0
    if seen is not None:
        reached = islice(_batches(windows, batch_size, seed), steps)
        seen.update(getattr(window, "key", None) for batch in reached for window in batch)
    batches = islice(_batches(windows, batch_size, seed), done, steps)
    saved = monotonic()
    with progress(title, steps - done) as advance:
        model.module.train()
        for step, batch in enumerate(batches, start=done):
            # Seeded by step, so that dropout after a restart is that of an unbroken run.
            torch.manual_seed(seed * 100_003 + step)
            # A round that is cut short goes through the whole schedule, only faster.
            rate = schedule.rate(step * planned / steps, planned, repetition)
            for group in optimizer.param_groups:
                group["lr"] = rate * group["factor"]
            _backward(model, batch, learner, scaler, units_in_batch)
            scaler.unscale_(optimizer)
            torch.nn.utils.clip_grad_norm_(weights.values(), 1.0, foreach=True)
            scaler.step(optimizer)
            scaler.update()
            optimizer.zero_grad()
            learner.after_step(model)
            advance(1)
            if snapshot and monotonic() - saved > SECONDS_BETWEEN_SNAPSHOTS:
                _save_snapshot(snapshot, step + 1, weights, optimizer)
                saved = monotonic()
        model.module.eval()
    if snapshot and done < steps:
        _save_snapshot(snapshot, steps, weights)
    return steps


def _units(windows: list[Window]) -> Any:
    return np.array([np.count_nonzero(np.asarray(window.weights)) for window in windows])


def _backward(
    model: Transformer, batch: list[Window], objective: Any, scaler: Any, units: float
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
            objective.zero_grad()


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


_OPTIMIZER_STATE = ("step", "exp_avg", "exp_avg_sq", "momentum_buffer")


def _save_snapshot(
    path: Path,
    step: int,
    weights: Mapping[str, torch.Tensor],
    optimizer: torch.optim.Optimizer | None = None,
) -> None:
    tensors = {"step": torch.tensor(step)}
    for name, weight in weights.items():
        tensors[f"weight/{name}"] = weight.detach()
        if optimizer and weight in optimizer.state:
            tensors |= {f"{key}/{name}": value for key, value in optimizer.state[weight].items()}
    with atomic(path) as temporary, writing_weights():
        save_file({key: tensor.contiguous() for key, tensor in tensors.items()}, temporary)


def _restore_snapshot(
    path: Path, weights: Mapping[str, torch.Tensor], optimizer: torch.optim.Optimizer
) -> int:
    """Load a snapshot if there is one, and return the number of steps that it had taken."""
    if not path.exists():
        return 0
    tensors = load_file(path)
    for name, weight in weights.items():
        weight.data.copy_(tensors[f"weight/{name}"])
        for key in _OPTIMIZER_STATE:
            if f"{key}/{name}" in tensors:
                optimizer.state[weight][key] = tensors[f"{key}/{name}"].to(weight.device, copy=True)
    return int(tensors["step"])
