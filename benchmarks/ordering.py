"""Event ordering on TDDiscourse: the F1 table, the ablation, how far scores hold, and speed.

    python benchmarks/ordering.py TIMEBANK DENSE TDDISCOURSE --work FOLDER [--split dev]

TIMEBANK is the folder of TimeML files, DENSE is TimebankDense.T3.txt, and TDDISCOURSE holds TDDAuto
and TDDMan. Models are trained as by `sfda train` and `sfda adapt`, but share one frozen encoder.
Vectors, heads and answers are kept in --work, and a second call goes on from them.
"""

import argparse
import json
import resource
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.torch import load_file, save_file

from sfda_spacy.adaptation.configs import build, find_recipe, load_recipe, load_training
from sfda_spacy.adaptation.run import Run
from sfda_spacy.adaptation.training.loop import Schedule, fit
from sfda_spacy.core.docs import CAVEATS
from sfda_spacy.core.records import ORDER_LABELS, Instance, Record
from sfda_spacy.evaluation import scoring
from sfda_spacy.formats import ReadOptions, read_records
from sfda_spacy.storage import atomic
from sfda_spacy.tasks.ordering.labeller import OrderLabeller
from sfda_spacy.tasks.ordering.parts import OrderLoss
from sfda_spacy.tasks.ordering.predictor import PairModel
from sfda_spacy.tasks.ordering.solver import OrderSettings
from sfda_spacy.tasks.ordering.task import OrderingTask
from sfda_spacy.temporal.consistency import count_triples, is_consistent
from sfda_spacy.workflows.inputs.sampling import sample_instances
from sfda_spacy.workflows.judging import without_labels

TASK = OrderingTask()
SETS = ("Auto", "Man")
# Long, so that the accuracy does not depend on how busy the machine is.
PATIENT = OrderSettings(time_limit=120)
TABLE = {
    "The set's own training split": None,
    "TimeBank-Dense": "Dense",
    "TimeBank-Dense, adapted without labels": "Dense+text",
    "TimeBank-Dense, adapted with TDD-Auto": "Dense+Auto",
}
ABLATION = {
    "Each pair alone": ("-plain", replace(PATIENT, solver=False, cues="off")),
    "Solver": ("-plain", replace(PATIENT, cues="off")),
    "Solver, hinge loss": ("-hinge", replace(PATIENT, cues="off")),
    "Solver, soft cues": ("", replace(PATIENT, cues="soft")),
    "Solver, hard cues": ("", replace(PATIENT, cues="hard")),
}
HINGES = {"plain": 0.0, "hinge": 0.5}
BANDS = (0.0, 0.5, 0.7, 0.9, 1.01)


class Vectors(dict):
    """The reader's memory, with a file for each document."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __contains__(self, key: Any) -> bool:
        if not super().__contains__(key) and self._path(key).exists():
            super().__setitem__(key, load_file(self._path(key))["vectors"])
        return super().__contains__(key)

    def __setitem__(self, key: Any, vectors: Any) -> None:
        with atomic(self._path(key)) as path:
            save_file({"vectors": vectors}, path)
        super().__setitem__(key, vectors)

    def _path(self, key: Any) -> Path:
        return self.folder / f"vectors-{sha256(repr(key).encode()).hexdigest()[:16]}.safetensors"


class Bench:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args, self.work = args, args.work / Path(args.base).name
        self.work.mkdir(parents=True, exist_ok=True)
        self.rules = TASK.load_rules(["sfda.time.v1"])
        self.reader = PairModel.untrained(args.base).reader
        self.reader.memory = Vectors(self.work)
        self.records = cache(self._records)

    def _records(self, name: str, split: str) -> list[Record]:
        """TimeBank-Dense has the splits of TDD-Auto. Links to missing events are skipped."""
        links = self.args.tdd / f"TDD{name}" / f"TDD{name}{split.title()}.tsv"
        options = ReadOptions(links=self.args.dense if name == "Dense" else links)
        found = read_records(
            self.args.timebank, options, labels=True, task="ordering", on_error=lambda _: None
        )
        ids = {record.id for record in self.records("Auto", split)} if name == "Dense" else None
        return [record for record in found if ids is None or record.id in ids]

    def gold(self, name: str) -> list[Instance]:
        return [i for r in self.records(name, "train") for i in TASK.gold(r, ORDER_LABELS)]

    def model(self, name: str) -> PairModel:
        """A name is a training set, and then "-" and a loss, or "+" and what it is adapted with."""
        path, model = self.work / f"{name}.safetensors", PairModel(self.reader)
        if not path.exists():
            head = (self._adapted if "+" in name else self._trained)(name).module
            with atomic(path) as temporary:
                save_file(head.state_dict(), temporary)
        model.module.load_state_dict(load_file(path))
        return model

    def _trained(self, name: str) -> PairModel:
        data, _, loss = name.partition("-")
        config = load_training("ordering", False, {"loss.hinge": HINGES[loss]} if loss else {})
        if loss and config == load_training("ordering", False, {}):
            return self.model(data)
        model, instances = PairModel(self.reader), self.gold(data)
        model.standardize_on(instances)
        objective = OrderLoss(**config["loss"])
        objective.start(model, None)
        fit(model, instances, objective, Schedule(**config["training"]), seed=0, title=name)
        return model

    def _adapted(self, name: str) -> PairModel:
        source, _, labels = name.partition("+")
        config = load_recipe(find_recipe("ordering", "default"), False, {}, "ordering")
        texts = [replace(record, relations=None) for record in self.records("Auto", "train")]
        instances = sample_instances(TASK, texts, config["data"]["max_instances"], 0)
        run = Run(TASK, self.model(source), self.rules, instances, monitor_size=1)
        run.labelled = [] if labels == "text" else self.gold(labels)
        return build(config["recipe"])(run.source, run)

    def kept(self, name: str, compute: Callable[[], Any]) -> Any:
        path = self.work / f"{name}.json"
        if not path.exists():
            result = compute()
            with atomic(path) as temporary:
                temporary.write_text(json.dumps(result))
        return json.loads(path.read_text())

    def result(self, model: str, test: str, settings: OrderSettings = PATIENT) -> dict[str, Any]:
        name = f"{self.args.split}-{test}-{model}-{settings.solver}-{settings.cues}"
        name += f"-{settings.narrative_weight}" * bool(settings.narrative_weight)
        return self.kept(name, lambda: self._scored(model, test, settings))

    def _scored(self, model: str, test: str, settings: OrderSettings) -> dict[str, Any]:
        gold = self.records(test, self.args.split)
        labeller = OrderLabeller(self.model(model), self.rules, settings=settings)
        answers = labeller.label([without_labels(record, "ordering") for record in gold])
        outcomes = scoring.outcomes("ordering", gold, answers)
        found = [item for item in outcomes if item.predicted]
        bands = np.digitize([item.span.score for item in found], BANDS) - 1
        right = np.array([item.gold for item in found])
        dated = np.array([item.span.extra.get("basis") == "dates" for item in found])
        triples, transitive = np.sum([count_triples(r.relations or ()) for r in answers], axis=0)
        counts = scoring.counts_by_record(len(gold), outcomes)[:, 0]
        draws = np.random.default_rng(0).integers(len(gold), size=(2000, len(gold)))
        f1 = scoring.metrics("ordering", counts[draws].sum(axis=1))[..., 2]
        return {
            "f1": scoring.summary("ordering", outcomes)["f1"],
            "interval": np.quantile(f1, [0.025, 0.975]).tolist(),
            "majority": scoring.majority(outcomes)["f1"],
            "transitive": transitive / triples,
            "inconsistent": sum(not is_consistent(r.relations or ()) for r in answers),
            "caveats": sum(CAVEATS in record.extra for record in answers),
            "bands": [np.bincount(b, minlength=4).tolist() for b in (bands, bands[right])],
            "dated": [int(dated.sum()), int(right[dated].sum())],
        }


def table(bench: Bench) -> None:
    for title, model in TABLE.items():
        for test in SETS:
            r = bench.result(model or test, test)
            print(
                f"{title}, on TDD-{test}: F1 {r['f1']:.3f} ({r['interval'][0]:.2f} to "
                f"{r['interval'][1]:.2f}), majority {r['majority']:.3f}, "
                f"{r['dated'][1]} of {r['dated'][0]} dated pairs right, "
                f"{r['inconsistent']} documents inconsistent, {r['caveats']} with a caveat",
                flush=True,
            )
    for test in SETS:
        for low, pairs, right in zip(BANDS, *bench.result(test, test)["bands"], strict=False):
            print(f"TDD-{test}, scores from {low}: {right} of {pairs} right")


def ablation(bench: Bench) -> None:
    print("F1 (transitive triples): own Auto | own Man | Dense on Auto | Dense on Man")
    for title, (loss, settings) in ABLATION.items():
        results = [
            bench.result((source or test) + loss, test, settings)
            for source in (None, "Dense")
            for test in SETS
        ]
        cells = [f"{r['f1']:.3f} ({r['transitive']:.1%})" for r in results]
        print(title, *cells, sep=" | ", flush=True)


def narrative(bench: Bench) -> None:
    """What it costs on news to lean to the order of the text, as `sfda timeline` does."""
    for weight in (0.0, 3.0):
        result = bench.result("Dense+Auto", "Auto", replace(PATIENT, narrative_weight=weight))
        print(f"TDD-Auto with a narrative weight of {weight}: F1 {result['f1']:.3f}", flush=True)


def speed(bench: Bench) -> None:
    """All pairs with the default settings, from the text to the relations, encoding included."""
    documents = [r for split in ("train", "dev", "test") for r in bench.records("Auto", split)]
    documents.sort(key=lambda record: len(record.events or ()))
    labeller = OrderLabeller(bench.model("Auto"), bench.rules)
    memory, bench.reader.memory = bench.reader.memory, None

    def timed(record: Record) -> str:
        record = Record(record.text, events=record.events, date=record.date)
        wall, cpu = time.perf_counter(), time.process_time()
        (answer,) = labeller.label([record])
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        return (
            f"{len(record.events or ())} events: {wall:.2f} s, {cpu:.2f} s of CPU, peak {peak:.2f} "
            f"GB, consistent {is_consistent(answer.relations or ())}, {answer.extra}"
        )

    timed(documents[0])
    middle = len(documents) // 2
    for record in [*documents[middle - 1 : middle + 1], documents[-3], joined(documents, 300)]:
        print(timed(record), flush=True)
    bench.reader.memory = memory


def joined(documents: list[Record], count: int) -> Record:
    """The two longest documents as one, cut after `count` events."""
    first, second = documents[-2:]
    shift = len(first.text)
    later = (replace(e, start=e.start + shift, end=e.end + shift) for e in second.events or ())
    events = (*(first.events or ()), *later)[:count]
    return replace(first, text=(first.text + second.text)[: events[-1].end], events=events)


def main() -> None:
    parts = {part.__name__: part for part in (table, ablation, narrative, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("timebank", "dense", "tdd"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--base", default="FacebookAI/roberta-base")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    args = parser.parse_args()
    bench = Bench(args)
    for name in args.parts:
        parts[name](bench)


if __name__ == "__main__":
    main()
