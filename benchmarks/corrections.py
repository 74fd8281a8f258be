"""What labels from some documents gain on the others, by their number and by how they are chosen.

    python -m benchmarks.corrections CORPORA --output RESULTS [--only CORPUS...] [--record]

Each corpus is first adapted to with the default recipe and no label. The recipe's steps for labels
then start from that pipeline. Finished parts are not made again.
"""

from __future__ import annotations

import argparse
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from statistics import mean
from time import process_time
from typing import Any
from zlib import crc32

import numpy as np
import spacy

from sfda_spacy import adapt
from sfda_spacy.adaptation.configs import build, find_recipe, load_recipe
from sfda_spacy.adaptation.criteria.base import Panel
from sfda_spacy.adaptation.criteria.strategies import get_strategy
from sfda_spacy.adaptation.induction.conventions import Rows, learn_conventions
from sfda_spacy.adaptation.induction.words import common_words
from sfda_spacy.adaptation.run import Run
from sfda_spacy.adaptation.stages.labels import rows_of
from sfda_spacy.core.pipelines import components_of
from sfda_spacy.core.records import Record
from sfda_spacy.core.task import get_task
from sfda_spacy.formats import read_records
from sfda_spacy.rules.induced.conventions import Conventions
from sfda_spacy.workflows.query.choosing import MAX_INSTANCES, choose

from .results import record, table

# The flags that each corpus has at least 30 of.
ENGLISH = {
    "hospital-notes": ("negated", "hypothetical", "historical"),
    "chia": ("negated",),
    "phee": ("negated", "uncertain"),
    "case-reports": ("negated", "uncertain"),
    "abstracts": ("negated", "uncertain"),
}
OTHERS = {
    "ex4cds-de": ("negated", "uncertain", "hypothetical", "historical"),
    "ct-ebm-es": ("negated", "uncertain", "historical"),
    "medtxt-cr-ja": ("negated", "uncertain"),
    "nubes-es": ("negated", "uncertain"),
}
CORPORA = ENGLISH | OTHERS
SIZES, QUERIED, SEEDS = (25, 50, 100, 300, 400), (25, 50, 100, 400), (0, 1, 2)
TASK: Any = get_task("assertion")
RECIPE = load_recipe(find_recipe("assertion", "default"), False, {}, "assertion")

_COMMAND = "python -m benchmarks.corrections CORPORA --output RESULTS"
_METHOD = (
    "F1 of the default recipe by the number of labels, as the mean of three seeds. It is adapted "
    "once to all of a corpus's text, and the seeds vary its steps for labels. Labels come from "
    "three fifths of the documents, and scores from the rest. `query` draws one sheet from the "
    "pipeline without labels. Up to 400 labels teach conventions, and all of them train the model "
    "too. Settings were chosen on the first part, but three safeguards after a look at the second."
)
_OTHERS = (
    "As above, but with conventions alone. The labelled part of the German corpus has 297 "
    "mentions. Settings were chosen on the labelled parts of these four, and two that guard "
    "against corrections without confirmations after a look at the scores."
)
_WRONG = (
    "Answers in the scored documents that became right and wrong, after 20 random wrong rows of "
    "the other documents were corrected. The mean of three seeds, over the flags that are labelled."
)
_CREDITS = {
    "english": "Labels: the NegEx test kit (Chapman et al.), Chia (Kury et al. 2020), PHEE (Sun "
    "et al. 2022), E3C (FBK) and BioNLP 2013 Cancer Genetics.",
    "others": "Labels: Ex4CDS (Roller et al. 2022), CT-EBM-SP (Campillos-Llanos et al.), MedTxt-CR "
    "(NTCIR-16 Real-MedNLP) and NUBes.",
}


@dataclass
class Corpus:
    """Labels come from `studied`, and scores from `scored`."""

    name: str
    path: Path
    folder: Path

    @cached_property
    def sides(self) -> tuple[list[Record], list[Record]]:
        sides: tuple[list[Record], list[Record]] = [], []
        for one in read_records(self.path, labels=True, task=TASK.name):
            document = one.extra.get("doc") or re.split("[:_]", str(one.id))[0]
            sides[crc32(document.encode()) % 5 < 2].append(replace(one, id=document))
        return sides

    @cached_property
    def adapted(self) -> Any:
        """The labeller of the default recipe without labels, which reads each mention once."""
        if not self.folder.exists():
            adapt(TASK.name, self.path, self.folder, overrides={"report.write": False})
        labeller: Any = components_of(spacy.load(self.folder / "model"))[TASK.name].labeller
        labeller.model.configure(RECIPE["hardware"])
        return labeller

    def run(self) -> Run:
        studied, first = self.sides[0], self.adapted
        instances = [i for n, one in enumerate(studied) for i in TASK.instances(one, n)]
        run = Run(TASK, first.model, first.rules, instances, records=studied, monitor_size=10)
        run.induced, run.trust = first.induced, first.trust
        return run

    @cached_property
    def start(self) -> Any:
        return self.run().labeller(self.adapted.model)

    @cached_property
    def rows(self) -> tuple[Rows, Rows]:
        return rows_of(self.start, self.sides[0]), rows_of(self.start, self.sides[1])

    @cached_property
    def allowed(self) -> set[str]:
        notes = enumerate(chain(*self.sides))
        return common_words((i for n, one in notes for i in TASK.instances(one, n)), 5)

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
        pool = [rows.settings[at].instance for at in numbers.values()][:MAX_INSTANCES]
        chosen = choose(get_strategy(TASK.query_criterion), Panel.of(self.start), pool, [], 400)
        return [numbers[item.key] for item in chosen]


def curves(corpus: Corpus) -> dict[str, list[dict[str, float]]]:
    """The learner of the stage `LearnConventions`, on mentions that were read once."""
    (studied, scored), flags = corpus.rows, TASK.flags(())

    def taught(chosen: Sequence[int]) -> dict[str, float]:
        truth = np.full_like(studied.truth, np.nan)
        truth[chosen] = studied.truth[chosen]
        entries = learn_conventions(replace(studied, truth=truth), flags, corpus.allowed)
        shifts = Conventions(entries, flags.labels).shifts(scored.settings)
        return corpus.scores(scored.odds + shifts[:, flags.columns])

    rules = TASK.labeller(None, TASK.load_rules(TASK.builtin_rules))
    found = {"rules": [corpus.scores(rows_of(rules, corpus.sides[1]).odds)]}
    found |= {"0": [corpus.scores(scored.odds)], "all": [taught(corpus.order("random", 0))]}
    for way, sizes in {"wrong": (20,), "random": SIZES, "query": QUERIED}.items():
        orders = [corpus.order(way, seed) for seed in SEEDS]
        found |= {f"{way} {n}": [taught(order[:n]) for order in orders] for n in sizes}
    return found


def trained(corpus: Corpus, seed: int) -> dict[str, Any]:
    """The recipe's steps for labels, with all of them."""
    run, start = corpus.run(), process_time()
    run.random, run.labelled_records = np.random.default_rng(seed), corpus.sides[0]
    run.labelled = [i for one in run.labelled_records for i in TASK.gold(one, TASK.choices)]
    model = run.source
    for step in ("complete", "conventions", "labels"):
        model = build(RECIPE["recipe"][step])(model, run)
    minutes = (process_time() - start) / 60
    # Without the labelled rows' own answers, as some sentences stand on both sides.
    run.induced = run.induced.changed(labelled=[])
    labeller: Any = run.labeller(model)
    spans = [span for one in labeller.label(corpus.sides[1]) for span in one.spans]
    said = np.array([[span.attributes[flag] for flag in labeller.flags.names] for span in spans])
    return corpus.scores(said) | {"minutes": minutes, "trust": run.trust}


def once(path: Path, measure: Callable[..., Any], *arguments: Any) -> None:
    if not path.exists():
        path.write_text(json.dumps(measure(*arguments)), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--only", nargs="*", choices=CORPORA, default=list(CORPORA))
    parser.add_argument("--seeds", nargs="*", type=int, default=SEEDS, help="of the model")
    parser.add_argument("--record", action="store_true")
    args = parser.parse_args()
    args.output.mkdir(parents=True, exist_ok=True)
    for name in args.only:
        path = args.corpora / ("assertion" if name in ENGLISH else "languages") / f"{name}.jsonl"
        corpus = Corpus(name, path, args.output / name)
        once(args.output / f"{name}.curves.json", curves, corpus)
        for seed in args.seeds if name in ENGLISH else ():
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

    def rows(corpora: Mapping[str, Sequence[str]], columns: dict[str, str]) -> list[dict[str, Any]]:
        cells = [
            {"Corpus and flag": f"{name}, {flag}"}
            | {title: mean(run[flag] for run in found[name][key]) for title, key in columns.items()}
            for name, flags in corpora.items()
            if name in found and all(found[name][key] for key in columns.values())
            for flag in flags
        ]
        means = {title: mean(row[title] for row in cells) for title in columns if cells}
        return [*cells, {"Corpus and flag": "Mean"} | means] if cells else []

    def changes(runs: Sequence[dict[str, Any]]) -> dict[str, str]:
        return {k.title(): f"{mean(run[k] for run in runs):.1f}" for k in ("mended", "spoilt")}

    queried = {"0": "0"} | {str(n): f"query {n}" for n in QUERIED}
    random = {"0": "0"} | {str(n): f"random {n}" for n in SIZES}
    ends = {"All, no model": "all", "All": "trained"}
    english, others = rows(ENGLISH, {"Rules": "rules"} | queried | ends), {"All": "all"}
    wrong = [{"Corpus": name} | changes(runs["wrong 20"]) for name, runs in found.items()]
    tables = {
        "english": ("English, labels that `query` chose", english, _METHOD),
        "english-random": ("English, random labels", rows(ENGLISH, random), "As above."),
        "others": ("Other languages, by `query`", rows(OTHERS, queried | others), _OTHERS),
        "others-random": ("Other languages, random labels", rows(OTHERS, random), "As above."),
        "wrong": ("Twenty corrections and no confirmation", wrong, _WRONG),
    }
    for key, (title, cells, method) in tables.items():
        if cells:
            print(f"\n{title}\n\n{table(cells)}")
        if cells and is_recorded:
            details = {"method": method, "command": _COMMAND, "credits": _CREDITS.get(key, "")}
            record(f"labels/{key}", title, cells, unseen=False, **details)


if __name__ == "__main__":
    main()
