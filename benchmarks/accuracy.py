"""The default recipe against its baselines on the public pairs, and what each ingredient adds.

    python benchmarks/accuracy.py CORPORA --output RESULTS [--ablate]

CORPORA holds negation/NAME.tsv with its labels, time/news and time/food-security. Every finished
run leaves a file in RESULTS, so the same command goes on where it stopped.
"""

from __future__ import annotations

import argparse
import json
import resource
import shutil
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from statistics import mean
from time import monotonic
from typing import Any

PAIRS = [
    "news--food-security",
    "case-reports--hospital-notes",
    "hospital-notes--case-reports",
    "abstracts--hospital-notes",
    "hospital-notes--abstracts",
]
BASELINES = ("source-only", "rules-only")
FEED = "recipe.train.stage.feed"
AVERAGE = {"@sfda_stages": "sfda.Average.v1"}
ABLATIONS: dict[str, dict[str, dict[str, Any]]] = {
    "negation": {
        "no-training": {"recipe.steps": ["trust"]},
        "no-generated": {f"{FEED}.generated.size": 0},
        "no-pseudo-labels": {f"{FEED}.pseudo.sample": 0},
        "averaged": {"recipe.steps": ["train", "mix", "trust"], "recipe.mix": AVERAGE},
    },
    "time": {
        "no-training": {"recipe.steps": ["terms", "trust"]},
        "no-terms": {"recipe.steps": ["train", "trust"]},
        "averaged": {"recipe.steps": ["terms", "train", "mix", "trust"], "recipe.mix": AVERAGE},
    },
}


def task_of(pair: str) -> str:
    return "time" if pair.startswith("news") else "negation"


def corpus(root: Path, name: str, part: str) -> Path:
    if name == "news":
        return root / "time/news"
    return root / "time" / name / part if name == "food-security" else root / f"negation/{name}.tsv"


def measure(args: argparse.Namespace, pair: str, variant: str, seed: int) -> dict[str, Any]:
    """Adapt, and score the pipeline. It runs in a process of its own, for its peak memory."""
    from sfda_spacy import adapt

    task, (source, target) = task_of(pair), pair.split("--")
    folder = args.output / pair / f"{variant}-{seed}"
    start = monotonic()
    metrics = adapt(
        task,
        corpus(args.corpora, target, "unlabelled"),
        folder,
        model=args.sources / source,
        recipe=variant if variant in BASELINES else "default",
        overrides=ABLATIONS[task].get(variant),
        seed=seed,
        force=True,
    )
    result = {
        "minutes": (monotonic() - start) / 60,
        "gigabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20,
        "verdict": metrics["verdict"],
    }
    result |= scores(task, folder / "model", corpus(args.corpora, target, "dev"), args.fast)
    if variant not in (*BASELINES, "default"):
        shutil.rmtree(folder)
    return result


def scores(task: str, pipeline: Path, gold_file: Path, fast: bool) -> dict[str, float]:
    import spacy

    from sfda_spacy import Run
    from sfda_spacy.core.pipelines import components_of
    from sfda_spacy.evaluation.scoring import calibration_error, score
    from sfda_spacy.formats import read_records

    component = components_of(spacy.load(pipeline))[task]
    joined = component.labeller
    labellers = {"f1": joined}
    if joined.model and joined.rules:
        labellers["untrusted"] = replace(joined, trust={})
        labellers["model_alone"] = component.task.labeller(joined.model, None)
    if model := joined.model:
        model.mixed_precision = fast
        remembering = Run(component.task, model, None, []).remembering(model)
        labellers = {name: replace(item, model=remembering) for name, item in labellers.items()}
    text = list(read_records(gold_file, task=task))
    gold = list(read_records(gold_file, labels=True, task=task))
    answers = {name: labeller.label(text) for name, labeller in labellers.items()}
    result = {name: score(task, gold, records)["f1"] for name, records in answers.items()}
    return result | {"calibration_error": calibration_error(task, gold, answers["f1"])}


def train_source(args: argparse.Namespace, pair: str) -> None:
    from sfda_spacy.workflows.train.main import train

    name = pair.split("--")[0]
    train(task_of(pair), corpus(args.corpora, name, ""), base=args.base, output=args.sources / name)


def apart(function: Any, *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def result(args: argparse.Namespace, pair: str, variant: str, seed: int) -> dict[str, Any]:
    path = args.output / pair / f"{variant}-{seed}.json"
    if not path.exists():
        if not (args.sources / pair.split("--")[0]).exists():
            apart(train_source, args, pair)
        measured = apart(measure, args, pair, variant, seed)
        path.with_suffix(".partial").write_text(json.dumps(measured, indent=2))
        path.with_suffix(".partial").replace(path)
    return json.loads(path.read_text())


def table(rows: list[dict[str, str]]) -> str:
    columns = list(dict.fromkeys(name for row in rows for name in row))
    lines = [columns, ["---"] * len(columns), *([row.get(c, "") for c in columns] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main_row(args: argparse.Namespace, pair: str) -> dict[str, str]:
    row = {"Source → target": pair.replace("--", " → ")}
    row |= {name: f"{result(args, pair, name, 0)['f1']:.3f}" for name in BASELINES}
    runs = [result(args, pair, "default", seed) for seed in args.seeds]
    return row | {
        "default": f"{mean(run['f1'] for run in runs):.3f}",
        "Worst seed": f"{min(run['f1'] for run in runs):.3f}",
        "Model alone": f"{mean(run['model_alone'] for run in runs):.3f}",
        "Calibration error": f"{max(run['calibration_error'] for run in runs):.3f}",
        "Minutes": f"{max(run['minutes'] for run in runs):.1f}",
        "GB": f"{max(run['gigabytes'] for run in runs):.1f}",
        "Verdicts": ", ".join(sorted({run["verdict"] for run in runs})),
    }


def ablation_row(args: argparse.Namespace, pair: str) -> dict[str, str]:
    runs = {v: result(args, pair, v, args.seeds[0]) for v in ("default", *ABLATIONS[task_of(pair)])}
    return {
        "Source → target": pair.replace("--", " → "),
        **{name: f"{run['f1']:.3f} ({run['model_alone']:.3f})" for name, run in runs.items()},
        "no-trust": f"{runs['default']['untrusted']:.3f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--sources", type=Path, help="source checkpoints; missing ones are trained")
    parser.add_argument("--base", default="distilbert/distilroberta-base")
    parser.add_argument("--pairs", nargs="+", default=PAIRS, choices=PAIRS)
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument("--ablate", action="store_true", help="change one ingredient at a time")
    parser.add_argument("--fast", action="store_true", help="score in mixed precision")
    args = parser.parse_args()
    args.sources = args.sources or args.output / "sources"
    print(table([main_row(args, pair) for pair in args.pairs]))
    if args.ablate:
        print("\nF1 of the pipeline, and of its model alone in brackets, at the first seed.\n")
        print(table([ablation_row(args, pair) for pair in args.pairs]))


if __name__ == "__main__":
    main()
