"""The built-in source model: a public multilingual encoder that the teaching text has taught."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock

from sfda_spacy.core.cache import cache_folder
from sfda_spacy.core.console import say
from sfda_spacy.models.checkpoint import open_encoder
from sfda_spacy.models.transformer import Layout, Transformer
from sfda_spacy.storage import atomic, fingerprint

from ..objectives.base import CrossEntropy
from ..training.loop import fit
from ..training.schedule import Schedule
from . import teaching_instances, teaching_text

_LONGEST_INPUT = 256
# For an encoder of MiniLM's width and depth. The lowest layers hold what languages share.
_SCHEDULE = Schedule(epochs=2, learn_rate=1e-4, head_rate_factor=20, frozen_layers=4, batch_size=16)
_WIDTH = 384


def built_in_source(task: Any, encoder: str, hardware: Mapping[str, Any]) -> Transformer:
    """`encoder`, taught the task's labels. It is trained once, and sees nothing of the user's."""
    identity = fingerprint(Path(encoder)) if Path(encoder).exists() else encoder
    key = sha256(repr((identity, task.choices, _SCHEDULE, teaching_text())).encode()).hexdigest()
    folder = cache_folder() / f"{task.name}-{key[:16]}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            say(f"Building the source model from {encoder}. It will be kept in {folder}.")
            snapshot = folder.with_suffix(".safetensors")
            model = _taught(task, encoder, hardware, snapshot)
            with atomic(folder) as temporary:
                model.to_disk(temporary)
            snapshot.unlink()
    return Transformer.from_disk(folder)


def _taught(task: Any, encoder: str, hardware: Mapping[str, Any], snapshot: Path) -> Transformer:
    torch.manual_seed(0)
    labels = list(task.choices)
    checkpoint = open_encoder(encoder, "token", labels)
    longest = min(_LONGEST_INPUT, checkpoint.max_length)
    model = Transformer(
        checkpoint, Layout("token", labels, list(range(len(labels))), longest, reads="span")
    )
    model.configure(hardware)
    config = model.module.config
    schedule = replace(
        _SCHEDULE,
        learn_rate=_SCHEDULE.learn_rate * min(1, _WIDTH / config.hidden_size),
        frozen_layers=config.num_hidden_layers // 3,
    )
    instances = list(teaching_instances(task, teaching_text()))
    fit(model, instances, CrossEntropy(), schedule, seed=0, title="Teaching", snapshot=snapshot)
    return model
