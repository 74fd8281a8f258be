"""The state of a training loop on disk, as safetensors, so that it can go on after a kill."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from ..models.checkpoint import writing_weights
from ..storage import atomic

_ADAM = ("step", "exp_avg", "exp_avg_sq")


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
            tensors |= {f"{key}/{name}": optimizer.state[weight][key] for key in _ADAM}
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
        if f"step/{name}" in tensors:
            optimizer.state[weight] = {
                key: tensors[f"{key}/{name}"].to(weight.device, copy=True) for key in _ADAM
            }
    return int(tensors["step"])
