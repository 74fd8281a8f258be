"""Start-up, time values, and the cost of ten times the input."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from subprocess import PIPE, Popen, check_output
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import spacy

from sfda_spacy import adapt
from sfda_spacy.core.records import Record
from sfda_spacy.formats import read_records, write_records
from sfda_spacy.inference import annotate_records

from .mentions import joined
from .timing import python, seconds

Row = dict[str, Any]

# It uses only what every release has, so that an earlier one can run it too.
_TIME_VALUES = """
import csv, gc, sys, time, spacy
from sfda_spacy.docs import annotate_records
from sfda_spacy.types import Record
notes = [max(row, key=len) for row in csv.reader(open(sys.argv[1], encoding="utf-8"))][1:]
nlp = spacy.blank("en")
nlp.add_pipe("sfda_time_lexicon")
nlp.add_pipe("sfda_time_cues")
def dated(text):
    doc = nlp.make_doc(text)
    doc._.sfda_date = "2019-03-13"
    return doc
def timed(results):
    start = time.process_time()
    results = list(results)
    return results, time.process_time() - start
nlp(dated("Seen on 3 May."))
gc.collect()
for line in sys.stdin:
    turn, turns = map(int, line.split())
    some = notes[turn::turns]
    _, records = timed(annotate_records(nlp, [Record(text, date="2019-03-13") for text in some]))
    docs, tokenizing = timed(map(dated, some))
    _, piping = timed(nlp.pipe(docs))
    print(len(some), records, piping, tokenizing + piping, flush=True)
"""
_TURNS = 20
_PATHS = ("As the commands run it", "`nlp.pipe` on Docs", "With spaCy's tokenizer")


def startup() -> list[Row]:
    with TemporaryDirectory() as name:
        notes, empty, terms, run = (
            Path(name, file) for file in ("notes.jsonl", "empty.jsonl", "terms.txt", "run")
        )
        write_records(map(Record, ["No fever.", "A cough.", "Denies rash."]), notes, "jsonl")
        empty.touch()
        terms.write_text("fever\ncough\nrash\n")
        adapt("negation", notes, run, recipe="rules-only")
        annotate = partial(python, "-m", "sfda_spacy", "annotate", run / "model")
        flags = ["--terms", terms, "--output", Path(name, "found.jsonl"), "--force"]
        taken = seconds(
            {
                "`import spacy`": partial(python, "-c", "import spacy"),
                "`sfda annotate`, three notes, rules alone": partial(annotate, notes, *flags),
                "The same, refusing an empty file": partial(annotate, empty, *flags, status=1),
                "`sfda --help`": partial(python, "-m", "sfda_spacy", "--help"),
            },
            passes=3,
        )
    return [
        {"Command": name, "CPU seconds": f"{spent:.2f}", "Ratio": f"{spent / first:.2f} ×"}
        for first in [taken["`import spacy`"]]
        for name, spent in taken.items()
    ]


def time_values(notes: Path, release: str) -> list[Row]:
    """Notes a CPU second, beside those of the Python `release`."""
    rates = np.median([_one_pass(notes, release) for _ in range(3)], axis=0).T
    return [
        {"Path": path, "282dfca": f"{then:.0f}", "Now": f"{now:.0f} ({now / then:.1f} ×)"}
        for path, (then, now) in zip(_PATHS, rates, strict=True)
    ]


def _one_pass(notes: Path, release: str) -> Any:
    """Two processes take short turns, because a shared machine's speed changes by the second."""
    commands = ([path, "-P", "-c", _TIME_VALUES, str(notes)] for path in (release, sys.executable))
    totals = np.zeros((2, 1 + len(_PATHS)))
    with ExitStack() as stack:
        workers: list[Any] = [
            stack.enter_context(Popen(command, stdin=PIPE, stdout=PIPE, text=True))
            for command in commands
        ]
        for turn in range(_TURNS):
            for total, worker in zip(totals, workers, strict=True):
                print(turn, _TURNS, file=worker.stdin, flush=True)
                total += np.array(worker.stdout.readline().split(), dtype=float)
    return totals[:, :1] / totals[:, 1:]


def scaling(corpus: Path, pipelines: Mapping[str, Path]) -> list[Row]:
    """What ten times the input costs, as a multiple. A made-up word keeps the copies apart."""
    few = list({record.text: record for record in read_records(corpus)}.values())[-300:]
    many = [Record(f"{r.text} q{letter}", spans=r.spans) for letter in "abcdefghij" for r in few]
    few = many[: len(few)]
    inputs = {"documents": (many, few), "length": ([joined(many)], [joined(few)])}
    rows = []
    for name, path in pipelines.items():
        nlp, row = spacy.load(path), {"Pipeline": name}
        for kind, sizes in inputs.items():
            runs = {n: partial(_drain, nlp, records) for n, records in enumerate(sizes)}
            large, small = seconds(runs, passes=5).values()
            row[f"Time, 10 × {kind}"] = f"{large / small:.1f}"
        large, small = (_peak(path, records) for records in (10 * many, many))
        rows.append(row | {"Peak memory, 10 × documents": f"{large / small:.2f}"})
    return rows


def _drain(nlp: Any, records: list[Record]) -> None:
    for _ in annotate_records(nlp, records):
        pass


def _peak(pipeline: Path, records: list[Record]) -> int:
    with TemporaryDirectory() as name:
        write_records(records, notes := Path(name, "notes.jsonl"), "jsonl")
        arguments = ["annotate", str(pipeline), str(notes), "--output", f"{name}/found.jsonl"]
        # `getrusage` would count this process's peak too.
        code = (
            f"from sfda_spacy.cli import app; app({arguments!r}, standalone_mode=False); "
            "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
        )
        return int(check_output([sys.executable, "-c", code]))
