"""What the published systems' own labels can teach: python -m benchmarks.pseudo_labels WORK

WORK is the folder of `benchmarks.published`. Only the half of each target that it does not score is
read.
"""

from __future__ import annotations

from collections import Counter
from pathlib import Path

import typer

from benchmarks import results
from benchmarks.leaderboard.pairs import read_gold
from benchmarks.published import CREDITS, PAIRS, SPANISH, SPANISH_CUES, source_name
from sfda_spacy.adaptation.configs import builtin_recipes, load_recipe
from sfda_spacy.adaptation.criteria.base import confidence_of, unit_entropies
from sfda_spacy.adaptation.run import Run
from sfda_spacy.core.records import Instance, Predictor
from sfda_spacy.core.task import ModelOptions, get_task
from sfda_spacy.models.bio import align
from sfda_spacy.tasks.negation.parts import AfterCue

_METHOD = """The first seed's source models from the tables above, on the half of
each target that is not scored. An error is a wrong mention or, for time, a wrong token.
Self-training keeps a mention at a confidence of 0.95, and Self-Adapter a sentence in which no
token's entropy passes 0.1. An error that is kept is trained on as if it were right. The last two
columns count the mentions on which `medai`'s cues overrule the source model."""


def near_a_cue(gold: list[Instance], pair: str) -> set[object]:
    feed = load_recipe(builtin_recipes("negation")["medai"], False, {})["recipe"]["cues"]["feed"]
    cues = AfterCue(SPANISH_CUES if pair in SPANISH else feed["cues"], feed["reach"])
    near, *_ = cues._by_place(Run(get_task("negation"), None, None, gold))
    return {item.key for item in near}


def count(model: Predictor, gold: list[Instance], pair: str) -> Counter[str]:
    is_negation = PAIRS[pair] == "negation"
    near = near_a_cue(gold, pair) if is_negation else set()
    counts: Counter[str] = Counter()
    for item, scores in zip(gold, model.predict(gold), strict=True):
        said = scores.probs.argmax(axis=1)
        truth = item.target if is_negation else align(item.target, scores.units, model.labels)
        wrong = int(((said != truth.probs.argmax(axis=1)) & truth.mask).sum())
        if is_negation:
            kept = confidence_of(scores) >= 0.95
        else:
            kept = bool(unit_entropies(scores).max(initial=0) <= 0.1)
        counts.update(errors=wrong, kept=wrong * kept)
        if item.key in near and not said[0]:
            counts["mended" if wrong else "broken"] += 1
    return counts


def main(work: Path) -> None:
    rows = []
    for pair in PAIRS:
        labels = work / pair / "split/labels.jsonl"
        if PAIRS[pair] == "events" or not labels.exists():
            continue
        task = get_task(PAIRS[pair])
        model = task.open_model(str(work / "sources" / f"{source_name(pair)}-0"), ModelOptions())
        records = read_gold(labels, task.name)
        gold = [item for record in records for item in task.gold(record, model.labels)]
        counts = count(model, gold, pair)
        has_cues = PAIRS[pair] == "negation"
        rows.append(
            {
                "Pair": pair.replace("-to-", " → "),
                "Errors": counts["errors"],
                "Kept as labels": counts["kept"],
                "Cues mend": counts["mended"] if has_cues else None,
                "Cues break": counts["broken"] if has_cues else None,
            }
        )
    results.record(
        "published/labels",
        "What a system's own labels can teach",
        rows,
        method=_METHOD,
        command="python -m benchmarks.pseudo_labels WORK",
        credits=f"{CREDITS['negation']} Time: SemEval-2021 Task 10.",
    )


if __name__ == "__main__":
    typer.run(main)
