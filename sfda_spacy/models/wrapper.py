"""spacy-transformers' Thinc wrapper, leaving device and precision to the caller."""

from __future__ import annotations

from typing import Any

import torch
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_shim import HFShim
from spacy_transformers.layers.hf_wrapper import HFWrapper
from thinc.api import ArgsKwargs, Model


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
