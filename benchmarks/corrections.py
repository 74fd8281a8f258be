"""What labels from some documents gain on the others, by their number and by how they are chosen.

    python -m benchmarks.corrections CORPORA --output RESULTS [--train] [--record]

The curves call the learner of the stage `LearnConventions` on mentions that were read once. With
`--train`, the stages `LearnConventions` and `FitLabels` run on the built-in source model. Finished
parts are not made again.
"""

from __future__ import annotations

import argparse
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from statistics import mean
from time import process_time
from typing import Any
from zlib import crc32

import numpy as np

from sfda_spacy.adaptation.configs import build, find_recipe, load_recipe
from sfda_spacy.adaptation.criteria.base import Panel
from sfda_spacy.adaptation.criteria.strategies import get_strategy
from sfda_spacy.adaptation.induction.conventions import Rows, learn_conventions
from sfda_spacy.adaptation.induction.words import common_words
from sfda_spacy.adaptation.run import Run
from sfda_spacy.adaptation.stages.labels import rows_of
from sfda_spacy.adaptation.teaching import ENCODER
from sfda_spacy.adaptation.teaching.source import built_in_source
from sfda_spacy.core.records import Record
from sfda_spacy.core.task import get_task
from sfda_spacy.formats import read_records
from sfda_spacy.rules.induced.conventions import Conventions
from sfda_spacy.workflows.query.choosing import choose

from .results import record, table

GERMAN = "ex4cds-de"
# The flags that each corpus has at least 30 of.
CORPORA = {
    "hospital-notes": ("negated", "hypothetical", "historical"),
    "chia": ("negated",),
    "phee": ("negated", "uncertain"),
    "case-reports": ("negated", "uncertain"),
    "abstracts": ("negated", "uncertain"),
    GERMAN: ("negated", "uncertain", "historical"),
}
SIZES, QUERIED, SEEDS = (25, 50, 100, 300, 400), (25, 50, 100, 400), (0, 1, 2)
TASK: Any = get_task("assertion")
RECIPE = load_recipe(find_recipe("assertion", "default"), False, {}, "assertion")

_COMMAND = "python -m benchmarks.corrections CORPORA --output RESULTS"
_SPLIT = (
    "F1 by the number of labels, as the mean of three seeds. Labels come from three fifths of the "
    "documents, and scores from the rest. Settings were chosen on the first part, but two "
    "safeguards and the shares of `query` were set after a look at the second. The English corpora "
    "start from the built-in rules, as `rules-only` does. German starts from the built-in source "
    "model before it is adapted, and has under 400 labels. `query` draws one sheet from the start."
)
_WRONG = (
    "Answers in the scored documents that became right and wrong, after 20 random wrong rows of "
    "the other documents were corrected. The mean of three seeds, over the flags that are labelled."
)
_TRAINED = (
    "F1 after the default recipe's steps for labels, on the built-in source model and without its "
    "steps for unlabelled text. It has all the labels. A corpus "
    "without a row was not run."
)
_CREDITS = (
    "Labels: the NegEx test kit (Chapman et al.), Chia (Kury et al. 2020), PHEE (Sun et al. 2022), "
    "E3C (FBK), BioNLP 2013 Cancer Genetics and Ex4CDS (Roller et al. 2022)."
)


@dataclass
class Corpus:
    """Labels come from `studied`, and scores from `scored`. Only German has no written rules."""

    name: str
    studied: list[Record]
    scored: list[Record]

    @classmethod
    def read(cls, root: Path, name: str) -> Corpus:
        path = root / ("languages" if name == GERMAN else "assertion") / f"{name}.jsonl"
        sides: tuple[list[Record], list[Record]] = [], []
        for one in read_records(path, labels=True, task=TASK.name):
            document = one.extra.get("doc") or re.split("[:_]", str(one.id))[0]
            sides[crc32(document.encode()) % 5 < 2].append(replace(one, id=document))
        return cls(name, *sides)

    def run(self, with_model: bool) -> Run:
        source = built_in_source(TASK, ENCODER, RECIPE["hardware"]) if with_model else None
        rules = None if self.name == GERMAN else TASK.load_rules(TASK.builtin_rules)
        instances = [i for n, one in enumerate(self.studied) for i in TASK.instances(one, n)]
        return Run(TASK, source, rules, instances, records=self.studied, monitor_size=10)

    @cached_property
    def start(self) -> Run:
        return self.run(self.name == GERMAN)

    @cached_property
    def rows(self) -> tuple[Rows, Rows]:
        labeller = self.start.labeller(self.start.source)
        return rows_of(labeller, self.studied), rows_of(labeller, self.scored)

    def scores(self, odds: Any) -> dict[str, float]:
        """Each flag's F1, and how many answers were mended and spoilt."""
        rows, names = self.rows[1], TASK.flags(()).names
        said, truth = (odds > 0) & ~np.isnan(rows.truth), rows.truth == 1
        f1 = 2 * (said & truth).sum(axis=0) / (said.sum(axis=0) + truth.sum(axis=0)).clip(1)
        before, after = (rows.truth == (one > 0) for one in (rows.odds, odds))
        changed = {"mended": int((after & ~before).sum()), "spoilt": int((before & ~after).sum())}
        return {flag: float(f1[names.index(flag)]) for flag in CORPORA[self.name]} | changed

    def order(self, way: str, seed: int) -> list[int]:
        """The rows of `studied` in the order in which they are labelled."""
        rows = self.rows[0]
        order = np.random.default_rng(seed).permutation(len(rows.odds)).tolist()
        if way in ("random", "wrong"):
            corrected = rows.corrected
            return [at for at in order if way == "random" or corrected[at]]
        numbers = {rows.settings[at].instance.key: at for at in order}
        pool = [rows.settings[at].instance for at in numbers.values()]
        panel = Panel.of(self.start.labeller(self.start.source))
        criterion = get_strategy(TASK.query_criterion or "default")
        return [numbers[item.key] for item in choose(criterion, panel, pool, [], max(SIZES))]


def curves(corpus: Corpus) -> dict[str, list[dict[str, float]]]:
    (studied, scored), flags = corpus.rows, TASK.flags(())
    allowed = common_words(corpus.start.instances, 5)

    def taught(chosen: Sequence[int]) -> dict[str, float]:
        truth = np.full_like(studied.truth, np.nan)
        truth[chosen] = studied.truth[chosen]
        entries = learn_conventions(replace(studied, truth=truth), flags, allowed)
        shifts = Conventions(entries, flags.labels).shifts(scored.settings)
        return corpus.scores(scored.odds + shifts[:, flags.columns])

    found = {"0": [corpus.scores(scored.odds)], "all": [taught(corpus.order("random", 0))]}
    for way, sizes in {"wrong": (20,), "random": SIZES, "query": QUERIED}.items():
        orders = [corpus.order(way, seed) for seed in SEEDS]
        found |= {f"{way} {n}": [taught(order[:n]) for order in orders] for n in sizes}
    return found


def trained(corpus: Corpus, seed: int) -> dict[str, Any]:
    run, start = corpus.run(with_model=True), process_time()
    run.random, run.labelled_records = np.random.default_rng(seed), corpus.studied
    run.labelled = [i for one in run.labelled_records for i in TASK.gold(one, TASK.choices)]
    model = run.source
    for step in ("complete", "conventions", "labels"):
        model = build(RECIPE["recipe"][step])(model, run)
    minutes = (process_time() - start) / 60
    # Without the labelled rows' own answers, as some sentences stand on both sides.
    run.induced = run.induced.changed(labelled=[])
    labeller: Any = run.labeller(model)
    spans = [span for one in labeller.label(corpus.scored) for span in one.spans]
    said = np.array([[span.attributes[flag] for flag in labeller.flags.names] for span in spans])
    return corpus.scores(said) | {"minutes": minutes, "trust": run.trust, "kept": bool(run.rounds)}


def once(path: Path, measure: Callable[..., Any], *arguments: Any) -> None:
    if not path.exists():
        path.write_text(json.dumps(measure(*arguments)), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--only", nargs="*", default=list(CORPORA), metavar="CORPUS")
    parser.add_argument("--train", action="store_true")
    parser.add_argument("--seeds", nargs="+", type=int, default=SEEDS, help="of --train")
    parser.add_argument("--record", action="store_true")
    args = parser.parse_args()
    args.output.mkdir(parents=True, exist_ok=True)
    for name in args.only:
        corpus = Corpus.read(args.corpora, name)
        if not args.train:
            once(args.output / f"{name}.curves.json", curves, corpus)
        for seed in args.seeds if args.train else ():
            once(args.output / f"{name}.trained.{seed}.json", trained, corpus, seed)
    show(args.output, args.record)


def show(folder: Path, is_recorded: bool) -> None:
    found = {
        name: json.loads(path.read_bytes())
        for name in CORPORA
        if (path := folder / f"{name}.curves.json").exists()
    }
    for name, runs in found.items():
        paths = sorted(folder.glob(f"{name}.trained.*.json"))
        runs["trained"] = [json.loads(path.read_bytes()) for path in paths]

    def rows(columns: dict[str, str], names: Sequence[str] = tuple(found)) -> list[dict[str, Any]]:
        cells = [
            {"Corpus and flag": f"{name}, {flag}"}
            | {title: mean(run[flag] for run in found[name][key]) for title, key in columns.items()}
            for name in names
            for flag in CORPORA[name]
        ]
        means = {title: mean(row[title] for row in cells) for title in columns if cells}
        return [*cells, {"Corpus and flag": "Mean"} | means] if cells else []

    def curve(way: str, sizes: Sequence[int]) -> list[dict[str, Any]]:
        return rows({"0": "0", **{str(n): f"{way} {n}" for n in sizes}, "All": "all"})

    def changes(runs: Sequence[dict[str, Any]]) -> dict[str, str]:
        return {k.title(): f"{mean(run[k] for run in runs):.1f}" for k in ("mended", "spoilt")}

    with_model = [
        row | {"Model kept": f"{sum(run['kept'] for run in runs)} of {len(runs)} seeds"}
        for name in found
        if (runs := found[name]["trained"])
        for row in rows(
            {"No labels": "0", "Conventions": "all", "And the model": "trained"}, [name]
        )[:-1]
    ]
    wrong = [{"Corpus": name} | changes(runs["wrong 20"]) for name, runs in found.items()]
    tables = {
        "query": ("Conventions from labels that `query` chose", curve("query", QUERIED), _SPLIT),
        "random": ("Conventions from random labels", curve("random", SIZES), "As above."),
        "wrong": ("Twenty corrections and no confirmation", wrong, _WRONG),
        "model": ("With a model trained on the labels", with_model, _TRAINED),
    }
    for key, (title, cells, method) in tables.items():
        if cells:
            print(f"\n{title}\n\n{table(cells)}")
        if cells and is_recorded:
            command = _COMMAND + " --train" * (key == "model")
            credits = _CREDITS * (key == "query")
            record(
                f"labels/{key}",
                title,
                cells,
                method=method,
                command=command,
                credits=credits,
                unseen=False,
            )


if __name__ == "__main__":
    main()
