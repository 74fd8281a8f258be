"""Start-up, time values, and the cost of ten times the input."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from subprocess import check_output
from tempfile import TemporaryDirectory
from typing import Any

import spacy

from sfda_spacy import adapt
from sfda_spacy.core.records import Record
from sfda_spacy.formats import read_records, write_records
from sfda_spacy.inference import annotate_records

from .mentions import joined
from .timing import python, seconds

Row = dict[str, Any]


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


def time_values(notes: Path) -> list[Row]:
    """Notes a CPU second, by each way of running the time rules."""
    records = [Record(record.text, date="2019-03-13") for record in read_records(notes)]
    nlp = spacy.blank("en")
    nlp.add_pipe("sfda_time_lexicon")
    nlp.add_pipe("sfda_time_cues")

    def dated(record: Record) -> Any:
        doc = nlp.make_doc(record.text)
        doc._.sfda_date = record.date
        return doc

    nlp(dated(records[0]))
    taken = seconds(
        {
            "As the commands run it": partial(_drain, nlp, records),
            "With spaCy's tokenizer": lambda: list(nlp.pipe(map(dated, records))),
        },
        passes=3,
    )
    return [
        {"Path": path, "Notes a CPU second": f"{len(records) / spent:.0f}"}
        for path, spent in taken.items()
    ]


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
