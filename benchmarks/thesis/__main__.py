"""Run experiments of Naik's thesis, and print each one's table.

    python -m benchmarks.thesis CORPORA WORK [EXPERIMENT...] [--seeds N] [--record]

`python -m scripts corpora` makes CORPORA. WORK keeps the source models and every finished run, so
the same command goes on where it stopped. `methods` needs the spaCy pipeline en_core_web_sm.
"""

import argparse
from pathlib import Path

from benchmarks import results
from benchmarks.leaderboard.pairs import PUBLIC
from sfda_spacy import SfdaError

from . import active, analyses, inference, methods, systems
from .bench import Bench

EXPERIMENTS = {
    "divergence": analyses.divergence,
    "labels": analyses.labels,
    "changes": analyses.changes,
    "methods": methods.methods,
    "active": active.active,
    "distraction": inference.distraction,
    "hypothesis-only": inference.hypothesis_only,
    "self-training": systems.self_training,
    "time-student": systems.time_student,
}


def run(bench: Bench, name: str, record: bool) -> None:
    for table in EXPERIMENTS[name](bench):
        method = "\n\n".join(table.paragraphs)
        print(f"## {table.title}\n\n{results.table(table.rows)}\n\n{method}\n", flush=True)
        for file, plot in table.plots.items():
            folder = results.ROOT / "docs" if record else bench.work
            (folder / file).write_text(plot, encoding="utf-8")
        if record:
            options = [*["--pairs"] * bool(bench.only), *bench.only, f"--seeds {len(bench.seeds)}"]
            command = (
                f"python -m benchmarks.thesis CORPORA WORK {name} {' '.join(options)} --record"
            )
            details = {"command": command, "credits": table.credits}
            results.record(table.key, table.title, table.rows, method=method, **details)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("experiments", nargs="*", help=f"default: all of {', '.join(EXPERIMENTS)}")
    parser.add_argument("--pairs", nargs="+", default=[], choices=PUBLIC, metavar="PAIR")
    parser.add_argument("--seeds", type=int, default=1, help="how many")
    parser.add_argument("--record", action="store_true", help="write the tables to the results")
    args = parser.parse_args()
    for name in set(args.experiments) - set(EXPERIMENTS):
        parser.error(f"there is no experiment {name}. Choose from {', '.join(EXPERIMENTS)}")
    if args.seeds < 1:
        parser.error("--seeds must be 1 or more")
    bench = Bench(args.corpora, args.work, range(args.seeds), args.pairs)
    for name in args.experiments or EXPERIMENTS:
        run(bench, name, args.record)


if __name__ == "__main__":
    try:
        main()
    except SfdaError as error:
        raise SystemExit(f"Error: {error}") from None
