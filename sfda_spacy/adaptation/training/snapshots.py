"""The state of a training loop on disk, as safetensors, so that it can go on after a kill."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from sfda_spacy.models.checkpoint import writing_weights
from sfda_spacy.storage import atomic

_OPTIMIZER_STATE = ("step", "exp_avg", "exp_avg_sq", "momentum_buffer")


def save(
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


def restore(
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
