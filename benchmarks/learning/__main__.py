"""Run recipes on the public pairs, and print the tables.

    python -m benchmarks.learning CORPORA --output RESULTS [--record HARDWARE]

CORPORA holds negation/ and time/. Finished runs are not made again.
"""

from __future__ import annotations

import argparse
from itertools import product
from pathlib import Path

from ..processes import in_processes
from .corpora import PAIRS, task_of, train_source
from .runs import VARIANTS, measure, result_path, results
from .tables import show

_SEEDED = ("default", "rule-free")
_FOR_TIME = ("source-only", "rules-only", "default", "rule-free", "high-threshold")


def applies(pair: str, variant: str, seed: int) -> bool:
    if seed and variant not in _SEEDED:
        return False
    return task_of(pair) != "time" or variant in _FOR_TIME


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--sources", type=Path, help="source checkpoints; missing ones are trained")
    parser.add_argument("--base", default="distilbert/distilroberta-base")
    parser.add_argument("--teacher", default="cross-encoder/nli-deberta-v3-xsmall")
    parser.add_argument("--pairs", nargs="*", default=PAIRS, choices=PAIRS)
    parser.add_argument("--variants", nargs="+", default=list(VARIANTS), choices=list(VARIANTS))
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--gpu-id", type=int, default=-1)
    parser.add_argument("--record", metavar="HARDWARE", help="write the tables to the results")
    args = parser.parse_args()
    args.sources = args.sources or args.output / "sources"
    args.output.mkdir(parents=True, exist_ok=True)
    missing = [
        (args.corpora, name, args.base, args.sources / name, args.gpu_id)
        for name in {pair.split("--")[0] for pair in args.pairs}
        if not (args.sources / name).exists()
    ]
    in_processes(train_source, missing, args.workers)
    runs = [
        (args, pair, variant, seed)
        for seed, variant, pair in product(args.seeds, args.variants, args.pairs)
        if applies(pair, variant, seed) and not result_path(args, pair, variant, seed).exists()
    ]
    in_processes(measure, runs, args.workers)
    show(results(args.output), args.record)


if __name__ == "__main__":
    main()
