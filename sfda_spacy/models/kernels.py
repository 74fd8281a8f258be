"""Two shortcuts that change a transformer's speed and not its results."""

from __future__ import annotations

import platform
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

# Their classifiers read the first piece only, and their layers share one layout.
_FIRST_PIECE_MODELS = {"bert", "roberta", "xlm-roberta", "camembert", "electra"}


class _OneDnnLinear(TorchFunctionMode):
    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is torch.nn.functional.linear and len(args) == 3 and not kwargs:
            inputs, weight, bias = args
            if inputs.dtype == torch.float32:
                return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")
        return func(*args, **(kwargs or {}))


def fast_linear(device: torch.device) -> AbstractContextManager[Any]:
    """Send float32 inference to oneDNN: torch's default, MKL, skips AVX-512 on AMD processors."""
    usable = (
        device.type == "cpu"
        and platform.machine().lower() in ("x86_64", "amd64")
        and torch.backends.mkldnn.is_available()
        and hasattr(torch.ops.mkldnn, "_linear_pointwise")
        and not torch.is_autocast_enabled("cpu")
    )
    return _OneDnnLinear() if usable else nullcontext()


@contextmanager
def first_piece_only(module: Any) -> Iterator[None]:
    """Finish a sequence classifier's last layer only for the piece that its head reads."""
    if module.config.model_type not in _FIRST_PIECE_MODELS:
        yield
        return
    after_attention = module.base_model.encoder.layer[-1].attention.output
    with after_attention.register_forward_pre_hook(
        lambda _, states: tuple(state[:, :1] for state in states)
    ):
        yield
