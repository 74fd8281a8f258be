"""Accuracy on EQUATE, the six stress tests, and the reasoners' speed.

    python -m benchmarks.nli CORPORA --output RESULTS

CORPORA/nli holds equate-NAME.jsonl for the five sets. Finished steps are kept in RESULTS, and
`--steps` limits a call to some of them. The tables are printed once all are there.
"""

from __future__ import annotations

import argparse
import json
import re
import time
import zlib
from itertools import permutations
from pathlib import Path
from random import Random
from statistics import mean
from typing import Any

import srsly

from benchmarks.results import record, table

SETS = {
    "rte-quant": "RTE-Quant",
    "newsnli": "NewsNLI",
    "redditnli": "RedditNLI",
    "stresstest": "StressTest",
    "awpnli": "AWPNLI",
}
RECIPES = ("q-reas", "rules-only", "source-only", "default")
STEPS = [
    *(f"{step}-{recipe}" for recipe in RECIPES for step in ("adapt", "score")),
    "stress",
    "speed",
]
USES = {"speed": RECIPES[:2], "stress": RECIPES[2:]}
MOST_SCORED = 500
PUBLISHED = {"Q-REAS, as published": (0.566, 0.611, 0.508, 0.633, 0.715)}
CREDITS = "Labels: EQUATE (Ravichander et al. 2019)."
COMMAND = "python -m benchmarks.nli CORPORA --output RESULTS"


def is_held_out(pair: dict[str, Any]) -> bool:
    """By the premise's words, so that variants of one pair stay on one side."""
    words = re.findall("[a-z]+", re.sub("(more|less) than", "", pair["premise"].lower()))
    return zlib.crc32(" ".join(words).encode()) % 2 == 1


def scored(sets: dict[str, list[Any]]) -> dict[str, list[Any]]:
    """StressTest is seven times the size of the next set, so a sample of it is scored."""
    return {
        name: Random(0).sample(rows, min(len(rows), MOST_SCORED)) for name, rows in sets.items()
    }


def run_step(step: str, sets: dict[str, list[Any]], folder: Path, model: str | None) -> Any:
    import sfda_spacy
    from sfda_spacy.workflows.stress import stress

    kind, _, recipe = step.partition("-")
    pairs = [pair for rows in sets.values() for pair in rows]
    if kind == "adapt":
        # One shuffled file with no label and no id, so that nothing tells a pair's set.
        texts = [{key: pair[key] for key in ("premise", "hypothesis")} for pair in pairs]
        srsly.write_jsonl(folder / "pairs.jsonl", Random(0).sample(texts, len(texts)))
        source = model if recipe in ("source-only", "default") else None
        settings = {"report.write": False}
        sfda_spacy.adapt(
            "nli",
            folder / "pairs.jsonl",
            folder / recipe,
            model=source,
            recipe=recipe,
            overrides=settings,
        )
        return {}
    if kind == "score":
        return _scores(folder / recipe / "model", sets)
    if kind == "speed":
        return {recipe: _speed(folder / recipe / "model", pairs) for recipe in RECIPES[:2]}
    # Two-label sets cannot say whether a pair is neutral or a contradiction.
    natural = [pair for name in ("rte-quant", "newsnli") for pair in sets[name]]
    seeds = [pair for pair in natural if pair["label"] == "entailment"][::4] + sets["redditnli"]
    seeds += sets["awpnli"][::5] + sets["stresstest"][::50]
    srsly.write_jsonl(folder / "seeds.jsonl", filter(is_held_out, seeds))
    pipelines = folder / "default" / "model", folder / "source-only" / "model"
    return stress(pipelines[0], folder / "seeds.jsonl", compare=pipelines[1], size=100)


def _labels(nlp: Any, pairs: list[Any]) -> list[str]:
    from sfda_spacy.inference import annotate_records
    from sfda_spacy.tasks.nli.task import Nli

    records = (Nli().pair(pair["premise"], pair["hypothesis"]) for pair in pairs)
    return [answer.attributes["label"] for answer in annotate_records(nlp, records)]


def _scores(pipeline: Path, sets: dict[str, list[Any]]) -> dict[str, Any]:
    import spacy

    nlp, scores = spacy.load(pipeline), {}
    for name, pairs in scored(sets).items():
        two_way = len({pair["label"] for pair in pairs}) == 2
        right = [
            (label == "entailment") == (pair["label"] == "entailment")
            if two_way
            else label == pair["label"]
            for pair, label in zip(pairs, _labels(nlp, pairs), strict=True)
        ]
        held_out = [ok for pair, ok in zip(pairs, right, strict=True) if is_held_out(pair)]
        scores[name] = {"all": mean(map(float, right)), "held_out": mean(map(float, held_out))}
    return scores


def _speed(pipeline: Path, pairs: list[Any]) -> list[float]:
    """Pairs a CPU second, in a first pass and in a second."""
    import spacy

    from sfda_spacy.tasks.nli.qreas import equations

    equations.cache_clear()
    nlp, rates = spacy.load(pipeline), []
    for _ in range(2):
        start = time.process_time()
        _labels(nlp, pairs)
        rates.append(len(pairs) / (time.process_time() - start))
    return rates


def report(done: dict[str, Any], sets: dict[str, list[Any]], save: bool) -> None:
    def accuracies(part: str, *extra: tuple[str, Any]) -> list[dict[str, Any]]:
        ours = [(r, [done[f"score-{r}"][name][part] for name in SETS]) for r in RECIPES]
        return [
            {"System": system, **dict(zip(SETS.values(), row, strict=True)), "Mean": mean(row)}
            for system, row in (*extra, *ours)
        ]

    held_out = accuracies("held_out")
    means = {row["System"]: row["Mean"] for row in held_out}
    sizes = ", ".join(f"{sum(map(is_held_out, pairs)):,}" for pairs in scored(sets).values())
    tests = [
        {"Test": test["title"], "Examples": test["examples"]}
        | {"source-only": test["passed"]["other"] / test["examples"]}
        | {"default": test["passed"]["pipeline"] / test["examples"]}
        for test in done["stress"]["tasks"]["nli"]["tests"].values()
    ]
    speeds = [
        {"Recipe": recipe, "First pass": first, "Second pass": second}
        for recipe, (first, second) in done["speed"].items()
    ]
    headline = {"Job and test data": "Inference accuracy: mean of EQUATE's five sets"}
    headline |= {"Source model": means["source-only"], "Rules alone": means["rules-only"]}
    tables: list[tuple[str, str, Any, dict[str, Any]]] = [
        (
            "equate",
            "EQUATE, pairs not read while the rules were written",
            held_out,
            {
                "method": "Accuracy, one seed, with cross-encoder/nli-deberta-v3-xsmall as the "
                "source model. Where a set has two labels, it is entailment against the rest. One "
                "pipeline serves all five, adapted on their pairs without labels. The sets are "
                f"parts of EQUATE's, with {sizes} pairs, so the first and third are uncertain "
                "by about 0.12. StressTest and AWPNLI are generated, and far more regular than "
                "real text. On the three natural sets the gains are within that noise.",
                "headline": [headline | {"sfda_spacy": means["default"]}],
            },
        ),
        (
            "equate-all",
            "EQUATE, with the pairs that were read",
            accuracies("all", *PUBLISHED.items()),
            {
                "method": "As above, on half of each of EQUATE's sets, or 500 pairs of StressTest. "
                "The published row is from "
                "Table 5.16 of Naik (2022), on the whole sets.",
                "unseen": False,
            },
        ),
        (
            "stress",
            "The six stress tests",
            tests,
            {
                "method": "The share passed in `sfda stress`, made from a sample of the unread "
                "pairs of all five sets with their labels. The default is trained on pairs of the "
                "numerical test's kind.",
            },
        ),
        (
            "speed",
            "Speed of the reasoners",
            speeds,
            {
                "method": "Pairs a CPU second on one core, over all the pairs. The first pass "
                "also solves the ILP for each new combination of types.",
            },
        ),
    ]
    for name, title, rows, details in tables:
        print(f"{title}\n{table(rows)}\n")
        if save:
            record(f"nli/{name}", title, rows, command=COMMAND, credits=CREDITS, **details)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--model", help="another NLI checkpoint")
    parser.add_argument("--steps", nargs="*", choices=STEPS, default=STEPS)
    parser.add_argument("--record", action="store_true", help="write the results page")
    args = parser.parse_args()
    if args.record and args.model:
        parser.error("the recorded tables are those of the default checkpoint")
    sets = {n: list(srsly.read_jsonl(args.corpora / "nli" / f"equate-{n}.jsonl")) for n in SETS}
    args.output.mkdir(parents=True, exist_ok=True)
    files = {step: args.output / f"{step}.json" for step in STEPS}
    # A pipeline is scored when it is made, and a step needs the pipelines that it runs.
    wanted = {
        step.replace(*swap) for step in args.steps for swap in permutations(("adapt", "score"))
    }
    wanted |= {f"adapt-{recipe}" for step in args.steps for recipe in USES.get(step, ())}
    for step in (step for step in STEPS if step in wanted):
        if not files[step].exists():
            files[step].write_text(json.dumps(run_step(step, sets, args.output, args.model)))
    if all(path.exists() for path in files.values()):
        report({step: srsly.read_json(path) for step, path in files.items()}, sets, args.record)


if __name__ == "__main__":
    main()
