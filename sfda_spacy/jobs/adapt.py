"""`sfda adapt`: from a source checkpoint and unlabelled text to a spaCy pipeline."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..adaptation.configs import build, find_recipe, load_recipe
from ..adaptation.run import Run
from ..console import say
from ..errors import SfdaError
from ..formats import ReadOptions, read_records, with_label_files
from ..storage import resumable
from ..tasks import ModelOptions, Task, get_task
from ..tasks.base import open_model
from ..tasks.candidates import candidate_mentions
from ..types import Instance, Record
from .adapt_output import write_run
from .environment import prepare
from .labelled import read_labelled
from .mentions import with_mentions
from .rejects import rejects
from .sampling import sample_instances, sample_records


def adapt(
    task: str,
    text: str | Path,
    output: str | Path,
    *,
    model: str | Path | None = None,
    recipe: str | Path = "default",
    labelled: str | Path | None = None,
    seed: int = 0,
    terms: Path | None = None,
    mentions: str | None = None,
    overrides: Mapping[str, Any] | None = None,
    reading: ReadOptions = ReadOptions(),
    on_error: str = "stop",
    force: bool = False,
    gpu_id: int = -1,
    code: Path | None = None,
) -> dict[str, Any]:
    """Adapt the checkpoint `model` to `text`, write the folder `output`, and return its metrics.

    The arguments are those of `sfda adapt`. Labels are read from `labelled` and nowhere else.
    """
    prepare(gpu_id, code)
    job = get_task(task)
    if task != "negation" and (terms or mentions):
        raise SfdaError(f"--terms and --mentions find mentions, which the {task} task has none of.")
    recipe_file = find_recipe(task, recipe)
    config = load_recipe(recipe_file, gpu_id >= 0, overrides or {})
    stage = build(config["recipe"])
    options = dict(config["checkpoint"])
    checkpoint = str(model or job.checkpoint) if options.pop("use") else None
    if config["component"]["rules"] is None:
        config["component"]["rules"] = [f"sfda.{task}.v1"]
    rule_sources = config["component"]["rules"]
    if checkpoint is None and not rule_sources:
        raise SfdaError("The recipe has neither a checkpoint nor rules, so nothing could decide.")
    _check_threshold(config["component"]["threshold"])

    named = [text, checkpoint, terms, mentions, code, recipe_file, *rule_sources]
    inputs = [Path(item) for item in named if item is not None]
    inputs += with_label_files(labelled) if labelled else []
    header = {"task": task, "recipe": recipe_file.stem, "seed": seed, "checkpoint": checkpoint}
    settings = header | {"config": config, "reading": reading, "on_error": on_error}
    with (
        resumable(output, settings=settings, inputs=inputs, force=force) as work,
        rejects(Path(output), on_error, inputs=inputs) as reject,
    ):
        rules = job.load_rules(rule_sources) if rule_sources else None
        records, count = sample_records(
            read_records(text, reading, task=task, on_error=reject),
            config["data"]["max_characters"],
            seed,
        )
        if not any(record.text.strip() for record in records):
            raise SfdaError(f"{text}: every note is empty, so there is no text to adapt to.")
        if task == "negation":
            records = _with_some_mentions(records, terms, mentions)
        instances = sample_instances(job, records, config["data"]["max_instances"], seed)
        if not instances:
            raise SfdaError(f"{text}: no mention was found. Check --terms or --mentions.")
        say(f"Read {count:,} records, and took {len(instances):,} distinct instances from them.")
        gold = read_labelled(labelled, task, reading, reject) if labelled else []

        source = open_model(job, checkpoint, ModelOptions(**options)) if checkpoint else None
        if source:
            source.configure(config["hardware"])
        run = Run(job, source, rules, instances, [record.text for record in records], seed=seed)
        run.folder = work.folder
        if source and labelled:
            run.labelled = _gold_instances(job, gold, source.labels, labelled)
        adapted = stage(source, run)
        metrics = write_run(work.result, adapted, run, header | {"records": count}, config)
    say(f"Saved the pipeline in {Path(output) / 'model'}. Read {Path(output) / 'report.html'}.")
    return metrics


def _check_threshold(threshold: float) -> None:
    if not 0 <= threshold <= 1:
        raise SfdaError(f"component.threshold is {threshold}, but must lie between 0 and 1.")


def _with_some_mentions(
    records: list[Record], terms: Path | None, pipeline: str | None
) -> list[Record]:
    if terms or pipeline or any(record.spans for record in records):
        return list(with_mentions(records, terms=terms, pipeline=pipeline))
    say(
        "The input has no mentions, so candidate mentions are found from its content words. "
        "Pass --terms or --mentions to adapt on the mentions that you will really use."
    )
    return [replace(record, spans=candidate_mentions(record.text)) for record in records]


def _gold_instances(
    task: Task, records: Iterable[Record], labels: list[str], path: str | Path
) -> list[Instance]:
    instances = [instance for record in records for instance in task.gold(record, labels)]
    if not instances:
        raise SfdaError(f"{path}: no item has a label yet.")
    return instances
