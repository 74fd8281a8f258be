"""The settings of a round of training: what is trained, how fast and for how long."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import torch

from sfda_spacy.core.errors import SfdaError


@dataclass(frozen=True)
class Schedule:
    """AdamW or Nesterov SGD. The step limits overrule `epochs`, and `warmup_steps` `warmup`.

    A "linear" `decay` rises and then falls to 0 in each round. An "inverse" one has no warm-up,
    and falls as (1 + 10 t)^-0.75 while t goes from 0 to 1 over all rounds of a Repeat.
    `frozen_layers` counts from the bottom, and always leaves the top layer free. Without a
    `batch_size`, that of the hardware config holds. Inputs longer than `max_pieces` are left out.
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
    freeze: Literal["nothing", "head", "encoder"] = "nothing"
    optimizer: Literal["adamw", "sgd"] = "adamw"
    momentum: float = 0.9
    decay: Literal["linear", "inverse"] = "linear"
    warmup_steps: int | None = None
    max_pieces: int | None = None

    def __post_init__(self) -> None:
        for name in ("epochs", "learn_rate", "batch_size", "momentum", "max_pieces"):
            if (value := getattr(self, name)) is not None and value <= 0:
                raise SfdaError(f"The setting {name} must be above 0.")

    def steps(self, batches: int) -> int:
        wanted = max(self.min_steps, 1, round(self.epochs * batches))
        return wanted if self.max_steps is None else min(wanted, self.max_steps)

    def rate(self, step: float, steps: int, repetition: tuple[int, int] = (0, 1)) -> float:
        if self.decay == "inverse":
            done = (repetition[0] + step / steps) / repetition[1]
            return self.learn_rate * (1 + 10 * done) ** -0.75
        rising = max(1.0, self.warmup * steps if self.warmup_steps is None else self.warmup_steps)
        return self.learn_rate * min((step + 1) / rising, (steps - step) / max(1.0, steps - rising))

    def trainable(self, module: Any) -> dict[str, torch.nn.Parameter]:
        """Freeze what the settings name, and return the rest."""
        body = module.base_model
        module.requires_grad_(self.freeze != "head")
        body.requires_grad_(self.freeze != "encoder")
        if self.freeze_embeddings:
            getattr(body, "embeddings", module.get_input_embeddings()).requires_grad_(False)
        stacks = [list(part) for part in body.modules() if isinstance(part, torch.nn.ModuleList)]
        for layer in stacks[0][:-1][: self.frozen_layers] if stacks else ():
            layer.requires_grad_(False)
        return {name: weight for name, weight in module.named_parameters() if weight.requires_grad}

    def optimizer_for(
        self, module: Any, weights: Mapping[str, torch.nn.Parameter]
    ) -> torch.optim.Optimizer:
        body = set(module.base_model.parameters())
        free = [weight for weight in weights.values() if weight.requires_grad]
        groups = [
            {"params": [weight for weight in free if weight in body], "factor": 1.0},
            {"params": [w for w in free if w not in body], "factor": self.head_rate_factor},
        ]
        if self.optimizer == "sgd":
            return torch.optim.SGD(
                groups, momentum=self.momentum, nesterov=True, weight_decay=self.weight_decay
            )
        return torch.optim.AdamW(groups, weight_decay=self.weight_decay, fused=True)
