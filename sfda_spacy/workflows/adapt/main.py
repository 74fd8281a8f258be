"""From a source checkpoint and unlabelled text to a spaCy pipeline."""

from __future__ import annotations

import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import srsly

from sfda_spacy.adaptation.configs import build, check_needs, find_recipe, load_recipe
from sfda_spacy.adaptation.run import Budget, Run
from sfda_spacy.adaptation.teaching import is_built_in
from sfda_spacy.adaptation.teaching.checking import check_reads
from sfda_spacy.core.console import say
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.pipelines import BROKEN
from sfda_spacy.core.task import Task, get_task
from sfda_spacy.formats import ReadOptions, with_label_files
from sfda_spacy.formats.rows import Rows
from sfda_spacy.formats.terms import is_saved, term_files, with_vocabulary
from sfda_spacy.rules.loading import load_rule_sets
from sfda_spacy.storage import resumable

from ..environment import prepare
from ..inputs.data import open_data, rejects
from ..inputs.exclusions import exclusions_from
from ..inputs.mentions import check_mentions
from .inputs import Inputs, add_induced, add_labels, add_source_data, inherited
from .output import write_run
from .source import Growing, checkpoint_for, open_checkpoint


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
    vocabulary: str | Path | None = None,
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
    keep_broken: bool = False,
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
    if listed := not is_saved(terms):
        terms = terms if isinstance(terms, Mapping) else _listed(terms)
    in_settings = {"terms": terms} if listed else {}
    terms = with_vocabulary(terms, vocabulary)
    check_mentions([job], terms is not None, mentions)
    recipe_file = find_recipe(task, recipe)
    config = load_recipe(recipe_file, gpu_id >= 0, overrides or {}, task)
    check_needs(recipe_file.stem, config["meta"], task, labelled=labelled, source=source)
    stage = build(config["recipe"])
    checkpoint = checkpoint_for(job, model) if config["checkpoint"]["use"] else None
    rule_sources = _complete_component(config["component"], job, checkpoint)
    if teacher and "sfda.Consensus" not in str(config["recipe"]):
        raise SfdaError(
            f'The recipe "{recipe_file.stem}" trains on no consensus: it has no use for --teacher.'
        )

    extras = {"base": base, "teacher": teacher, "induced": induced}
    named = [text, checkpoint, *extras.values(), mentions, code, recipe_file, *rule_sources]
    named += term_files(terms)
    inputs = [Path(item) for item in named if isinstance(item, str | Path)] + reading.files
    inputs += [path for data in (labelled, source) if data for path in with_label_files(data)]
    header = {"task": task, "recipe": recipe_file.stem, "seed": seed, "checkpoint": checkpoint}
    settings = header | {"config": config, "reading": reading, "on_error": on_error}
    if rows := [data.digest() for data in (text, labelled, source) if isinstance(data, Rows)]:
        settings["rows"] = rows
    settings |= in_settings
    settings |= {name: str(value) for name, value in extras.items() if value}
    with (
        resumable(output, settings=settings, inputs=inputs, force=force) as work,
        rejects(Path(output), on_error, inputs=inputs) as reject,
    ):
        rules = job.load_rules(rule_sources) if rule_sources else None
        corrected = load_rule_sets([str(induced)])[0] if induced else None
        # Everything is read before the model loads, so that a bad file is reported at once.
        read = Inputs(job, reading, reject, config["data"], seed)
        labels = read.labelled(labelled) if labelled else None
        target = read.target(text, terms, mentions, labels)
        source_data = read.source(source) if source else None

        texts = [record.text for record in target.records]
        run = Run(job, None, rules, target.instances, texts, seed=seed, folder=work.folder)
        run.records = target.records
        # The default can depend on the text's language.
        header["checkpoint"] = checkpoint = checkpoint and checkpoint_for(job, model, run.english)
        first = open_checkpoint(job, checkpoint, config) if checkpoint else None
        if first and isinstance(job, Growing):
            for data in filter(None, (labels, source_data)):
                first = job.fit_labels(first, data.records)
        run.source = first
        if model and not checkpoint:
            run.warn(f'The recipe "{recipe_file.stem}" has no model, so --model was not read.')
        run.base = str(base) if base else None
        run.budget, run.monitor_size = Budget(**config["budget"]), max(1, config["data"]["watched"])
        run.own_rules = bool(set(rule_sources) - set(job.builtin_rules))
        run.threshold = config["component"]["threshold"]
        if labels:
            add_labels(run, labels)
        learnt, exclusions = inherited(checkpoint, teacher, induced and Path(induced).parent)
        if labels:
            learnt.append(labels.fingerprints(job, run.labeller(first).labels))
            exclusions += exclusions_from(labels, terms, target.records, run)
        if corrected:
            add_induced(run, *corrected)
        if first:
            first.configure(config["hardware"])
            if teacher:
                run.teacher = job.open_teacher(str(teacher), first.labels)
                run.teacher.configure(config["hardware"])
            if source_data:
                add_source_data(run, source_data, config["data"]["max_instances"])
        is_source_only = config["recipe"].get("@sfda_stages") == "sfda.Keep.v1" and rules is None
        if is_built_in(first) and not (run.english or labels or is_source_only):
            check_reads(run, str(checkpoint))
        adapted = stage(first, run)
        if run.rules is None:
            config["component"]["rules"] = []
        elif not (run.english or run.own_rules):
            run.warn("The pipeline holds rules for English, and this text is in another language.")
        if run.labelled and not run.labels_used:
            run.warn(f"The recipe did not train on --labelled. `sfda recipes {task}` lists others.")
        header |= {"records": target.count, "teacher": teacher and str(teacher)}
        metrics = write_run(work.result, adapted, run, header, config, terms, learnt, exclusions)
        is_refused = metrics.get("verdict") == "broken" and not (keep_broken or is_source_only)
        if is_refused:
            shutil.rmtree(work.result / "model")
        elif metrics.get("verdict") == "broken" and keep_broken:
            meta = work.result / "model" / "meta.json"
            srsly.write_json(meta, json.loads(meta.read_bytes()) | {BROKEN: True})
    if is_refused:
        raise SfdaError(
            f"The pipeline is broken, so no model was saved. {Path(output) / 'report.html'} says "
            "why. To save it all the same, run again with --keep-broken --force."
        )
    advice = f" Read {Path(output) / 'report.html'}." if config["report"]["write"] else ""
    say(f"Saved the pipeline in {Path(output) / 'model'}.{advice}")
    return metrics


def _listed(terms: Any) -> list[Any]:
    rows: Any = open_data(terms, "terms")
    return list(rows.read())


def _complete_component(settings: dict[str, Any], task: Task, checkpoint: str | None) -> list[str]:
    """Check the recipe's [component] section, fill in its rule sets, and return those."""
    if settings["rules"] is None:
        settings["rules"] = list(task.builtin_rules)
    if checkpoint is None and not settings["rules"]:
        raise SfdaError("The recipe has neither a checkpoint nor rules, so nothing could decide.")
    if not 0 <= (threshold := settings["threshold"]) <= 1:
        raise SfdaError(f"component.threshold is {threshold}, but must lie between 0 and 1.")
    return settings["rules"]
