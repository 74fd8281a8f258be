"""How often an audit's 95% interval holds the true F1, and how wide it is beside a plain sample's.

    python benchmarks/audit.py GOLD PIPELINE [--compare SOURCE_PIPELINE] --cache FOLDER

Each pipeline labels the corpus once, into --cache. The audits are then drawn from those answers.
"""

import argparse
from pathlib import Path

import numpy as np

from sfda_spacy.core.pipelines import load_pipeline
from sfda_spacy.core.records import Record
from sfda_spacy.core.task import get_task
from sfda_spacy.evaluation import audit, resampling, scoring
from sfda_spacy.evaluation.audit import decisions_of, items_of
from sfda_spacy.formats import read_records, write_records
from sfda_spacy.storage import atomic, fingerprint
from sfda_spacy.workflows.judging import predict


def answers(pipeline: Path, gold: Path, records: list[Record], cache: Path) -> list[Record]:
    path = cache / f"{gold.stem}-{fingerprint(gold)[:8]}-{fingerprint(pipeline)[:16]}.jsonl"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with atomic(path) as temporary:
            write_records(predict(load_pipeline(pipeline), records), temporary, "jsonl")
    return list(read_records(path, labels=True))


def simulate_audits(
    task: str, gold: list[Record], systems: list[list[Record]], size: int, audits: int
) -> dict[str, tuple[float, float, float]]:
    """For each kind of interval: the true value, the coverage and the mean width."""
    instances = [get_task(task).instances(record) for record in gold]
    truth, *items = (items_of(task, instances, records) for records in (gold, *systems))
    counts = scoring.counts_by_record(
        len(truth), *(scoring.outcomes(task, truth, i) for i in items)
    )
    f1 = scoring.metrics(task, counts.sum(axis=0))[:, 2]
    strata = audit.stratify(*decisions_of(task, items))
    found: dict[str, list[list[float]]] = {}
    for seed in range(audits):
        chosen, numbers = map(list, zip(*audit.draw(strata, size, seed), strict=True))
        result = audit.estimate(task, counts[chosen], numbers, list(map(len, strata)), seed)
        plain = counts[np.random.default_rng(seed).permutation(len(counts))[:size], :1]
        results = {"audit": result["intervals"]}
        if "comparison" in result:
            results["audit, gain"] = result["comparison"]["intervals"]
        alike = audit.estimate(task, plain, [0] * len(plain), [len(counts)], seed)
        results["plain sample, same estimator"] = alike["intervals"]
        draws = resampling.bootstrap(task, plain, seed)[:, 0]
        results["plain sample, bootstrap"] = resampling.intervals(draws)
        for name, intervals in results.items():
            found.setdefault(name, []).append(intervals["f1"])
    summary = {}
    for name, bounds in found.items():
        low, high = np.array(bounds).T
        true = f1[0] - f1[-1] if name == "audit, gain" else f1[0]
        covered = (low - 1e-9 <= true) & (true <= high + 1e-9)
        summary[name] = float(true), float(covered.mean()), float((high - low).mean())
    return summary


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("gold", type=Path)
    parser.add_argument("pipeline", type=Path)
    parser.add_argument("--compare", type=Path)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--task", default="negation")
    parser.add_argument("--size", type=int, default=200)
    parser.add_argument("--audits", type=int, default=1000)
    args = parser.parse_args()
    gold = list(read_records(args.gold, labels=True, task=args.task))
    pipelines = filter(None, (args.pipeline, args.compare))
    systems = [answers(pipeline, args.gold, gold, args.cache) for pipeline in pipelines]
    print("| Interval | True F1 | Coverage | Mean width |\n|---|---|---|---|")
    for name, row in simulate_audits(args.task, gold, systems, args.size, args.audits).items():
        print("| {} | {:.3f} | {:.1%} | {:.3f} |".format(name, *row))


if __name__ == "__main__":
    main()
