"""How many coded concepts `sfda find` finds from one name each, with variants and without.

python -m benchmarks.terms CORPORA
"""

from __future__ import annotations

import json
import zlib
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any

import typer

from benchmarks.results import record
from sfda_spacy.workflows.find.main import find

CORPORA = {"openi": "OpenI", "id68": "ID-68", "dysmorphology": "Exam lines", "cadec": "CADEC"}
NOT_DENIED = ("present", "historical", "possible")

Note = dict[str, Any]


def main(corpora: Path) -> None:
    notes = {name: _read(corpora / "concepts" / f"{file}.jsonl") for file, name in CORPORA.items()}
    for half, key in enumerate(("read", "unread")):
        rows = [_row(name, _half(own, half)) for name, own in notes.items()]
        means = {column: mean(row[column] for row in rows) for column in list(rows[0])[2:]}
        record(
            f"find/variants-{key}",
            f"Concepts found from one name each: the {key} half",
            [*rows, {"Corpus": "Mean"} | means],
            method="Pairs of a note and a concept, with no model. The list has one name for each "
            "concept of the half. Where a corpus codes only what is there, a mention must be "
            "present, historical or possible. The baseline marks every term `exact`, and so has no "
            "plurals. Notes are halved by the CRC-32 of their text, and errors were read in only "
            "one half. Corpora code one concept where several names fit, which lowers precision.",
            command="python -m benchmarks.terms CORPORA",
            credits="The labels are those of OpenI (NLM and Indiana University), ID-68, the "
            "Children's Hospital of Philadelphia and CADEC (CSIRO). OpenI's 28 names are "
            "model-chosen.",
            unseen=bool(half),
        )


def _read(path: Path) -> list[Note]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def _half(notes: list[Note], half: int) -> list[Note]:
    return [note for note in notes if zlib.crc32(note["text"].encode()) % 2 == half]


def _row(name: str, notes: list[Note]) -> dict[str, Any]:
    gold = {(note["doc"], concept) for note in notes for concept in note["concepts"]}
    exact, ours = _found(notes, exact=True), _found(notes, exact=False)
    return {
        "Corpus": name,
        "Pairs": len(gold),
        "F1, exact terms": 2 * len(gold & exact) / (len(gold) + len(exact)),
        "Precision": len(gold & ours) / len(ours),
        "Recall": len(gold & ours) / len(gold),
        "F1": 2 * len(gold & ours) / (len(gold) + len(ours)),
    }


def _found(notes: list[Note], *, exact: bool) -> set[tuple[str, str]]:
    names = sorted({concept for note in notes for concept in note["concepts"]})
    terms = [{"term": name, "concept": name, "exact": exact} for name in names]
    with TemporaryDirectory() as folder:
        texts, output = Path(folder) / "notes.jsonl", Path(folder) / "found.jsonl"
        lines = (json.dumps({"id": note["doc"], "text": note["text"]}) + "\n" for note in notes)
        texts.write_text("".join(lines), encoding="utf-8")
        find(texts, terms, output, per="note")
        rows = _read(output)
    is_any = notes[0]["counted"] == "mentioned"
    return {
        (row["note_id"], row["concept"]) for row in rows if is_any or row["status"] in NOT_DENIED
    }


if __name__ == "__main__":
    typer.run(main)
