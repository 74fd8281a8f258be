"""Scoring the runs, and the table of their scores."""

import json
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

import sfda_spacy
from sfda_spacy.core.console import say

from .common import RECIPES

_TITLES = {"source-only": "source-only (before)", "default": "default (after)"}
_SYNTHETIC = (
    "This corpus is synthetic: a language model wrote and labelled it. The scores show that the "
    "steps work, and say nothing about real notes."
)


def evaluate(output: Path, runs_and_gold: list[Path], gpu_id: int = -1) -> None:
    """Score each recipe's pipeline, for pairs of a folder of runs and its gold data."""
    rows = []
    for runs, gold in zip(runs_and_gold[::2], runs_and_gold[1::2], strict=True):
        for recipe in RECIPES:
            say(f"Scoring {runs / recipe / 'model'} on {gold}")
            result = sfda_spacy.evaluate(runs / recipe / "model", gold, gpu_id=gpu_id)
            metrics = json.loads((runs / recipe / "metrics.json").read_bytes())
            run = {"target": runs.name, "recipe": recipe, "seed": metrics["seed"]}
            rows.append(run | result)
    output.write_text(json.dumps({"format": 1, "scores": rows}, indent=2) + "\n")


def scores(path: Path, synthetic: bool = False) -> None:
    """Print what `evaluate` wrote."""
    rows = json.loads(path.read_bytes())["scores"]
    table = Table("Target", "Recipe", "Precision", "Recall", "F1", box=box.MARKDOWN)
    for row in rows:
        figures = (f"{row[key]:.3f}" for key in ("precision", "recall", "f1"))
        table.add_row(row["target"], _TITLES.get(row["recipe"], row["recipe"]), *figures)
    Console().print(table)
    seeds = ", ".join(sorted({str(row["seed"]) for row in rows}))
    print(f"Seed {seeds}. Pipelines and reports are in {path.with_name('runs')}.")
    if synthetic:
        print(_SYNTHETIC)
