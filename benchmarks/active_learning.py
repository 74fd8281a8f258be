"""Learning curves of the query strategies, with gold labels in the place of a person.

    python -m benchmarks.active_learning CORPORA SOURCES --output RESULTS \
        --pairs hospital-notes:abstracts --seeds 0 1 2 --budgets 96

SOURCES has a checkpoint folder for each source. A pair and seed cost one adaptation for each
strategy and budget, and one without labels unless --start finds it. Run again to resume.
"""

import argparse
import json
from pathlib import Path

from benchmarks.simulation.curves import mean_f1, plot
from benchmarks.simulation.loop import simulate
from sfda_spacy.core.errors import SfdaError

PAIRS = ["hospital-notes:abstracts", "hospital-notes:case-reports", "case-reports:hospital-notes"]
TIME_CORPORA = {"food-security": "time/food-security/dev", "news": "time/news"}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpora", type=Path)
    parser.add_argument("sources", type=Path)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--pairs", nargs="+", default=PAIRS, metavar="SOURCE:TARGET")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument("--strategies", nargs="+", default=["default", "random"])
    parser.add_argument("--budgets", nargs="+", type=int, default=[96], help="labels in all")
    parser.add_argument("--recipe", default="default")
    parser.add_argument(
        "--start",
        help="label-free pipelines to reuse, such as runs/{source}--{target}-{seed}/model",
    )
    return parser.parse_args()


def run(args: argparse.Namespace, pair: str, seed: int) -> list[dict]:
    source, _, target = pair.partition(":")
    start = args.start and Path(args.start.format(source=source, target=target, seed=seed))
    points = simulate(
        "time" if target in TIME_CORPORA else "negation",
        args.corpora / TIME_CORPORA.get(target, f"negation/{target}.tsv"),
        args.output / f"{source}--{target}" / f"seed-{seed}",
        model=args.sources / source,
        strategies=args.strategies,
        budgets=args.budgets,
        seed=seed,
        start=start if start and start.exists() else None,
        recipe=args.recipe,
    )
    return [point | {"pair": pair} for point in points]


def report(points: list[dict], output: Path) -> str:
    """Write the points, a plot for each pair and the table of mean F1, and return the table."""
    groups = {p["pair"]: [q for q in points if q["pair"] == p["pair"]] for p in points}
    lines: list[str] = []
    for name, group in (groups | {"mean": points}).items():
        picture = plot(group, name.replace(":", " to "))
        (output / f"{name.replace(':', '--')}.svg").write_text(picture, encoding="utf-8")
        cells = {
            f"{strategy}, {labels}" if labels else strategy: f"{f1:.3f}"
            for strategy, curve in mean_f1(group).items()
            for labels, f1 in curve.items()
        }
        lines = lines or [
            f"| Pair | Seeds | {' | '.join(cells)} |",
            "|---" * (len(cells) + 2) + "|",
        ]
        seeds = len({point["seed"] for point in group})
        lines.append(f"| {name} | {seeds} | {' | '.join(cells.values())} |")
    (output / "points.json").write_text(json.dumps(points, indent=1))
    (output / "table.md").write_text("\n".join(lines) + "\n")
    return "\n".join(lines)


def main() -> None:
    args = arguments()
    points, table = [], ""
    for seed in args.seeds:
        for pair in args.pairs:
            points += run(args, pair, seed)
            table = report(points, args.output)
    print(table)


if __name__ == "__main__":
    try:
        main()
    except SfdaError as error:
        raise SystemExit(f"Error: {error}") from None
