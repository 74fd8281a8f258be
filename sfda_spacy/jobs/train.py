"""`sfda train`: the sharing site's side, from labelled data to a plain Hugging Face checkpoint."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ..adaptation.balancing import balance, is_positive
from ..adaptation.configs import load_training
from ..adaptation.objectives import CrossEntropy
from ..adaptation.training import Schedule, fit
from ..console import say
from ..errors import SfdaError
from ..formats import ReadOptions, read_records, with_label_files
from ..models.checkpoint import add_markers, open_encoder, save_checkpoint
from ..models.transformer import Transformer
from ..storage import resumable
from ..tasks import ModelOptions, get_task
from .environment import prepare
from .rejects import rejects


def train(
    task: str,
    data: str | Path,
    *,
    base: str | Path,
    output: str | Path,
    seed: int = 0,
    profile: bool = False,
    overrides: Mapping[str, Any] | None = None,
    reading: ReadOptions = ReadOptions(),
    on_error: str = "stop",
    force: bool = False,
    gpu_id: int = -1,
    code: Path | None = None,
) -> None:
    """Fine-tune the encoder `base` on labelled `data`, and save it in the folder `output`."""
    prepare(gpu_id, code)
    job = get_task(task)
    config = load_training(task, gpu_id >= 0, overrides or {})
    schedule = Schedule(**config["training"])
    inputs = [*with_label_files(data), Path(base)]
    settings = {"task": task, "config": config, "seed": seed, "reading": reading}
    with (
        resumable(output, settings=settings, inputs=inputs, force=force, private=False) as work,
        rejects(Path(output), on_error, inputs=inputs) as reject,
    ):
        records = list(read_records(data, reading, labels=True, task=task, on_error=reject))
        labels = job.labels(records)
        instances = [instance for record in records for instance in job.gold(record, labels)]
        positives = sum(is_positive(instance.target) for instance in instances)
        if not positives or (job.head == "sequence" and positives == len(instances)):
            raise SfdaError(f"{data}: every label is the same, so there is nothing to learn.")
        torch.manual_seed(seed)
        checkpoint = open_encoder(str(base), job.head, labels)
        if job.head == "sequence":
            add_markers(checkpoint)
        model = Transformer(checkpoint, job.layout(checkpoint, ModelOptions(marker_spaces=True)))
        model.configure(config["hardware"])
        instances = balance(instances, config["balance"]["min_share"], np.random.default_rng(seed))
        snapshot = work.folder / "training.safetensors"
        fit(model, instances, CrossEntropy(), schedule, seed=seed, snapshot=snapshot)
        save_checkpoint(model.module, model.tokenizer, work.result)
        if profile:
            from .profiling import write_profile

            write_profile(work.result, job, model, records)
    say(f"Saved the checkpoint in {output}.")
