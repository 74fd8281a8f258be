"""A transformer as an ONNX graph with int8 weights.

ONNX Runtime's own quantizer scales a whole batch by its largest activation, so a mention's score
would depend on its neighbours. Here each word piece has a scale of its own.
"""

from __future__ import annotations

import warnings
from contextlib import nullcontext
from copy import deepcopy
from io import BytesIO
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Instance

from .device import first_piece_only
from .int8 import INPUT, WEIGHTS_FILE, Int8, Pieces
from .transformer import Transformer

_OPSET = 20
_RUNTIME = "com.microsoft"
# Processors without VNNI add pairs of products in 16 bits: 2 * 255 * 64 fits, and more would not.
_LARGEST_WEIGHT = 64
_SMALLEST_EXTERNAL = 1024
_PAGE = 4096
_CONSTANTS = {
    "int8.last_axis": np.array([-1]),
    "int8.tiny": np.array(1e-6, dtype=np.float32),
    "int8.step": np.array(1 / 127, dtype=np.float32),
    "int8.zero": np.array(128, dtype=np.uint8),
}


def quantize(model: Transformer) -> Int8:
    """The same model for ONNX Runtime, with all large matrices but the head's in int8."""
    exported = _export(model)
    _quantize(exported.graph, kept_width=len(model.labels))
    exported.opset_import.append(helper.make_opsetid(_RUNTIME, 1))
    weights = _take_weights(exported.graph)
    tokenizer = Pieces(deepcopy(model.tokenizer.backend_tokenizer))
    int8 = Int8(exported.SerializeToString(), weights, tokenizer, model.layout)
    try:
        # Tracing can fix the example's shape in the graph, so one of another shape is tried.
        int8.predict([Instance("There was no fever on any day of the last week.", ((13, 18),))])
    except Exception as error:  # ONNX Runtime's errors share no base class.
        raise _unfit(model, error) from None
    return int8


def _unfit(model: Transformer, error: Exception) -> SfdaError:
    cause = next(iter(str(error).splitlines()), type(error).__name__).rstrip(".")
    return SfdaError(
        f"This {model.module.config.model_type} model cannot be converted for ONNX Runtime: "
        f"{cause}. Use the pipeline uncompressed."
    )


class _Logits(torch.nn.Module):
    def __init__(self, module: Any, segments: Any) -> None:
        super().__init__()
        self.module, self.segments = module, segments

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return self.module(input_ids=ids, **self.segments(ids)).logits


def _export(model: Transformer) -> Any:
    module = deepcopy(model.module).cpu()
    module.set_attn_implementation("eager")
    example = torch.tensor([model.tokenizer("Seen today.")["input_ids"]] * 2)
    shortcut = first_piece_only(module) if model.layout.head == "sequence" else nullcontext()
    stream: Any = BytesIO()
    try:
        # Tracing warns of every check that transformers makes on a shape.
        with shortcut, warnings.catch_warnings(action="ignore"), torch.no_grad():
            torch.onnx.export(
                _Logits(module, model.segments).eval(),
                (example,),
                stream,
                input_names=[INPUT],
                dynamic_axes={INPUT: {0: "batch", 1: "pieces"}},
                opset_version=_OPSET,
                dynamo=False,
            )
    except RuntimeError as error:
        raise _unfit(model, error) from None
    return onnx.load_from_string(stream.getvalue())


def _quantize(graph: Any, kept_width: int) -> None:
    stored = {tensor.name: tensor for tensor in graph.initializer}
    arrays: dict[str, Any] = dict(_CONSTANTS)
    nodes: list[Any] = []
    scaled = set()
    for node in graph.node:
        place = {"Gather": 0, "MatMul": 1}.get(node.op_type)
        name = "" if place is None else node.input[place]
        if name not in stored or len(stored[name].dims) != 2:
            nodes.append(node)
            continue
        matrix = numpy_helper.to_array(stored[name])
        if matrix.dtype != np.float32 or matrix.shape[1] == kept_width:
            nodes.append(node)
        elif node.op_type == "Gather":
            arrays |= _rounded(name, matrix, axis=1, largest=127)
            nodes += _lookup(name, node.input[1], node.output[0])
        else:
            arrays |= _rounded(name, matrix, axis=0, largest=_LARGEST_WEIGHT)
            if node.input[0] not in scaled:
                scaled.add(node.input[0])
                nodes += _scaling(node.input[0])
            nodes += _product(node.input[0], name, node.output[0])
    used = {name for node in nodes for name in node.input}
    tensors = [*stored.values(), *(numpy_helper.from_array(a, n) for n, a in arrays.items())]
    for field, items in (("node", nodes), ("initializer", [t for t in tensors if t.name in used])):
        graph.ClearField(field)
        getattr(graph, field).extend(items)


def _rounded(name: str, matrix: Any, axis: int, largest: int) -> dict[str, Any]:
    scales = np.maximum(np.abs(matrix).max(axis=axis, keepdims=True), 1e-12) / largest
    return {
        f"{name}.int8": np.rint(matrix / scales).astype(np.int8),
        f"{name}.scales": scales if axis else scales[0],
    }


def _lookup(table: str, ids: str, out: str) -> list[Any]:
    return [
        helper.make_node("Gather", [f"{table}.int8", ids], [f"{out}.int8"]),
        helper.make_node("Gather", [f"{table}.scales", ids], [f"{out}.scales"]),
        helper.make_node("Cast", [f"{out}.int8"], [f"{out}.raw"], to=onnx.TensorProto.FLOAT),
        helper.make_node("Mul", [f"{out}.raw", f"{out}.scales"], [out]),
    ]


def _scaling(rows: str) -> list[Any]:
    return [
        helper.make_node("Abs", [rows], [f"{rows}.abs"]),
        helper.make_node("ReduceMax", [f"{rows}.abs", "int8.last_axis"], [f"{rows}.max"]),
        helper.make_node("Max", [f"{rows}.max", "int8.tiny"], [f"{rows}.scales"]),
        helper.make_node("Div", [rows, f"{rows}.scales"], [f"{rows}.unit"]),
        helper.make_node(
            "QuantizeLinear", [f"{rows}.unit", "int8.step", "int8.zero"], [f"{rows}.uint8"]
        ),
    ]


def _product(rows: str, matrix: str, out: str) -> list[Any]:
    inputs = [f"{rows}.uint8", f"{matrix}.int8", "int8.step", f"{matrix}.scales", "int8.zero"]
    return [
        helper.make_node("MatMulIntegerToFloat", inputs, [f"{out}.unit"], domain=_RUNTIME),
        helper.make_node("Mul", [f"{out}.unit", f"{rows}.scales"], [out]),
    ]


def _take_weights(graph: Any) -> Any:
    """Move large tensors out of the graph, so that a session need not parse a copy of them."""
    content = bytearray()
    for tensor in graph.initializer:
        if len(data := tensor.raw_data) >= _SMALLEST_EXTERNAL:
            content += bytes(-len(content) % _PAGE)
            onnx.external_data_helper.set_external_data(
                tensor, WEIGHTS_FILE, len(content), len(data)
            )
            tensor.ClearField("raw_data")
            content += data
    return np.frombuffer(content, dtype=np.uint8)
