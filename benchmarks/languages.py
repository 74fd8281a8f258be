"""Adapt with no checkpoint and no label, and score each flag in five corpora of four languages.

    python -m benchmarks.languages CORPORA --output RESULTS [--record HARDWARE]

CORPORA holds languages/, and negation/ for `--trained`. Finished runs are not made again.
"""

from __future__ import annotations

import argparse
import json
import resource
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean
from time import process_time
from typing import Any
from zlib import crc32

import spacy
import srsly

from sfda_spacy import adapt
from sfda_spacy.adaptation.configs import find_recipe, load_recipe
from sfda_spacy.adaptation.teaching import ENCODER
from sfda_spacy.adaptation.teaching.source import built_in_source
from sfda_spacy.core.pipelines import components_of
from sfda_spacy.core.records import Record
from sfda_spacy.core.task import ModelOptions, get_task, without_labels
from sfda_spacy.formats import read_records
from sfda_spacy.workflows.train import train

from .processes import in_processes
from .results import record, table

# Each corpus with the flags that it has enough of.
CORPORA = {
    "ex4cds-de": ("German notes", ("negated", "uncertain", "historical")),
    "nubes-es": ("Spanish notes", ("negated", "uncertain")),
    "e3c-fr": ("French case reports", ("negated",)),
    "ct-ebm-es": ("Spanish trials", ("negated", "uncertain", "historical")),
    "medtxt-cr-ja": ("Japanese case reports", ("negated", "uncertain")),
}
_FROM_TRAINED = ("nubes-es", "e3c-fr")
RULES, SOURCE, INDUCED, ADAPTED = "English rules", "Source", "Induced rules alone", "Adapted"
_COMMAND = "python -m benchmarks.languages CORPORA --output RESULTS --trained"
_CREDITS = (
    "Labels: Ex4CDS (Roller et al. 2022), NUBes, E3C, CT-EBM-SP (Campillos-Llanos et al.), "
    "Real-MedNLP (NTCIR-16) and NegEx."
)


def is_held_out(item: Record) -> bool:
    document = str(item.extra.get("doc") or item.id).split(":")[0]
    return bool(crc32(document.encode()) % 2)


def f1(gold: Sequence[Record], answers: Sequence[Record], flag: str) -> float:
    pairs = [
        (bool(span.attributes[flag]), bool(answer.attributes.get(flag)))
        for one, other in zip(gold, answers, strict=True)
        for span, answer in zip(one.spans or (), other.spans or (), strict=True)
        if flag in span.attributes
    ]
    return 2 * sum(map(all, pairs)) / max(1, sum(map(sum, pairs)))


def measure(args: argparse.Namespace, corpus: str, source: str, seed: int) -> None:
    task = get_task("assertion" if source == "built-in" else "negation")
    model = args.encoder if source == "built-in" else args.output / "trained"
    path = args.corpora / f"languages/{corpus}.jsonl"
    run, start = args.output / f"{corpus}-{source}-{seed}", process_time()
    metrics = adapt(task.name, path, run, model=model, seed=seed, keep_broken=True, force=True)
    minutes = {"cpu_minutes": (process_time() - start) / 60}
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    adapted = components_of(spacy.load(run / "model"))[task.name].labeller
    if source == "built-in":
        hardware = load_recipe(find_recipe(task.name, "default"), False, {}, task.name)["hardware"]
        first = built_in_source(task, args.encoder, hardware)
    else:
        first = task.open_model(str(model), ModelOptions())
    systems = {
        RULES: task.labeller(None, task.load_rules(task.builtin_rules)),
        SOURCE: task.labeller(first, None),
        INDUCED: replace(adapted, model=None) if adapted.induced else None,
        ADAPTED: adapted,
    }
    gold = list(read_records(path, labels=True, task="assertion"))
    flags = CORPORA[corpus][1] if source == "built-in" else ("negated",)
    scores: dict[str, Any] = {"held_out": {}, "studied": {}}
    for name, labeller in systems.items():
        for half, found in scores.items() if labeller else ():
            some = [item for item in gold if is_held_out(item) == (half == "held_out")]
            answers = labeller.label(list(map(without_labels, some)))
            found[name] = {flag: f1(some, answers, flag) for flag in flags}
    result = scores | minutes | {"gigabytes": gigabytes, "verdict": metrics["verdict"]}
    result |= {"mentions": metrics["instances"]}
    srsly.write_json(args.output / f"{corpus}.{source}.{seed}.json", result)


def runs(folder: Path, corpus: str, source: str) -> list[dict[str, Any]]:
    return [json.loads(path.read_bytes()) for path in folder.glob(f"{corpus}.{source}.*.json")]


def rows(folder: Path, source: str, half: str) -> list[dict[str, Any]]:
    """The mean of the finished seeds, and last the mean of the rows."""
    found: list[dict[str, Any]] = []
    for corpus, (title, _) in CORPORA.items():
        done = [run[half] for run in runs(folder, corpus, source)]
        for flag in done[0][SOURCE] if done else ():
            scores = {name: mean(run[name][flag] for run in done) for name in done[0]}
            found.append({"Corpus": f"{title} (`{corpus}`)", "Flag": flag} | scores)
    names = [name for name in (RULES, SOURCE, INDUCED, ADAPTED) if all(name in r for r in found)]
    means = {name: mean(row[name] for row in found) for name in names} if found else {}
    return [*found, {"Corpus": "Mean", "Flag": ""} | means] if found else []


def costs(folder: Path) -> list[dict[str, Any]]:
    return [
        {
            "Corpus": f"`{corpus}`",
            "Mentions": done[0]["mentions"],
            "CPU minutes": f"{mean(run['cpu_minutes'] for run in done):.1f}",
            "GB": f"{max(run['gigabytes'] for run in done):.1f}",
            "Verdict": ", ".join(sorted({f"`{run['verdict']}`" for run in done})),
        }
        for corpus in CORPORA
        if (done := runs(folder, corpus, "built-in"))
    ]


def show(args: argparse.Namespace) -> None:
    held_out, trained = (rows(args.output, name, "held_out") for name in ("built-in", "trained"))
    seeds = "one seed" if len(args.seeds) == 1 else f"the mean of {len(args.seeds)} seeds"
    trained_on = ", ".join(row["Corpus"].split()[0] for row in trained[:-1])
    negated = [row for row in held_out if row["Flag"] == "negated"]

    def headline(title: str, some: Sequence[dict[str, Any]]) -> dict[str, Any]:
        columns = {"Source model": SOURCE, "Rules alone": RULES, "sfda_spacy": ADAPTED}
        means = {column: mean(row[name] for row in some) for column, name in columns.items()}
        return {"Job and test data": title} | means

    sections: dict[str, dict[str, Any]] = {
        "built-in": {
            "title": "From the built-in source",
            "rows": held_out,
            "method": f"`sfda adapt assertion` with no option, {seeds}. It reads the whole corpus "
            "without labels. F1 is on the half of the documents that was held out while settings "
            "were chosen. A half has 15 to 500 mentions with a flag, so a single cell is uncertain "
            "by up to 0.1. The corpora do not share one idea of each flag: the Spanish trials "
            "count an exception as negated, a risk as uncertain and a known allergy as historical. "
            "One setting was changed after this half's German and NUBes figures had been seen.",
            "headline": [
                headline("Negation F1: German, Spanish, French and Japanese", negated),
                headline("The same, with uncertainty and history", held_out[:-1]),
            ],
        },
        "trained": {
            "title": "From a source that `sfda train` made",
            "rows": trained,
            "method": f"`sfda adapt negation --model`, {seeds}, on the same halves. The source is "
            "the same encoder, trained for four epochs on the English labels of hospital-notes.",
            "headline": [headline(f"Negation F1 from `sfda train`: {trained_on}", trained[:-1])]
            if trained
            else [],
        },
        "cost": {
            "title": "Time, memory and verdict",
            "rows": costs(args.output),
            "method": "A whole run with its report, once the built-in source is cached.",
        },
        "studied": {
            "title": "The other halves",
            "rows": rows(args.output, "built-in", "studied"),
            "method": "The runs of the first table, on the halves that settings were chosen on.",
            "unseen": False,
        },
    }
    for key, section in sections.items():
        if section["rows"]:
            print(f"\n{section['title']}\n\n{table(section['rows'])}")
            if args.record:
                section["method"] += f" {args.record}" if key == "cost" else ""
                credits = _CREDITS if key == "built-in" else ""
                record(f"languages/{key}", **section, command=_COMMAND, credits=credits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--only", nargs="*", default=list(CORPORA), choices=list(CORPORA))
    parser.add_argument("--encoder", default=ENCODER)
    parser.add_argument("--trained", action="store_true", help="also start from `sfda train`")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0])
    parser.add_argument("--record", metavar="HARDWARE", help="write the tables to the results")
    args = parser.parse_args()
    args.output.mkdir(parents=True, exist_ok=True)
    if args.trained and not (args.output / "trained").exists():
        data, epochs = args.corpora / "negation/hospital-notes.tsv", {"training.epochs": 4.0}
        train("negation", data, base=args.encoder, output=args.output / "trained", overrides=epochs)
    waiting = [
        (args, corpus, source, seed)
        for seed in args.seeds
        for source in ("built-in", "trained")[: 1 + args.trained]
        for corpus in args.only
        if source == "built-in" or corpus in _FROM_TRAINED
        if not (args.output / f"{corpus}.{source}.{seed}.json").exists()
    ]
    in_processes(measure, waiting, 1)
    show(args)


if __name__ == "__main__":
    main()
