"""A transformer with int8 weights, run by ONNX Runtime on the CPU."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import srsly
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer

from sfda_spacy.core.records import Instance, Scores

from . import encoding
from .batching import Ids
from .transformer import Layout, read_layout

INPUT = "input_ids"
WEIGHTS_FILE = "model.onnx.data"
_BATCH_PIECES = 512
_ERRORS_ONLY = 3


@dataclass(frozen=True)
class Pieces:
    """As much of a Hugging Face tokenizer as the encoders use. It loads far faster."""

    backend_tokenizer: Any
    pad_token_id: int = 0


class Int8:
    """Gives an instance the same scores whatever else is in its batch."""

    kind = "int8"

    def __init__(
        self, graph: bytes, weights: NDArray[np.uint8], tokenizer: Pieces, layout: Layout
    ) -> None:
        self.graph, self.weights = graph, weights
        self.tokenizer, self.layout = tokenizer, layout
        self.encoder = layout.encoder(tokenizer)
        self._sessions: dict[int, Any] = {}

    @property
    def labels(self) -> list[str]:
        return self.layout.labels

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        return encoding.predict(self.encoder, self._infer, instances, _BATCH_PIECES, padding=False)

    def to_disk(self, folder: Path) -> None:
        (folder / "model.onnx").write_bytes(self.graph)
        (folder / WEIGHTS_FILE).write_bytes(self.weights.data)
        (folder / "tokenizer.json").write_bytes(self.tokenizer.backend_tokenizer.to_str().encode())
        srsly.write_json(folder / "layout.json", asdict(self.layout))

    @classmethod
    def from_disk(cls, folder: Path) -> Int8:
        tokenizer = Pieces(Tokenizer.from_file(str(folder / "tokenizer.json")))
        weights = np.fromfile(folder / WEIGHTS_FILE, dtype=np.uint8)
        model = cls((folder / "model.onnx").read_bytes(), weights, tokenizer, read_layout(folder))
        model._session()  # Damaged files should stop the loading, not the first note.
        return model

    def _infer(self, ids: Ids, mask: Ids) -> NDArray[np.float32]:
        return self._session().run(None, {INPUT: ids})[0][..., self.layout.columns]

    def _session(self) -> Any:
        # A forked worker has one torch thread, and so never waits on its parent's lost threads.
        threads = torch.get_num_threads()
        if threads not in self._sessions:
            self._sessions[threads] = _open(self.graph, self.weights, threads)
        return self._sessions[threads]


def _open(graph: bytes, weights: NDArray[np.uint8], threads: int) -> Any:
    # Official builds report to Microsoft over the network unless this is set before the import.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = _ERRORS_ONLY
    # Every length of input would get a memory plan of its own.
    options.enable_mem_pattern = False
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.add_session_config_entry("session.use_external_initializer_file_buffers_directly", "1")
    options.add_external_initializers_from_files_in_memory(
        [WEIGHTS_FILE], [weights], [len(weights)]
    )
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
