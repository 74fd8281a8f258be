"""One adaptation, scored. Each leaves a file, so that a benchmark goes on where it stopped."""

from __future__ import annotations

import json
import resource
from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

import spacy
import srsly

from sfda_spacy import adapt
from sfda_spacy.core.pipelines import components_of
from sfda_spacy.core.task import without_labels
from sfda_spacy.evaluation.scoring import calibration_error, score

from .corpora import halves, path_of, task_of

_STEPS = ["induce", "weigh", "conventions", "train", "again", "trust", "guard"]
TIME_RULES = ["sfda.time.v1", "sfda.time.agriculture.v1"]


def _without(*steps: str) -> dict[str, Any]:
    return {"recipe.steps": [step for step in _STEPS if step not in steps]}


# The recipe and its overrides. The last three are meant to do harm, to test the verdict.
VARIANTS: dict[str, tuple[str, dict[str, Any]]] = {
    "source-only": ("source-only", {}),
    "rules-only": ("rules-only", {}),
    "default": ("default", {}),
    "rule-free": ("rule-free", {}),
    "teacher": ("default", {}),
    "no-training": ("default", _without("train", "again")),
    "no-induction": ("default", _without("induce", "again")),
    "english-rules": ("source-only", {"component.rules": None}),
    "high-threshold": ("source-only", {"component.threshold": 0.98}),
    "low-threshold": ("source-only", {"component.threshold": 0.02}),
}


def measure(args: Namespace, pair: str, variant: str, seed: int) -> None:
    task, (source, target) = task_of(pair), pair.split("--")
    (recipe, overrides), (studied, held_out) = VARIANTS[variant], halves(args.corpora, target)
    if task == "time" and variant in ("rules-only", "default"):
        overrides = overrides | {"component.rules": TIME_RULES}
    with TemporaryDirectory() as name:
        folder, start = Path(name), process_time()
        metrics = adapt(
            task,
            path_of(args.corpora, target),
            folder / "run",
            model=args.sources / source,
            recipe=recipe,
            teacher=args.teacher if variant == "teacher" else None,
            overrides=overrides,
            seed=seed,
            gpu_id=args.gpu_id,
            keep_broken=True,
        )
        minutes = (process_time() - start) / 60
        labeller = components_of(spacy.load(folder / "run/model"))[task].labeller
    gold = studied + held_out
    answers = labeller.label(list(map(without_labels, gold)))
    result = {
        "f1": score(task, gold, answers)["f1"],
        "held_out": score(task, held_out, answers[len(studied) :])["f1"],
        "studied": score(task, studied, answers[: len(studied)])["f1"],
        "calibration_error": calibration_error(task, gold, answers),
        "cpu_minutes": minutes,
        "gigabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20,
        **{key: metrics[key] for key in ("verdict", "findings", "warnings", "witnesses", "trust")},
    }
    srsly.write_json(result_path(args, pair, variant, seed), result)


def result_path(args: Namespace, pair: str, variant: str, seed: int) -> Path:
    return args.output / f"{pair}.{variant}.{seed}.json"


def results(folder: Path) -> dict[tuple[str, str], list[dict[str, Any]]]:
    """The finished runs, by pair and variant."""
    found: dict[tuple[str, str], list[dict[str, Any]]] = {}
    for path in sorted(folder.glob("*.json")):
        pair, variant, _ = path.stem.split(".")
        found.setdefault((pair, variant), []).append(json.loads(path.read_text()))
    return found
