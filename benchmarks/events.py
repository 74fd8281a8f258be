"""The default recipe for events against the source model, on documents that it did not adapt on.

    python -m benchmarks.events CHECKPOINT ADAPT TEST --output RESULTS [--labels N]

ADAPT and TEST are labelled events in any format. ADAPT's labels are read only with --labels, which
adds a run on N random sentences of it. Every finished run leaves a file in RESULTS, so the same
command goes on where it stopped.
"""

from __future__ import annotations

import argparse
import json
import resource
import shutil
from pathlib import Path
from random import Random
from time import monotonic, process_time
from typing import Any

from .processes import apart
from .results import table

VARIANTS: dict[str, tuple[str, dict[str, Any]]] = {
    "source-only": ("source-only", {}),
    "rules-only": ("rules-only", {}),
    "source-and-rules": ("default", {"recipe.steps": ["trust"]}),
    "default": ("default", {}),
}
METRICS = ("precision", "recall", "f1")


def measure(args: argparse.Namespace, variant: str, seed: int) -> dict[str, Any]:
    """Adapt, and score the pipeline. It runs in a process of its own, for its peak memory."""
    from sfda_spacy import adapt

    folder = args.output / f"{variant}-{seed}"
    recipe, overrides = VARIANTS.get(variant, VARIANTS["default"])
    labelled = None if variant in VARIANTS else labelled_sample(args, seed)
    start, spent = monotonic(), process_time()
    adapt(
        "events",
        args.adapt,
        folder,
        model=args.checkpoint,
        recipe=recipe,
        labelled=labelled,
        overrides=overrides | {"report.write": args.report},
        seed=seed,
        force=True,
    )
    result = {
        "minutes": (monotonic() - start) / 60,
        "cpu_minutes": (process_time() - spent) / 60,
        "gigabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20,
    }
    result |= scores(folder / "model", args.test)
    if not args.keep:
        shutil.rmtree(folder)
    return result


def labelled_sample(args: argparse.Namespace, seed: int) -> Path:
    import srsly

    from sfda_spacy.formats import read_records
    from sfda_spacy.tasks.kinds.tagging.task import annotated_passages

    lines = [
        {"text": item.context, "events": [{"start": e.start, "end": e.end} for e in events]}
        for record in read_records(args.adapt, labels=True, task="events")
        for item, events in annotated_passages(record, record.events or ())
    ]
    path = args.output / f"labels-{args.labels}-{seed}.jsonl"
    srsly.write_jsonl(path, Random(seed).sample(lines, min(args.labels, len(lines))))
    return path


def scores(pipeline: Path, test: Path) -> dict[str, float]:
    import spacy

    from sfda_spacy import Run
    from sfda_spacy.core.pipelines import components_of
    from sfda_spacy.evaluation.scoring import score
    from sfda_spacy.formats import read_records

    component = components_of(spacy.load(pipeline))["events"]
    joined = component.labeller
    text = list(read_records(test, task="events"))
    gold = list(read_records(test, labels=True, task="events"))
    if joined.model:
        joined.model = Run(component.task, joined.model, None, []).cached(joined.model)
    found = score("events", gold, joined.label(text))
    result = {name: found[name] for name in METRICS}
    if joined.model:
        alone = component.task.labeller(joined.model, None)
        result["model_alone"] = score("events", gold, alone.label(text))["f1"]
    return result


def row(args: argparse.Namespace, variant: str, seed: int) -> dict[str, str]:
    path = args.output / f"{variant}-{seed}.json"
    if not path.exists():
        measured = apart(measure, args, variant, seed)
        path.with_suffix(".partial").write_text(json.dumps(measured, indent=2))
        path.with_suffix(".partial").replace(path)
    figures = {name: f"{value:.3f}" for name, value in json.loads(path.read_text()).items()}
    return {"recipe": variant, "seed": str(seed)} | figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("adapt", type=Path)
    parser.add_argument("test", type=Path)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--variants", nargs="*", default=list(VARIANTS), choices=list(VARIANTS))
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument("--labels", type=int, help="also adapt with this many labelled sentences")
    parser.add_argument("--report", action="store_true", help="write, and so time, report.html")
    parser.add_argument("--keep", action="store_true", help="keep the adapted pipelines")
    args = parser.parse_args()
    args.output.mkdir(parents=True, exist_ok=True)
    variants = [*args.variants, *([f"default-{args.labels}-labels"] if args.labels else [])]
    runs = [
        (v, seed) for v in variants for seed in (args.seeds if v.startswith("default") else [0])
    ]
    print(table([row(args, *run) for run in runs]))


if __name__ == "__main__":
    main()
