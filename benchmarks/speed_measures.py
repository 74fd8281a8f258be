"""One measurement of the speed benchmark. `speed.py` starts a process for each."""

from __future__ import annotations

import json
import re
import resource
import subprocess
import sys
from collections.abc import Callable
from importlib.metadata import entry_points
from itertools import islice
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from typing import Any

import speed_systems
from speed_inputs import Row, joined, marked, read_rows, without_repeats, write_rows

LEAST_SECONDS = 2.0
SCALING_ROUNDS = 3
BATCH_SIZES = (1, 2, 4, 8, 16, 32, 64)
SENTENCES_IN_NOTE, LONG_NOTE = 20, 200


def throughput(system: str, task: str, path: str, rows: str) -> Row:
    """Items are mentions for negation, and words for time."""
    import spacy

    spacy.blank("en")
    test = read_rows(rows)
    short = _short(test)
    before, start = _memory("VmRSS"), perf_counter()
    run = speed_systems.load(system, task, path)
    run(short[:1])
    result = {"load s": perf_counter() - start}
    if weights := _weights(path):
        result |= {"weights MB": weights, "load / weights": (_memory() - before) / weights}
    if isinstance(run, speed_systems.TransformersPipeline):
        result["batch size"] = _choose_batch_size(run, short[:64])
    # No system remembers an answer from one call to the next, so every pass is without repeats.
    passes, start, used = 0, perf_counter(), process_time()
    while not passes or perf_counter() - start < LEAST_SECONDS:
        found = run(test)
        passes += 1
    seconds, used = perf_counter() - start, process_time() - used
    items = passes * sum(len(row["spans"] or row["text"].split()) for row in test)
    note = [joined(short[:SENTENCES_IN_NOTE])]
    return {
        "items/s": items / seconds,
        "items/CPU s": items / used,
        "F1": _f1(found, test),
        "note ms": 1000 * median(_seconds(run, note) for _ in range(3)),
        "peak MB": _memory(),
    } | result


def rules(system: str, rows: str) -> Row:
    """Mentions a second in the median pass, for rows of a sentence and for notes of many."""
    run, test = speed_systems.load(system, "negation", ""), read_rows(rows)
    result = {"F1": _f1(run(test), test)}
    distinct = list({row["text"]: row for row in test}.values())[: LONG_NOTE * 2]
    for size in (1, SENTENCES_IN_NOTE, LONG_NOTE):
        notes = [joined(distinct[at : at + size]) for at in range(0, len(distinct), size)]
        seconds = [_seconds(run, notes)]
        while sum(seconds) < LEAST_SECONDS / 2:
            seconds.append(_seconds(run, notes))
        result[f"{size} sentences a text"] = len(distinct) / median(seconds)
    return result


def compress(pipeline: str, text: str, output: str, method: str) -> Row:
    from sfda_spacy.workflows.compress import main as job

    start = perf_counter()
    (result,) = job.compress(pipeline, text, output, method=method, force=True)
    cost = {"seconds": perf_counter() - start, "peak MB": _memory()}
    return cost | {"agreement": result.same, "agreement F1": result.f1, "of": result.findings}


def scaling(pipeline: str, rows: str, size: int) -> Row:
    """What ten times the input costs, as a multiple."""
    short = _short(read_rows(rows))
    # Both inputs are made of the same sentences, so that they are equally hard.
    large = list(islice(without_repeats(short[:size]), 10 * size))
    small = large[:size]
    peaks = []
    with TemporaryDirectory() as folder:
        for name, some in (("small", small), ("large", large)):
            write_rows(notes := Path(folder, f"{name}.jsonl"), some)
            _sfda("annotate", pipeline, notes, "--output", notes.with_suffix(".out.jsonl"))
            peaks.append(_memory())
    run = speed_systems.load("sfda", "", pipeline)
    run(small)

    def ratio(many: list[Row], few: list[Row]) -> float:
        # The small input runs ten times, so that both sides last alike and meet the same noise.
        rounds = (
            _seconds(run, many) / mean(_seconds(run, few) for _ in range(10))
            for _ in range(SCALING_ROUNDS)
        )
        return median(rounds)

    return {
        "documents": size,
        "memory, 10x documents": peaks[1] / peaks[0],
        "time, 10x documents": ratio(large, small),
        "time, 10x length": ratio([joined(large)], [joined(small)]),
    }


def startup() -> Row:
    """`spacy.blank` loads every package's factories: this one's are timed after all others."""
    import spacy  # noqa: F401

    points = sorted(entry_points(group="spacy_factories"), key=lambda point: point.name)
    ours = [point for point in points if point.module.startswith("sfda_spacy")]
    for point in points:
        if point not in ours:
            point.load()
    command = [sys.executable, "-m", "sfda_spacy", "--help"]
    helps = [_seconds(subprocess.check_output, command) for _ in range(3)]
    return {"help s": median(helps), "added to spacy.blank s": sum(_seconds(p.load) for p in ours)}


def training(checkpoint: str, rows: str) -> Row:
    from speed_training import compare

    return compare(Path(checkpoint), read_rows(rows))


def archive(pipeline: str, rows: str, mentions: int, workers: int) -> Row:
    """`sfda annotate` on a file of the shared task's format, from start-up to the last label."""
    with TemporaryDirectory() as folder:
        notes, labels = Path(folder, "notes.tsv"), Path(folder, "labels.txt")
        with notes.open("w", encoding="utf-8") as stream:
            for row in islice(without_repeats(read_rows(rows)), mentions):
                stream.write(marked(row["text"], **row["spans"][0]) + "\n")
        flags = ["--output", labels, "--format", "semeval", "--n-process", workers]
        seconds = _seconds(_sfda, "annotate", pipeline, notes, *flags)
        labelled = len(labels.read_text().split())
    return {
        "mentions": labelled,
        "seconds": seconds,
        "mentions/s": labelled / seconds,
        "workers": workers,
        "peak MB, main process": _memory(),
        "peak MB, largest worker": resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024,
    }


def _f1(found: speed_systems.Findings, rows: list[Row]) -> float:
    gold = [set(map(tuple, row["gold"])) for row in rows]
    right = sum(len(first & second) for first, second in zip(found, gold, strict=True))
    return 2 * right / (sum(map(len, found)) + sum(map(len, gold)))


def _sfda(*arguments: Any) -> None:
    from sfda_spacy.cli import app

    if app([str(argument) for argument in arguments], standalone_mode=False):
        raise SystemExit(1)


def _short(rows: list[Row]) -> list[Row]:
    """Rows of a sentence or so. Those without mentions are whole reports."""
    if rows[0]["spans"]:
        return rows
    texts = (text.strip() for row in rows for text in re.split(r"(?<=\.)\s", row["text"]))
    return [{"text": text, "spans": []} for text in dict.fromkeys(texts) if text]


def _choose_batch_size(run: speed_systems.TransformersPipeline, rows: list[Row]) -> int:
    """Try larger batches until two in a row are no faster."""
    seconds: dict[int, float] = {}
    for size in BATCH_SIZES:
        run.batch_size = size
        seconds[size] = _seconds(run, rows)
        run.batch_size = min(seconds, key=seconds.__getitem__)
        if size >= 4 * run.batch_size:
            break
    return run.batch_size


def _seconds(function: Callable[..., Any], *arguments: Any) -> float:
    start = perf_counter()
    function(*arguments)
    return perf_counter() - start


def _memory(field: str = "VmHWM") -> float:
    """Megabytes, by default at the peak. `getrusage` would count the parent's peak too."""
    lines = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(lines[field].split()[0]) / 1024


def _weights(path: str) -> float:
    files = Path(path).rglob("*") if path else ()
    return sum(f.stat().st_size for f in files if f.suffix in (".safetensors", ".data")) / 2**20


if __name__ == "__main__":
    kind, given, result = sys.argv[1:]
    measures = (throughput, rules, compress, scaling, startup, training, archive)
    figures = {measure.__name__: measure for measure in measures}[kind](**json.loads(given))
    Path(result).write_text(json.dumps(figures))
