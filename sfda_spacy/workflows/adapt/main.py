"""`sfda adapt`: from a source checkpoint and unlabelled text to a spaCy pipeline."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sfda_spacy.adaptation.configs import build, check_needs, find_recipe, load_recipe
from sfda_spacy.adaptation.run import Budget, Run
from sfda_spacy.core.console import say
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.task import ModelOptions, Task, get_task
from sfda_spacy.formats import ReadOptions, with_label_files
from sfda_spacy.formats.rows import Rows
from sfda_spacy.rules.loading import load_rule_sets
from sfda_spacy.storage import resumable

from ..environment import prepare
from ..inputs.data import open_data
from ..inputs.mentions import check_mentions
from ..inputs.rejects import rejects
from .input import Inputs, add_induced, add_labels, add_source_data
from .output import write_run


def adapt(
    task: str,
    text: Any,
    output: str | Path,
    *,
    model: str | Path | None = None,
    recipe: str | Path = "default",
    labelled: Any = None,
    source: Any = None,
    base: str | Path | None = None,
    seed: int = 0,
    terms: Any = None,
    mentions: str | None = None,
    overrides: Mapping[str, Any] | None = None,
    table: str | None = None,
    query: str | None = None,
    reading: ReadOptions = ReadOptions(),
    on_error: str = "stop",
    force: bool = False,
    gpu_id: int = -1,
    code: Path | None = None,
    teacher: str | Path | None = None,
    induced: str | Path | None = None,
) -> dict[str, Any]:
    """Adapt the checkpoint `model` to `text`, write the folder `output`, and return its metrics.

    The arguments are those of `sfda adapt`. The target's labels are read from `labelled` and
    nowhere else, and source data from `source`. These and `text` may also be tables or lists.
    """
    text = open_data(text, "text", table, query)
    labelled = None if labelled is None else open_data(labelled, "labelled")
    source = None if source is None else open_data(source, "source")
    prepare(gpu_id, code)
    job = get_task(task)
    check_mentions([job], terms is not None, mentions)
    recipe_file = find_recipe(task, recipe)
    config = load_recipe(recipe_file, gpu_id >= 0, overrides or {}, task)
    check_needs(recipe_file.stem, config["meta"], task, labelled=labelled, source=source)
    stage = build(config["recipe"])
    options = dict(config["checkpoint"])
    checkpoint = _checkpoint(job, model) if options.pop("use") else None
    rule_sources = _complete_component(config["component"], job, checkpoint)
    if teacher and "sfda.Consensus" not in str(config["recipe"]):
        raise SfdaError(
            f'The recipe "{recipe_file.stem}" trains on no consensus: it has no use for --teacher.'
        )

    extras = {"base": base, "teacher": teacher, "induced": induced}
    named = [text, checkpoint, *extras.values(), terms, mentions, code, recipe_file, *rule_sources]
    inputs = [Path(item) for item in named if isinstance(item, str | Path)] + reading.files
    inputs += [path for data in (labelled, source) if data for path in with_label_files(data)]
    header = {"task": task, "recipe": recipe_file.stem, "seed": seed, "checkpoint": checkpoint}
    settings = header | {"config": config, "reading": reading, "on_error": on_error}
    if rows := [data.digest() for data in (text, labelled, source) if isinstance(data, Rows)]:
        settings["rows"] = rows
    if not isinstance(terms, str | Path | None):
        settings["terms"] = terms = terms if isinstance(terms, Mapping) else _listed(terms)
    settings |= {name: str(value) for name, value in extras.items() if value}
    with (
        resumable(output, settings=settings, inputs=inputs, force=force) as work,
        rejects(Path(output), on_error, inputs=inputs) as reject,
    ):
        rules = job.load_rules(rule_sources) if rule_sources else None
        corrected = load_rule_sets([str(induced)])[0] if induced else None
        # Everything is read before the model loads, so that a bad file is reported at once.
        read = Inputs(job, reading, reject, config["data"], seed)
        target = read.target(text, terms, mentions)
        labels = read.labelled(labelled) if labelled else None
        source_data = read.source(source) if source else None

        first = job.open_model(checkpoint, ModelOptions(**options)) if checkpoint else None
        for data in filter(None, (labels, source_data)) if first else ():
            first = job.fit_labels(first, data.records)
        run = Run(job, first, rules, target.instances, target.texts, seed=seed, folder=work.folder)
        run.base = str(base) if base else None
        run.budget, run.most_watched = Budget(**config["budget"]), max(1, config["data"]["watched"])
        run.own_rules = bool(set(rule_sources) - set(job.builtin_rules))
        run.threshold = config["component"]["threshold"]
        if labels:
            add_labels(run, labels)
        if corrected:
            add_induced(run, *corrected)
        if first:
            first.configure(config["hardware"])
            if teacher:
                run.teacher = job.open_teacher(str(teacher), first.labels)
                run.teacher.configure(config["hardware"])
            if source_data:
                add_source_data(run, source_data, config["data"]["max_instances"])
        adapted = stage(first, run)
        if run.rules is None:
            config["component"]["rules"] = []
        elif not (run.english or run.own_rules):
            run.warn("The pipeline holds rules for English, and this text is in another language.")
        if run.labelled and not run.labels_used:
            run.warn(f"The recipe did not train on --labelled. `sfda recipes {task}` lists others.")
        header |= {"records": target.count, "teacher": teacher and str(teacher)}
        metrics = write_run(work.result, adapted, run, header, config, terms)
    advice = f" Read {Path(output) / 'report.html'}." if config["report"]["write"] else ""
    say(f"Saved the pipeline in {Path(output) / 'model'}.{advice}")
    return metrics


def _listed(terms: Any) -> list[Any]:
    rows: Any = open_data(terms, "terms")
    return list(rows.read())


def _checkpoint(task: Task, model: str | Path | None) -> str:
    if name := model or task.checkpoint:
        return str(name)
    raise SfdaError(
        f"The {task.name} task has no official checkpoint. Pass one with --model. "
        f"`sfda train {task.name}` makes one."
    )


def _complete_component(settings: dict[str, Any], task: Task, checkpoint: str | None) -> list[str]:
    """Check the recipe's [component] section, fill in its rule sets, and return those."""
    if settings["rules"] is None:
        settings["rules"] = list(task.builtin_rules)
    if checkpoint is None and not settings["rules"]:
        raise SfdaError("The recipe has neither a checkpoint nor rules, so nothing could decide.")
    if not 0 <= (threshold := settings["threshold"]) <= 1:
        raise SfdaError(f"component.threshold is {threshold}, but must lie between 0 and 1.")
    return settings["rules"]
