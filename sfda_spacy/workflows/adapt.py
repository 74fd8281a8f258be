"""`sfda adapt`: from a source checkpoint and unlabelled text to a spaCy pipeline."""

from __future__ import annotations

import json
import shutil
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from importlib.metadata import version
from pathlib import Path
from platform import python_version
from random import Random
from typing import Any, Protocol, runtime_checkable

import srsly

from sfda_spacy.about import FORMAT_VERSIONS, __version__
from sfda_spacy.adaptation.configs import build, check_needs, find_recipe, load_recipe
from sfda_spacy.adaptation.run import Budget, Round, Run, inducible
from sfda_spacy.adaptation.teaching import is_built_in
from sfda_spacy.adaptation.teaching.checking import check_reads
from sfda_spacy.adaptation.teaching.source import built_in_source
from sfda_spacy.adaptation.training.balancing import background_of, is_positive
from sfda_spacy.core.console import say
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.language import ENGLISH, is_english, languages_of
from sfda_spacy.core.pipelines import BROKEN, LANGUAGES, UNLEARNT, build_pipeline
from sfda_spacy.core.records import Instance, Record
from sfda_spacy.core.task import ModelOptions, Task, get_task
from sfda_spacy.evaluation.learnt import LEARNT
from sfda_spacy.evaluation.sheets.answers import OnError
from sfda_spacy.evaluation.stress.suite import subject_of
from sfda_spacy.formats import ReadOptions, read_records, with_label_files, write_docbin
from sfda_spacy.formats.rows import Rows
from sfda_spacy.formats.terms import TermSource, is_saved, read_terms, term_files, with_vocabulary
from sfda_spacy.models.checkpoint import is_encoder
from sfda_spacy.models.stored import open_source
from sfda_spacy.reporting.findings import OUTCOMES
from sfda_spacy.reporting.gathering import flags_learnt
from sfda_spacy.rules.loading import load_rule_sets
from sfda_spacy.storage import resumable
from sfda_spacy.terms.exclusions import EXCLUSIONS, Exclusion, with_exclusions
from sfda_spacy.terms.matching import TermMatcher

from .environment import prepare
from .inputs.data import Data, open_data, rejects
from .inputs.exclusions import exclusions_from
from .inputs.labelled import Labelled, read_labelled
from .inputs.mentions import check_mentions, with_some_mentions
from .inputs.sampling import for_labels, sample_instances, sample_records

_PACKAGES = ("spacy", "spacy-transformers", "thinc", "torch", "transformers")


@runtime_checkable
class Growing(Protocol):
    """A task whose source model can be given the labels of new records, with the same answers."""

    def fit_labels(self, model: Any, records: Sequence[Record]) -> Any: ...


@runtime_checkable
class Teachable(Protocol):
    """A task whose labels the teaching text has, so that a bare encoder can become its source."""

    def default_source(self, english: bool) -> str: ...


@runtime_checkable
class WritingFiles(Protocol):
    """A task that adds text files, by name, to the folder of a run."""

    def run_files(self, run: Run) -> Mapping[str, str]: ...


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
    checkpoint = _checkpoint(job, model) if config["checkpoint"]["use"] else None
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

        # The default can depend on the text's language.
        header["checkpoint"] = checkpoint = checkpoint and _checkpoint(job, model, target.texts)
        first = _open_source(job, checkpoint, config) if checkpoint else None
        if first and isinstance(job, Growing):
            for data in filter(None, (labels, source_data)):
                first = job.fit_labels(first, data.records)
        run = Run(job, first, rules, target.instances, target.texts, seed=seed, folder=work.folder)
        run.records = target.records
        run.base = str(base) if base else None
        run.budget, run.monitor_size = Budget(**config["budget"]), max(1, config["data"]["watched"])
        run.own_rules = bool(set(rule_sources) - set(job.builtin_rules))
        run.threshold = config["component"]["threshold"]
        if labels:
            add_labels(run, labels)
        learnt, exclusions = _inherited(checkpoint, teacher, induced and Path(induced).parent)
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


def _inherited(*parents: str | Path | None) -> tuple[list[dict[str, str]], list[Exclusion]]:
    """The hashes and exclusions of those that are an earlier run's folder or pipeline."""
    folders = dict.fromkeys(Path(one) / part for one in parents if one for part in ("", "model"))
    saved = [folder / "meta.json" for folder in folders if (folder / "config.cfg").is_file()]
    metas = [json.loads(file.read_bytes()) for file in saved if file.is_file()]
    exclusions = [Exclusion(*one) for meta in metas for one in meta.get(EXCLUSIONS, ())]
    return [one for meta in metas for one in meta.get(LEARNT, ())], exclusions


def _languages(model: Any, run: Run) -> list[str]:
    """Those that the pipeline reads. The user's own rules may be for any."""
    if run.own_rules:
        return []
    learnt = languages_of(run.texts) if model is not None or run.induced else []
    return list(dict.fromkeys([*learnt, *([ENGLISH] if run.rules is not None else [])]))


def _listed(terms: Any) -> list[Any]:
    rows: Any = open_data(terms, "terms")
    return list(rows.read())


def _open_source(task: Task, name: str, config: Mapping[str, Any]) -> Any:
    options = ModelOptions(**{k: v for k, v in config["checkpoint"].items() if k != "use"})
    if not (isinstance(task, Teachable) and is_encoder(name)):
        return open_source(task, name, options)
    if replace(options, normalize=True, max_length=None) != ModelOptions():
        raise SfdaError(f"{name} is a bare encoder, with no markers or labels for [checkpoint].")
    model = built_in_source(task, name, config["hardware"])
    longest = min(options.max_length or model.layout.max_length, model.layout.max_length)
    return model.with_layout(normalize=options.normalize, max_length=longest)


def _checkpoint(task: Task, model: str | Path | None, texts: Sequence[str] = ()) -> str:
    if isinstance(task, Teachable) and not model:
        return task.default_source(is_english(texts))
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


@dataclass(frozen=True)
class Target:
    """The sample of the user's text. `count` is the number of records that it was drawn from."""

    texts: list[str]
    instances: list[Instance]
    count: int
    records: list[Record]


@dataclass(frozen=True)
class Inputs:
    """`limits` is the recipe's [data] section."""

    task: Task
    reading: ReadOptions
    reject: OnError
    limits: Mapping[str, int]
    seed: int

    def target(
        self, path: Data, terms: TermSource, mentions: str | None, labelled: Labelled | None = None
    ) -> Target:
        """The rows of a review are given their notes on the way."""
        notes = self._read(path, self.reading, labels=False)
        records, count = self._sample(labelled.tying(notes, path) if labelled else notes)
        if not any(record.text.strip() for record in records):
            raise SfdaError(f"{path}: every note is empty, so there is no text to adapt to.")
        if self.task.takes_mentions:
            records = with_some_mentions(records, terms, mentions)
        instances = sample_instances(self.task, records, self.limits["max_instances"], self.seed)
        if not instances:
            raise SfdaError(f"{path}: {self.task.wording.nothing}")
        say(f"Read {count:,} records, and took {len(instances):,} distinct instances from them.")
        return Target([record.text for record in records], instances, count, records)

    def labelled(self, path: Data) -> Labelled:
        return read_labelled(path, self.task, self.reading, self.reject).for_training()

    def source(self, path: Data) -> Labelled:
        records = self._read(path, for_labels(self.reading), labels=True)
        return Labelled(path, self._sample(records)[0])

    def _read(self, path: Data, reading: ReadOptions, *, labels: bool) -> Iterable[Record]:
        return read_records(path, reading, labels=labels, task=self.task.name, on_error=self.reject)

    def _sample(self, records: Iterable[Record]) -> tuple[list[Record], int]:
        return sample_records(records, self.limits["max_characters"], self.seed)


def add_labels(run: Run, labelled: Labelled) -> None:
    labels = run.labeller(run.source).labels
    run.labelled = labelled.instances(run.task, labels)
    run.labelled_records = labelled.records
    run.answered = {item.key for one in labelled.answered for item in run.task.gold(one, labels)}


def add_induced(run: Run, name: str, data: Mapping[str, Any]) -> None:
    run.check_takes_induced()
    induced = inducible(run.task).induced_from_data(data, run.labeller(run.source).labels, name)
    if run.source is None and not hasattr(induced, "predict"):
        raise SfdaError(
            f"{name}: these words weigh on a model's tags, and the recipe has no model."
        )
    run.induced, run.induced_given = induced, True


def add_source_data(run: Run, source: Labelled, most: int) -> None:
    found = source.instances(run.task, run.source.labels)
    chosen = Random(run.seed).sample(found, min(len(found), most))
    run.source_data = [replace(item, domain="source", document=None) for item in chosen]


def write_run(
    folder: Path,
    model: Any,
    run: Run,
    header: Mapping[str, Any],
    config: Mapping[str, Any],
    terms: TermSource = None,
    learnt: Sequence[Mapping[str, str]] = (),
    exclusions: Sequence[Exclusion] = (),
) -> dict[str, Any]:
    """Write the pipeline, the pseudo-annotations, the metrics and the report."""
    (folder / "pseudo").mkdir(parents=True)
    labeller: Any = run.task.labeller(model, run.rules)
    labeller.trust, labeller.induced = run.trust, run.induced
    if run.induced is not None:
        run.files["induced.yml"] = run.induced.to_text()
    nlp = build_pipeline(run.task, labeller, config["component"])
    if terms is not None:
        # Not in the config, where the file's path would mean nothing at the next site.
        finder: Any = nlp.add_pipe("sfda_terms", first=True)
        finder.matcher = TermMatcher(with_exclusions(read_terms(terms), exclusions))
    flags = flags_learnt(model, run) if isinstance(run.task, Teachable) else {}
    nlp.meta[UNLEARNT] = [flag for flag, row in flags.items() if not row["learnt"]]
    if nlp.meta[UNLEARNT]:
        run.warn(f"The pipeline never set {', '.join(nlp.meta[UNLEARNT])} in your text.")
    nlp.meta[LANGUAGES] = _languages(model, run)
    if learnt:
        nlp.meta[LEARNT] = list(learnt)
    if exclusions:
        nlp.meta[EXCLUSIONS] = list(map(list, dict.fromkeys(exclusions)))
    nlp.to_disk(folder / "model")
    for number, done in enumerate(run.rounds, start=1):
        distinct = {id(item): item for item in done.instances if item.target is not None}
        records = (run.task.record(item, model.labels) for item in distinct.values())
        write_docbin(records, folder / "pseudo" / f"round-{number:02}.spacy")
    own = run.task.run_files(run) if isinstance(run.task, WritingFiles) else {}
    for name, text in {**own, **run.files}.items():
        (folder / name).write_text(text, encoding="utf-8")
    metrics = {
        "format": FORMAT_VERSIONS["run"],
        **header,
        "versions": {"sfda_spacy": __version__, "python": python_version()}
        | {package: version(package) for package in _PACKAGES},
        "config": config,
        "instances": len(run.instances),
        "labelled": len(run.labelled),
        "labels_used": run.labels_used,
        "labels_seen": run.labels_seen,
        "source_instances": len(run.source_data),
        "rounds": [_counts(n, done, model.labels) for n, done in enumerate(run.rounds, start=1)],
        "trust": run.trust,
        "learnt_terms": len(run.terms),
        "induced_rules": len(run.induced or ()),
        "flags": flags,
        "english": run.english,
        "witnesses": run.witnesses,
        "guard": run.checks,
        "fell_back": run.fell_back,
        "warnings": run.warnings,
    }
    if config["report"]["write"]:
        metrics |= write_report(folder / "report.html", model, run, metrics)
    srsly.write_json(folder / "metrics.json", metrics)
    return metrics


def write_report(path: Path, model: Any, run: Run, metrics: Mapping[str, Any]) -> dict[str, Any]:
    """Write the report, and return those of its figures that belong in `metrics.json`."""
    page, verdict, figures = subject_of(run.task).report(model, run, metrics)
    # JSON input can hold half of a surrogate pair, which UTF-8 has no bytes for.
    path.write_text(page, encoding="utf-8", errors="replace")
    say(f"Verdict, estimated without labels. {OUTCOMES[verdict.outcome][0]}.")
    if verdict.outcome == "unclear":
        say(OUTCOMES["unclear"][1].partition(". ")[2])
    return {
        "verdict": verdict.outcome,
        "findings": [asdict(finding) for finding in verdict.findings],
        **figures,
    }


def _counts(number: int, done: Round, labels: Sequence[str]) -> dict[str, Any]:
    return {
        "round": number,
        "instances": len(done.instances),
        "positive": sum(is_positive(item.target, background_of(labels)) for item in done.instances),
        "origins": dict(Counter(item.origin for item in done.instances)),
        "from_source": done.from_source,
        "steps": done.steps,
        "rate": done.rate,
        "confidence": done.confidence,
    }
