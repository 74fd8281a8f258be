"""The own steps of the workflows `demo` and `offline`."""

import csv
import json
import re
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Table

from .common import replacing, write

_ROWS_SHOWN = 12
_MARKED = re.compile(r"\[([^\[\]|]+)\|([\w-]+)\]")


def demo_prepare(assets: Path, output: Path) -> None:
    """Write each task's source and target notes, and the target's again without labels."""
    with replacing(output) as corpus:
        for task in ("negation", "time"):
            source, target = (assets / f"{task}-{side}.txt" for side in ("source", "target"))
            _convert(source, corpus / f"{task}-source.jsonl", task, labels=True)
            _convert(target, corpus / f"{task}-target.jsonl", task, labels=True)
            _convert(target, corpus / f"{task}-unlabelled.jsonl", task, labels=False)


def demo_find(example: Path, output: Path) -> None:
    """Write a table of who has what, the page to review it on, and each patient's timeline."""
    from sfda_spacy.workflows.find.main import find
    from sfda_spacy.workflows.timeline.main import timeline

    for name in ("patients.csv", "review.html"):
        find(example / "notes.csv", example / "terms.csv", output / name, per="patient", force=True)
    notes, terms = example / "notes.csv", example / "terms.csv"
    timeline("clinical", notes, output / "timelines.html", terms=terms, force=True)


def demo_scores(
    example: Path, run: Path, output: Path, encoder: Annotated[str, typer.Option()]
) -> None:
    """Print the first patients of an adapted pipeline, and its F1 beside the source model's."""
    from sfda_spacy import adapt, evaluate, find

    notes, pipeline = example / "notes.csv", run / "model"
    find(notes, output=output, pipeline=pipeline, per="patient", force=True)
    with output.open(encoding="utf-8-sig", newline="") as file:
        rows = list(islice(csv.DictReader(file), _ROWS_SHOWN))
    columns = ("patient_id", "concept", "status", "sentence")
    _print(f"The first rows of {output}", columns, ([row[c] for c in columns] for row in rows))
    with TemporaryDirectory() as folder:
        source, terms = Path(folder, "source"), example / "terms.csv"
        options: Any = {"recipe": "source-only", "overrides": {"report.write": False}}
        adapt("assertion", notes, source, model=encoder, terms=terms, **options)
        gold = example / "labels.jsonl"
        before, after = (evaluate(one, gold)["labels"] for one in (source / "model", pipeline))
    scores = ([flag, *(f"{one[flag]['f1']:.3f}" for one in (before, after))] for flag in after)
    _print("F1 on model-written, model-labelled notes", ("flag", "source", "adapted"), scores)


def _print(title: str, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(*columns, title=title)
    for row in rows:
        table.add_row(*row)
    Console(markup=False).print(table)


def _convert(path: Path, output: Path, task: str, labels: bool) -> None:
    notes = (_note(line, task, labels) for line in path.read_text(encoding="utf-8").splitlines())
    write(output, "".join(json.dumps(note) + "\n" for note in notes).encode())


def _note(line: str, task: str, labels: bool) -> dict[str, Any]:
    spans = []
    for found in _MARKED.finditer(line):
        start = len(_MARKED.sub(r"\1", line[: found.start()]))
        span: dict[str, Any] = {"start": start, "end": start + len(found[1])}
        if task == "time":
            span["label"] = found[2]
        elif labels:
            span["negated"] = {"negated": True, "affirmed": False}[found[2]]
        spans.append(span)
    note = {"text": _MARKED.sub(r"\1", line)}
    if task == "negation":
        return note | {"spans": spans}
    return note | {"times": spans} if labels else note
