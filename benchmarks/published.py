"""The published systems beside their source models, with many runs side by side.

    python -m benchmarks.published run CORPORA WORK --base ENCODER --gpu-id 0 --processes 14
    python -m benchmarks.published record WORK --task TASK --setting "ENCODER on HARDWARE"

Each seed trains its own source model, unless WORK/sources/CORPUS-SEED already holds one. Finished
runs are kept in WORK, so `run` can be repeated.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import typer

from benchmarks import results
from benchmarks.leaderboard import commands, pairs, rows, scale, tables
from scripts.common import listed

SPANISH = ("hospital-notes-to-e3c-es", "hospital-notes-to-nubes")
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CORPORA = {
    "news": "time/news",
    "food-security": "time/food-security/dev",
    "hospital-notes": "negation/hospital-notes.tsv",
    "case-reports": "negation/case-reports.tsv",
    "abstracts": "negation/abstracts.tsv",
    "e3c-es": "languages/e3c-es.jsonl",
    "nubes": "languages/nubes-es.jsonl",
    "timebank": "timeml/TimeBank",
    "litbank": "events/litbank",
    "e3c": "upstream/e3c",
}
EVENT_FORMATS = {"timebank": "timeml", "litbank": "conll", "e3c": "e3c"}
PAIRS = {
    "abstracts-to-hospital-notes": "negation",
    "case-reports-to-hospital-notes": "negation",
    "hospital-notes-to-case-reports": "negation",
    "hospital-notes-to-abstracts": "negation",
    **dict.fromkeys(SPANISH, "negation"),
    "news-to-food-security": "time",
    "timebank-to-litbank": "events",
    "timebank-to-e3c": "events",
}
SOURCE = "source-only"
THREE_SEEDS = (SOURCE, "dev-tuned", "medai", "blcufight-time-1", "self-adapter-1", "default")
# An encoder of MiniLM's size needs more than `sfda train` gives by default.
LONGER_TRAINING = {
    "negation": {
        "training.epochs": 4.0,
        "training.max_steps": 350,
        "training.learn_rate": 1e-4,
        "training.batch_size": 16,
    },
    "time": {"training.epochs": 8.0, "training.learn_rate": 2e-4, "training.batch_size": 16},
    "events": {"training.epochs": 3.0, "training.frozen_layers": 0, "training.batch_size": 16},
}
# For such an encoder too. Both were chosen on the two documents that are not scored.
SMALL_ENCODER = {
    "time/dev-tuned": {"recipe.learn_rate": 2e-4},
    # At the authors' temperature, its charts let every entity word go untagged.
    "ptst": {"recipe.objective.temperature": 1.0},
}
# MedAI's first step is to list cues by hand, for the text at hand. This list is model-written.
SPANISH_CUES = ["no", "sin", "ni", "niega", "nunca", "negativo para", "ausencia de"]
_METHOD = """Scores are from a half of the target whose labels no recipe saw. Each seed trains its
own source model, and a gain is over that one. Brackets hold a paired 95% bootstrap interval over
the scored text. Published gains come from other data and other source models."""
CREDITS = {
    "negation": "Labels: NegEx, E3C and BioNLP 2013 Cancer Genetics.",
    "time": "Labels: SemEval-2021 Task 10.",
    "events": "Labels: TimeBank, LitBank and E3C.",
}

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


def _is_small(encoder: str) -> bool:
    return "minilm" in encoder.lower()


def source_name(pair: str) -> str:
    return pair.split("-to-")[0] + ".multilingual" * (pair in SPANISH)


@dataclass(frozen=True)
class Benchmark:
    corpora: Path
    work: Path
    base: str
    scale: scale.Scale
    gpu_id: int
    multilingual_base: str = MULTILINGUAL

    def corpus(self, name: str) -> Path:
        path, converted = self.corpora / CORPORA[name], self.work / f"{name}.jsonl"
        if name in EVENT_FORMATS and not converted.exists():
            pairs.save(pairs.read_gold(path, "events", EVENT_FORMATS[name]), converted)
        return converted if name in EVENT_FORMATS else path

    def train(self, task: str, name: str, seed: int) -> None:
        from sfda_spacy.workflows.train import train

        corpus, _, multilingual = name.partition(".")
        base = self.multilingual_base if multilingual else self.base
        settings = {"seed": seed, "gpu_id": self.gpu_id}
        if not (output := self.work / "sources" / f"{name}-{seed}").exists():
            overrides = LONGER_TRAINING[task] if _is_small(base) else {}
            train(
                task, self.corpus(corpus), base=base, output=output, overrides=overrides, **settings
            )

    def pair(self, name: str) -> pairs.Pair:
        source, target = name.split("-to-")
        gold = self.corpus(target)
        task, model = PAIRS[name], str(self.work / "sources" / source_name(name))
        scored = slice(*pairs.PUBLIC[name].scored) if task == "events" else None
        text, test, labels = pairs.write_split(task, gold, self.work / name / "split", scored)
        text = gold.with_name("unlabelled") if task == "time" else text
        source_data = self.corpus(source) if task == "events" else None
        return pairs.Pair(name, task, model, text, test, labels, source_data)

    def trial(self, pair: pairs.Pair, recipe: Any, seed: int) -> bool:
        from benchmarks.leaderboard.trials import Trials

        shrinking = self.scale.model_copy(deep=True)
        if pair.name in SPANISH:
            shrinking.recipes.setdefault("medai", {})["recipe.cues.feed.cues"] = SPANISH_CUES
        if _is_small(self.base):
            for name, overrides in SMALL_ENCODER.items():
                shrinking.recipes[name] = shrinking.recipes.get(name, {}) | overrides
        seeded = replace(pair, model=f"{pair.model}-{seed}")
        return Trials(seeded, self.work / pair.name, shrinking, self.gpu_id).run(recipe, seed)


@app.command()
def run(
    corpora: Path,
    work: Path,
    base: str = "distilbert/distilroberta-base",
    multilingual_base: str = MULTILINGUAL,
    pair_names: str = typer.Option("", "--pairs"),
    recipe_names: str = typer.Option("", "--recipes"),
    seeds: int = 3,
    scale_file: str = typer.Option("", "--scale"),
    processes: int = 1,
    gpu_id: int = -1,
) -> None:
    """Train the sources and run the recipes. Only events get source data, as in the thesis."""
    from sfda_spacy.adaptation.configs import recipes

    names = listed(pair_names) or list(PAIRS)
    known = {task: recipes(task) for task in pairs.TASKS}
    keys = {f"{at}{r.name}" for task in known for r in known[task] for at in ("", f"{task}/")}
    job = Benchmark(
        corpora, work, base, scale.read_scale(scale_file, keys), gpu_id, multilingual_base
    )
    wanted = listed(recipe_names)
    trials = [
        (pair, recipe, seed)
        for pair in map(job.pair, names)
        for recipe in known[pair.task]
        if (recipe.name in wanted or not wanted) and all(getattr(pair, n) for n in recipe.needs)
        for seed in range(seeds if recipe.name in THREE_SEEDS else 1)
    ]
    trials.sort(key=lambda trial: (trial[1].name not in THREE_SEEDS, trial[0].task == "events"))
    sources = {(pair.task, Path(pair.model).name, seed) for pair, _, seed in trials}
    with get_context("spawn").Pool(processes) as pool:
        pool.starmap(job.train, sorted(sources, reverse=True), 1)
        passed = pool.starmap(job.trial, trials, 1)
    commands.leaderboard_tables(work)
    raise typer.Exit(not all(passed))


@app.command()
def record(
    work: Path,
    setting: str = typer.Option(help="The encoder, hardware, scale and findings, as sentences."),
    task: str = typer.Option("", help="Write this task's table alone."),
) -> None:
    """Put the finished runs into the results file."""
    boards = {board.pair: board for board in commands.boards_in(work, SOURCE)}
    chosen = [boards[name] for name in PAIRS if name in boards and task in ("", PAIRS[name])]
    if not chosen:
        raise typer.BadParameter(f"{work} holds no such runs.")
    for name, own in groupby(chosen, lambda board: board.task):
        results.record(
            f"published/{name}",
            f"Gains over the source model: {name}",
            [line for board in own for line in gains(board)],
            method=f"{_METHOD}\n\n{setting}",
            command="python -m benchmarks.published run CORPORA WORK --base ENCODER --scale SCALE",
            credits=CREDITS[name],
        )


def gains(board: rows.Board) -> Iterator[dict[str, Any]]:
    """The source model's line, and then each recipe's against the source of the same seed."""
    source = next(row for row in board.rows if row.recipe == SOURCE)
    before = {run["seed"]: run["f1"] for run in source.runs}
    for row in sorted(board.rows, key=lambda row: (row is not source, -len(row.runs))):
        line = dict.fromkeys(("Pair", "Recipe", "Published gain", "Gain here", "By seed"), "")
        line["Recipe"] = f"`{row.recipe}`"
        if row is source:
            line["Pair"] = board.pair.replace("-to-", " → ")
            line["By seed"] = " ".join(f"{f1:.2f}" for f1 in before.values())
        elif row.gain_interval:
            line["Gain here"] = "{:+.3f} [{:+.2f}, {:+.2f}]".format(row.gain, *row.gain_interval)
            line["By seed"] = " ".join(
                f"{run['f1'] - before[run['seed']]:+.2f}" for run in row.runs
            )
            if published := row.runs[0]["published"]:
                line["Published gain"] = f"{published - source.runs[0]['published']:+.3f}"
        yield line | {
            "F1": row.mean("f1"),
            "P, R": "{:.2f}, {:.2f}".format(row.mean("precision"), row.mean("recall")),
            "Steps": round(row.mean("steps")) or None,
            "Labels seen": tables.labels_seen(row) if "labels" in row.needs else None,
        }


if __name__ == "__main__":
    app()
