"""What the experiments share: the pairs, their source models, and short runs of a recipe."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from random import Random
from time import monotonic
from typing import Any

from benchmarks import published
from benchmarks.leaderboard.pairs import Pair
from benchmarks.leaderboard.rows import Result, read_result
from benchmarks.leaderboard.scale import Scale
from benchmarks.leaderboard.trials import Trials
from sfda_spacy import ReadOptions, SfdaError
from sfda_spacy.adaptation.configs import Recipe, build, find_recipe, load_recipe, meta_of
from sfda_spacy.adaptation.run import Budget, Run
from sfda_spacy.adaptation.stages.ensembles import pretrained
from sfda_spacy.adaptation.training.schedule import Schedule
from sfda_spacy.core.records import Instance
from sfda_spacy.core.task import ModelOptions, Task, get_task
from sfda_spacy.formats import read_records
from sfda_spacy.models.transformer import Transformer
from sfda_spacy.storage import atomic
from sfda_spacy.workflows.adapt.inputs import Inputs
from sfda_spacy.workflows.train import train

from .frozen import with_top_layers

BASE = "sentence-transformers/all-MiniLM-L6-v2"
SOURCE, CONTROL = "source-only", "control"
EVENT_PAIRS = {"timebank-to-litbank": "LitBank", "timebank-to-e3c": "E3C"}
# Each was set once, for the time that a run may take, and not for its result.
SOURCE_STEPS = {"events": 250, "negation": 200, "time": 350}
TOP_LAYERS, RATE_FACTOR = 2, 4
INSTANCES, EXAMPLES, SCORED_EVENTS = 500, 640, 600
SETTING = f"""The source is all-MiniLM-L6-v2, trained once on the source corpus. A recipe trains
its top {TOP_LAYERS} layers, at {RATE_FACTOR} times the recipe's learning rate, and is given
{INSTANCES} instances of each domain. Without labels, a round stops after {EXAMPLES} examples. One
CPU core, in bfloat16."""


@dataclass
class ShortTrials(Trials):
    """The leaderboard's runs, with the model in memory. `labels` caps those that a recipe gets."""

    labels: int | None = None

    @cached_property
    def task(self) -> Task:
        return get_task(self.pair.task)

    @cached_property
    def whole_model(self) -> Transformer:
        model = self.task.open_model(self.pair.model, ModelOptions())
        model.mixed_precision = True
        return model

    @cached_property
    def model(self) -> Transformer:
        return with_top_layers(self.whole_model, TOP_LAYERS)

    @cached_property
    def pretrained(self) -> Transformer:
        """Where `target-only` starts. All runs share it, and so its new head's first weights."""
        run = Run(self.task, self.whole_model, None, self.unlabelled, seed=0, monitor_size=1)
        model = pretrained()(self.whole_model, run)
        model.mixed_precision = True
        return with_top_layers(model, TOP_LAYERS)

    @cached_property
    def unlabelled(self) -> list[Instance]:
        limits = {"max_characters": 2_000_000, "max_instances": INSTANCES}
        inputs = Inputs(self.task, ReadOptions(), None, limits, seed=0)
        return inputs.target(self.pair.text, None, None).instances

    @cached_property
    def source_data(self) -> list[Instance]:
        chosen = self._gold_in(self.pair.source)[:INSTANCES]
        return [replace(item, domain="source", document=None) for item in chosen]

    @cached_property
    def labelled(self) -> list[Instance]:
        return self._gold_in(self.pair.labels)

    def result(self, name: str, seed: int, labels: int | None = None) -> Result:
        """Of a built-in recipe or the control, which runs unless it has."""
        recipe, self.labels = recipe_named(self.pair.task, name), labels
        recipe = replace(recipe, name=f"{name}-{labels}") if labels else recipe
        self.scale.recipes[recipe.name] = _overrides(recipe)
        return result_of(self, recipe, seed)

    def adapted(self, model: Transformer, recipe: Recipe, seed: int) -> tuple[Any, Run]:
        config = load_recipe(recipe.path, False, _overrides(recipe), self.pair.task)
        run = Run(self.task, model, None, self.unlabelled, seed=seed, monitor_size=1)
        run.budget = Budget(**config["budget"])
        if "source" in recipe.needs:
            run.source_data = self.source_data
        if "labels" in recipe.needs:
            run.labelled = Random(seed).sample(self.labelled, len(self.labelled))[: self.labels]
        if recipe.path.stem == "target-only":
            return build(config["recipe"]["target"])(self.pretrained, run), run
        return build(config["recipe"])(model, run), run

    def scores_of(self, model: Any) -> Result:
        labeller = self.task.labeller(model, None)
        # As in the recipes for time, whose tags have no threshold.
        labeller.threshold = 0.0 if self.pair.task == "time" else 0.5
        return self.scores(labeller.label([self.task.without_labels(r) for r in self.gold]))

    def header(self, name: str, seed: int) -> Result:
        """For a system that is no recipe."""
        pair = {"pair": self.pair.name, "task": self.pair.task, "items": self.items}
        return pair | {"recipe": name, "seed": seed}

    def _attempt(self, recipe: Recipe, seed: int, work: Path) -> Result:
        start = monotonic()
        model, run = self.adapted(self.model, recipe, seed)
        costs = {"minutes": (monotonic() - start) / 60, "labels_seen": run.labels_seen}
        return costs | self.scores_of(model)

    def _gold_in(self, path: Any) -> list[Instance]:
        records = read_records(path, labels=True, task=self.pair.task)
        found = [item for r in records for item in self.task.gold(r, self.whole_model.labels)]
        distinct = list({item.key: item for item in found}.values())
        return Random(0).sample(distinct, len(distinct))


@dataclass
class Bench:
    """`only` names the pairs to run, if not all."""

    corpora: Path
    work: Path
    seeds: Sequence[int] = (0,)
    only: Sequence[str] = ()
    base: str = BASE
    _trials: dict[str, ShortTrials] = field(default_factory=dict)

    def among(self, names: Iterable[str]) -> list[str]:
        if chosen := [name for name in names if name in self.only or not self.only]:
            return chosen
        raise SfdaError(f"This experiment has none of --pairs. Its own are {', '.join(names)}.")

    def event_pairs(self) -> list[tuple[str, str]]:
        return [(name, EVENT_PAIRS[name]) for name in self.among(EVENT_PAIRS)]

    def pair(self, name: str) -> Pair:
        """With its source model, which is trained on first use."""
        public = published.Benchmark(self.corpora, self.work, self.base, Scale(), -1)
        pair = replace(public.pair(name), source=public.corpus(name.split("-to-")[0]))
        if not Path(pair.model).exists():
            steps = SOURCE_STEPS[pair.task]
            settings = {"min_steps": steps, "max_steps": steps, "learn_rate": 2e-4}
            overrides = {f"training.{key}": value for key, value in settings.items()}
            overrides["training.frozen_layers"] = 2
            train(pair.task, pair.source, base=self.base, output=pair.model, overrides=overrides)
        return pair

    def trials(self, name: str) -> ShortTrials:
        if name not in self._trials:
            # Each holds the states of all its text, so only the much-used ones stay.
            self._trials = {key: one for key, one in self._trials.items() if key in EVENT_PAIRS}
            scale = Scale(max_scored={"events": SCORED_EVENTS})
            self._trials[name] = ShortTrials(self.pair(name), self.work / name, scale, refresh=True)
        return self._trials[name]

    def kept(self, name: str, compute: Callable[[], Any]) -> Any:
        path = self.work / "kept" / f"{name}.json"
        if not path.exists():
            result = compute()
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic(path) as temporary:
                temporary.write_text(json.dumps(result), encoding="utf-8")
        return json.loads(path.read_bytes())


def recipe_named(task: str, name: str) -> Recipe:
    path = Path(__file__).with_name("control.cfg") if name == CONTROL else find_recipe(task, name)
    meta = meta_of(path)
    return Recipe(name, task, path, tuple(meta["needs"]), meta["summary"], meta["published"])


def result_of(trials: Trials, recipe: Recipe, seed: int) -> Result:
    if not trials.run(recipe, seed):
        raise SfdaError(f"{trials.pair.name}: {recipe.name} failed, as it says above.")
    return read_result(trials.folder / "results" / f"{recipe.name}.{seed}.json")


def _overrides(recipe: Recipe) -> dict[str, Any]:
    """Few layers and few steps need a higher rate."""
    config = load_recipe(recipe.path, False, {}, recipe.task)["recipe"]
    # A round that is cut short would miss some of the labels.
    most = None if "labels" in recipe.needs else EXAMPLES
    overrides: dict[str, Any] = {"budget.max_examples": most}
    for name, stage in _fits(config, "recipe"):
        overrides[f"{name}.learn_rate"] = RATE_FACTOR * stage.get("learn_rate", Schedule.learn_rate)
    return overrides


def _fits(section: Mapping[str, Any], name: str) -> Iterator[tuple[str, Mapping[str, Any]]]:
    if section.get("@sfda_stages") == "sfda.Fit.v1":
        yield name, section
    for key, value in section.items():
        if isinstance(value, Mapping):
            yield from _fits(value, f"{name}.{key}")
