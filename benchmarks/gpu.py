"""One adaptation on a GPU, and the speed of its pipeline there.

    python -m benchmarks.gpu CHECKPOINT NEGATION.tsv RESULT.json
    python -m benchmarks.gpu --record RESULT.json "ENCODER on HARDWARE"

CHECKPOINT is a negation model. Run it on an idle machine. It has not yet been run on a GPU.
"""

from __future__ import annotations

import json
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from benchmarks import results

COPIES, PEER_BATCH = 8, 256


def measure(checkpoint: str, corpus: str) -> dict[str, Any]:
    import transformers

    import sfda_spacy
    from sfda_spacy.core.task import ModelOptions, get_task
    from sfda_spacy.formats import read_records
    from sfda_spacy.models.device import use_device

    task = get_task("negation")
    with TemporaryDirectory() as folder:
        start = perf_counter()
        sfda_spacy.adapt("negation", corpus, f"{folder}/out", model=checkpoint, gpu_id=0)
        figures: dict[str, Any] = {"adapt seconds": perf_counter() - start}
        for name, gpu_id in (("GPU", 0), ("CPU", -1)):
            scores = sfda_spacy.evaluate(f"{folder}/out/model", corpus, gpu_id=gpu_id)
            figures[f"F1 on the {name}"] = scores["f1"]
    distinct = {i.key: i for record in read_records(corpus) for i in task.instances(record)}
    # A number at the end makes each copy a new question.
    asked = [
        replace(i, context=f"{i.context} {n}") for n in range(COPIES) for i in distinct.values()
    ]

    def speed(name: str, function: Callable[[list[Any]], list[int]], items: list[Any]) -> list[int]:
        function(items[: len(distinct)])
        start = perf_counter()
        labels = function(items)
        figures.setdefault("speed", {})[name] = len(items) / (perf_counter() - start)
        return labels

    def ours(items: list[Any]) -> list[int]:
        return [int(scores.probs.argmax()) for scores in model.predict(items)]

    model = task.open_model(checkpoint, ModelOptions())
    speed("One CPU thread", ours, asked[: len(distinct)])
    use_device(0)
    model = model.copy()
    answers = []
    for name, model.mixed_precision in (("GPU, float32", False), ("GPU, mixed precision", True)):
        answers.append(speed(name, ours, asked))
    figures["same labels"] = sum(a == b for a, b in zip(*answers, strict=True)) / len(asked)
    peer = transformers.pipeline("text-classification", checkpoint, device=0, batch_size=PEER_BATCH)
    texts = [
        f"{i.context[:start]}<e> {i.context[start:end]} </e>{i.context[end:]}"
        for i in asked
        for start, end in i.focus
    ]
    speed("GPU, `transformers.pipeline`", lambda items: peer(items, truncation=True), texts)
    return figures | {"mentions": len(asked), "corpus": Path(corpus).stem}


def record(figures: dict[str, Any], setting: str) -> None:
    results.record(
        "gpu/negation",
        "Negation",
        [{"Network on": name, "Mentions a second": n} for name, n in figures["speed"].items()],
        method=f"""{setting}, one run. The network answers {figures["mentions"]:,} distinct mentions
        made from {figures["corpus"]}, tokenising on one thread included. The peer has batches of
        {PEER_BATCH}. The two precisions give the same label for {figures["same labels"]:.2%}.
        Adapting with the default recipe took {figures["adapt seconds"]:.0f} seconds, with the
        report. That pipeline's F1 is {figures["F1 on the GPU"]:.3f} on the GPU and
        {figures["F1 on the CPU"]:.3f} on the CPU.""",
        command="python -m benchmarks.gpu CHECKPOINT NEGATION.tsv RESULT.json",
    )


if __name__ == "__main__":
    if len(sys.argv) != 4:
        raise SystemExit(__doc__)
    first, second, third = sys.argv[1:]
    if first == "--record":
        record(json.loads(Path(second).read_text()), third)
    else:
        Path(third).write_text(json.dumps(measure(first, second)))
