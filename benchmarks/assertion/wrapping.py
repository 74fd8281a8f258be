"""How many of `sfda find`'s answers change when the sample notes are hard-wrapped.

python -m benchmarks.assertion.wrapping CORPORA
"""

from __future__ import annotations

import csv
import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import wrap

import typer

from benchmarks.results import record
from sfda_spacy import find
from sfda_spacy.formats import read_records

from .find import MORE_TERMS, TERMS

LAYOUTS = ((60, "\n"), (64, "\r\r\n"), (72, "\r\n"), (80, "\r"), (132, "\n"))
# The sample notes' own line breaks were saved as commas.
_SAVED_BREAK = re.compile(r"(?<=[.:]) *, *")
Answers = dict[tuple[str, str, int], tuple[str, str]]


def wrapped(text: str, width: int, line_end: str) -> str:
    lines = (wrap(line, width, break_long_words=False) or [""] for line in text.split("\n"))
    return line_end.join(piece for pieces in lines for piece in pieces)


def answers(texts: list[str]) -> Answers:
    """Each mention's status and date, by note, concept and the visible characters before it."""
    with TemporaryDirectory() as folder:
        notes, output = Path(folder) / "notes.jsonl", Path(folder) / "found.csv"
        rows = ({"id": str(n), "date": "2010-06-16", "text": t} for n, t in enumerate(texts))
        notes.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
        find(notes, TERMS + MORE_TERMS, output)
        with output.open(encoding="utf-8-sig", newline="") as file:
            found = list(csv.DictReader(file))
    keyed = {}
    for row in found:
        before = "".join(texts[int(row["note_id"])][: int(row["start"])].split())
        keyed[row["note_id"], row["concept"], len(before)] = row["status"], row["mention_date"]
    return keyed


def changed(old: Answers, new: Answers, column: int) -> str:
    """A mention that is lost or gained counts as changed."""
    keys = old.keys() | new.keys()
    same = sum(old[key][column] == new[key][column] for key in old.keys() & new.keys())
    return f"{1 - same / len(keys):.2%}"


def main(corpora: Path) -> None:
    saved = [note.text for note in read_records(corpora / "text" / "mtsamples.csv")]
    forms = {"One line": saved, "With their lines": [_SAVED_BREAK.sub("\n", t) for t in saved]}
    rows = []
    for name, texts in forms.items():
        old = answers(texts)
        for width, line_end in LAYOUTS:
            new = answers([wrapped(text, width, line_end) for text in texts])
            row = {"Notes": name, "Width": width, "Line end": f"`{repr(line_end)[1:-1]}`"}
            row |= {"Mentions": len(old), "Statuses changed": changed(old, new, 0)}
            rows.append(row | {"Dates changed": changed(old, new, 1)})
    record(
        "find/wrapping",
        "Answers that change when lines are wrapped",
        rows,
        method=f"{len(saved)} MTSamples notes and {len(TERMS + MORE_TERMS)} terms, before and "
        "after wrapping at spaces and hyphens. The notes are saved with commas for line breaks, "
        "so they are also tried with a line break for each comma after a full stop or colon.",
        command="python -m benchmarks.assertion.wrapping CORPORA",
        unseen=False,
    )


if __name__ == "__main__":
    typer.run(main)
