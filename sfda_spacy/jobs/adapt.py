"""`sfda adapt`: from a source checkpoint and unlabelled text to a spaCy pipeline."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from ..adaptation.catalogue import check_needs
from ..adaptation.configs import build, find_recipe, load_recipe
from ..adaptation.run import Budget, Run
from ..console import say
from ..errors import SfdaError
from ..formats import ReadOptions, read_records, with_label_files
from ..storage import resumable
from ..tasks import ModelOptions, Task, get_task
from ..tasks.base import open_model
from ..types import Instance, Record
from .adapt_output import write_run
from .environment import prepare
from .labelled import for_labels, read_answers
from .rejects import rejects
from .sampling import sample_instances, sample_records
from .some_mentions import with_some_mentions


def adapt(
    task: str,
    text: str | Path,
    output: str | Path,
    *,
    model: str | Path | None = None,
    recipe: str | Path = "default",
    labelled: str | Path | None = None,
    source: str | Path | None = None,
    base: str | Path | None = None,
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

    The arguments are those of `sfda adapt`. The target's labels are read from `labelled` and
    nowhere else, and source data from `source`.
    """
    prepare(gpu_id, code)
    job = get_task(task)
    if task != "negation" and (terms or mentions):
        raise SfdaError(f"--terms and --mentions find mentions, which the {task} task has none of.")
    recipe_file = find_recipe(task, recipe)
    config = load_recipe(recipe_file, gpu_id >= 0, overrides or {}, task)
    check_needs(recipe_file.stem, config["meta"], task, labelled=labelled, source=source)
    stage = build(config["recipe"])
    options = dict(config["checkpoint"])
    checkpoint = str(model or job.checkpoint) if options.pop("use") else None
    if checkpoint == "":
        raise SfdaError(
            f"The {task} task has no official checkpoint. Pass one with --model. "
            f"`sfda train {task}` makes one."
        )
    if config["component"]["rules"] is None:
        config["component"]["rules"] = [f"sfda.{task}.v1"]
    rule_sources = config["component"]["rules"]
    if checkpoint is None and not rule_sources:
        raise SfdaError("The recipe has neither a checkpoint nor rules, so nothing could decide.")
    _check_threshold(config["component"]["threshold"])

    named = [text, checkpoint, base, terms, mentions, code, recipe_file, *rule_sources]
    inputs = [Path(item) for item in named if item is not None] + reading.files
    inputs += [path for data in (labelled, source) if data for path in with_label_files(data)]
    header = {"task": task, "recipe": recipe_file.stem, "seed": seed, "checkpoint": checkpoint}
    settings = header | {"config": config, "reading": reading, "on_error": on_error}
    settings |= {"base": str(base)} if base else {}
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
            records = with_some_mentions(records, terms, mentions)
        instances = sample_instances(job, records, config["data"]["max_instances"], seed)
        if not instances and task == "ordering":
            raise SfdaError(
                f"{text}: no document has two events to order. `sfda annotate` with an events "
                "pipeline finds them."
            )
        if not instances:
            raise SfdaError(f"{text}: no mention was found. Check --terms or --mentions.")
        say(f"Read {count:,} records, and took {len(instances):,} distinct instances from them.")
        answers, gold = read_answers(labelled, task, reading, reject) if labelled else ([], [])
        answered = [answer.record for answer in answers if answer.record]
        foreign = _source_records(source, task, reading, reject, config, seed) if source else []

        first = open_model(job, checkpoint, ModelOptions(**options)) if checkpoint else None
        run = Run(job, first, rules, instances, [record.text for record in records], seed=seed)
        run.folder, run.base = work.folder, str(base) if base else None
        run.budget, run.most_watched = Budget(**config["budget"]), max(1, config["data"]["watched"])
        if first:
            first.configure(config["hardware"])
        if first and labelled:
            run.labelled = _gold_instances(job, answered + gold, first.labels, labelled)
            run.answered = {item.key for r in answered for item in job.gold(r, first.labels)}
        if first and source:
            found = _gold_instances(job, foreign, first.labels, source)
            found = Random(seed).sample(found, min(len(found), config["data"]["max_instances"]))
            run.source_data = [replace(item, domain="source", document=None) for item in found]
        adapted = stage(first, run)
        if run.labelled and run.rounds and not run.labels_used:
            run.warn(f"The recipe did not train on --labelled. `sfda recipes {task}` lists others.")
        metrics = write_run(work.result, adapted, run, header | {"records": count}, config)
    advice = f" Read {Path(output) / 'report.html'}." if config["report"]["write"] else ""
    say(f"Saved the pipeline in {Path(output) / 'model'}.{advice}")
    return metrics


def _check_threshold(threshold: float) -> None:
    if not 0 <= threshold <= 1:
        raise SfdaError(f"component.threshold is {threshold}, but must lie between 0 and 1.")


def _source_records(
    path: str | Path,
    task: str,
    reading: ReadOptions,
    reject: Any,
    config: Mapping[str, Any],
    seed: int,
) -> list[Record]:
    records = read_records(path, for_labels(reading), labels=True, task=task, on_error=reject)
    return sample_records(records, config["data"]["max_characters"], seed)[0]


def _gold_instances(
    task: Task, records: Iterable[Record], labels: list[str], path: str | Path
) -> list[Instance]:
    instances = [instance for record in records for instance in task.gold(record, labels)]
    if not instances:
        raise SfdaError(f"{path}: no item has a label yet.")
    return instances
