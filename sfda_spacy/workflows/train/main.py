"""`sfda train`: the sharing site's side, from labelled data to a plain Hugging Face checkpoint."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch

from sfda_spacy.adaptation.configs import load_training
from sfda_spacy.adaptation.objectives.base import CrossEntropy, Objective
from sfda_spacy.adaptation.training.balancing import balance, is_positive
from sfda_spacy.adaptation.training.loop import Schedule, fit
from sfda_spacy.core.console import say
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import ORDER_LABELS, Instance, Record
from sfda_spacy.core.task import ModelOptions, Task, get_task
from sfda_spacy.formats import ReadOptions, read_records, with_label_files
from sfda_spacy.models.checkpoint import add_markers, open_encoder, save_checkpoint
from sfda_spacy.models.transformer import Transformer
from sfda_spacy.storage import resumable
from sfda_spacy.tasks.ordering.model.predictor import PairModel
from sfda_spacy.tasks.ordering.parts import OrderLoss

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
        begin = _begin_pairs if job.head == "pair" else _begin_classifier
        model, instances, objective = begin(job, records, str(data), str(base), config, seed)
        fit(model, instances, objective, schedule, seed=seed, snapshot=snapshot)
        if job.head == "pair":
            model.to_disk(work.result)
        else:
            save_checkpoint(model.module, model.tokenizer, work.result)
        if profile:
            from .profile import write_profile

            write_profile(work.result, job, model, records)
    say(f"Saved the checkpoint in {output}.")


def _begin_classifier(
    task: Task, records: list[Record], data: str, base: str, config: Mapping[str, Any], seed: int
) -> tuple[Any, list[Instance], Objective]:
    labels = task.labels(records)
    instances = [instance for record in records for instance in task.gold(record, labels)]
    positives = sum(is_positive(instance.target) for instance in instances)
    if not positives or (task.head == "sequence" and positives == len(instances)):
        raise SfdaError(f"{data}: every label is the same, so there is nothing to learn.")
    checkpoint = open_encoder(base, task.head, labels)
    if task.head == "sequence":
        add_markers(checkpoint)
    model = Transformer(checkpoint, task.layout(checkpoint, ModelOptions(marker_spaces=True)))
    model.configure(config["hardware"])
    balanced = balance(instances, config["balance"]["min_share"], np.random.default_rng(seed))
    return model, balanced, CrossEntropy()


def _begin_pairs(
    task: Task, records: list[Record], data: str, base: str, config: Mapping[str, Any], seed: int
) -> tuple[Any, list[Instance], Objective]:
    objective = OrderLoss(**config["loss"])
    instances = [instance for record in records for instance in task.gold(record, ORDER_LABELS)]
    if not instances:
        raise SfdaError(
            f"{data}: no two events have a labelled order, so there is nothing to learn. "
            "Give the records relations, or name a file of links with --links."
        )
    model = PairModel.untrained(base)
    model.configure(config["hardware"])
    model.standardize_on(instances)
    objective.start(model, None)
    return model, instances, objective
