"""`sfda train`: the sharing site's side, from labelled data to a plain Hugging Face checkpoint."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch

from sfda_spacy.adaptation.configs import load_training
from sfda_spacy.adaptation.training.loop import Schedule, fit
from sfda_spacy.core.console import say
from sfda_spacy.core.task import get_task
from sfda_spacy.formats import ReadOptions, read_records, with_label_files
from sfda_spacy.storage import resumable

from ..environment import prepare
from ..inputs.rejects import rejects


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
    inputs = [*with_label_files(data), Path(base), *reading.files]
    settings = {"task": task, "config": config, "seed": seed, "reading": reading}
    with (
        resumable(output, settings=settings, inputs=inputs, force=force, private=False) as work,
        rejects(Path(output), on_error, inputs=inputs) as reject,
    ):
        records = list(read_records(data, reading, labels=True, task=task, on_error=reject))
        snapshot = work.folder / "training.safetensors"
        torch.manual_seed(seed)
        training = job.source_training()
        model, instances, objective = training.begin(records, str(data), str(base), config, seed)
        fit(model, instances, objective, schedule, seed=seed, snapshot=snapshot)
        training.save(model, work.result)
        if profile:
            from .profile import write_profile

            write_profile(work.result, job, model, records)
    say(f"Saved the checkpoint in {output}.")
