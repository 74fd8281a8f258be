"""Where torch computes, in which precision, and two shortcuts that change only its speed."""

from __future__ import annotations

import os
import platform
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import torch
from thinc.api import get_torch_default_device
from torch.overrides import TorchFunctionMode

from sfda_spacy.core.errors import SfdaError

_chosen: torch.device | None = None

# oneDNN keeps buffers for each shape of batch that it has seen. At its default of 1,024 shapes
# they outgrow the model several times over.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")
os.environ.setdefault("LRU_CACHE_CAPACITY", "32")

if hasattr(os, "register_at_fork"):
    # torch's thread pool does not survive a fork, and `nlp.pipe(n_process=2)` would wait on it.
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


def use_device(gpu_id: int) -> None:
    """Put models that are loaded from now on on this GPU. With -1, spaCy's choice stands."""
    global _chosen
    count = torch.cuda.device_count()
    if gpu_id >= count:
        raise SfdaError(
            f"--gpu-id {gpu_id} asks for a GPU, but torch {torch.__version__} finds {count} "
            "here. Leave the option out to use the CPU."
        )
    _chosen = torch.device("cuda", gpu_id) if gpu_id >= 0 else None


def current_device() -> torch.device:
    return _chosen or get_torch_default_device()


def half_precision(device: torch.device) -> torch.dtype | None:
    """The 16-bit type that the device computes natively, if it has one."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if native else torch.float16
    has_bfloat16 = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)
    return torch.bfloat16 if device.type == "cpu" and has_bfloat16() else None


def precision(device: torch.device, mixed: bool) -> AbstractContextManager[None]:
    dtype = half_precision(device) if mixed else None
    return torch.autocast(device.type, dtype=dtype, enabled=dtype is not None)


# Their classifiers read the first piece only, and their layers share one layout.
BERT_FAMILY = {"bert", "roberta", "xlm-roberta", "camembert", "electra"}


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
    if module.config.model_type not in BERT_FAMILY:
        yield
        return
    after_attention = module.base_model.encoder.layer[-1].attention.output
    with after_attention.register_forward_pre_hook(
        lambda _, states: tuple(state[:, :1] for state in states)
    ):
        yield
