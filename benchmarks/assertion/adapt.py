"""Adapt a negation checkpoint to the text of all four corpora, and answer on their unread parts.

python -m benchmarks.assertion.adapt CORPORA CHECKPOINT RUN
"""

from __future__ import annotations

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from sfda_spacy import adapt

from .corpora import SCORED, ask, is_unread, rows_of

# Sized for a few minutes on one core.
OVERRIDES = {"data.max_instances": 600, "data.watched": 60, "report.write": False}


def main(corpora: Path, checkpoint: Path, run: Path) -> None:
    rows = {name: rows_of(corpora, name) for name, _ in SCORED}
    with TemporaryDirectory() as folder:
        text = Path(folder) / "text.jsonl"
        with text.open("w", encoding="utf-8") as file:
            for row in (row for held in rows.values() for row in held):
                spans = [{"start": span["start"], "end": span["end"]} for span in row["spans"]]
                print(json.dumps({"text": row["text"], "spans": spans}), file=file)
        adapt("assertion", text, run, model=checkpoint, overrides=OVERRIDES, force=True)
    answers = {
        name: ask(
            run / "model", [row if is_unread(row["id"]) else row | {"spans": []} for row in held]
        )
        for name, held in rows.items()
    }
    (run / "answers.json").write_text(json.dumps(answers), encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
