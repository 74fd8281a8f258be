"""`sfda find` on 500 sample notes: its speed beside medspaCy's, and how often "present" is right.

python -m benchmarks.assertion.find CORPORA PEERS/medspacy/bin/python
"""

from __future__ import annotations

import csv
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from benchmarks.results import record
from sfda_spacy.formats import read_records
from sfda_spacy.workflows.find.main import find

from .corpora import ask_medspacy

TERMS = (
    *("hypertension", "diabetes", "pneumonia", "asthma", "cancer", "stroke", "depression"),
    *("chest pain", "fever", "seizure", "infection", "bleeding", "nausea"),
    *("coronary artery disease", "myocardial infarction"),
)
# The first terms had too few mentions left that nobody had read.
MORE_TERMS = (
    *("vomiting", "cough", "edema", "shortness of breath", "anxiety", "arthritis", "diarrhea"),
    *("rash", "COPD", "obesity", "atrial fibrillation", "hernia", "weakness", "syncope", "abscess"),
)
COMMAND = "python -m benchmarks.assertion.find CORPORA PEERS/medspacy/bin/python"


def main(corpora: Path, peer: Path) -> None:
    notes = corpora / "text" / "mtsamples.csv"
    texts = [note.text for note in read_records(notes)]
    with TemporaryDirectory() as folder:
        output, terms = Path(folder) / "found.csv", Path(folder) / "terms.txt"
        terms.write_text("\n".join(TERMS))
        find(notes, TERMS + MORE_TERMS, output, rules=["sfda.assertion.keywords.v1"])
        _record_audit(list(csv.DictReader(output.open(encoding="utf-8-sig", newline=""))))
        start = time.process_time()
        mentions = find(notes, terms, output, force=True)
        ours = {"mentions": mentions, "seconds": time.process_time() - start}
        command = [sys.executable, "-m", "sfda_spacy", "find", notes, "--terms", terms, "--force"]
        start = _children_seconds()
        subprocess.run([*command, "--output", output], check=True)
        ours["whole"] = _children_seconds() - start
    start = _children_seconds()
    theirs = ask_medspacy(peer, terms=TERMS, texts=texts)
    _record_speed(len(texts), ours, theirs | {"whole": _children_seconds() - start})


def _children_seconds() -> float:
    return os.times().children_user + os.times().children_system


def _record_speed(notes: int, ours: dict[str, float], theirs: dict[str, float]) -> None:
    rows = [
        {
            "System": name,
            "Mentions": run["mentions"],
            "Notes a CPU second": round(notes / run["seconds"]),
            "Times medspaCy": f"{theirs['seconds'] / run['seconds']:.0f}",
            "Whole process, CPU seconds": f"{run['whole']:.1f}",
        }
        for name, run in (("`sfda find`", ours), ("medspaCy 1.3.1", theirs))
    ]
    record(
        "find/speed",
        "Speed beside medspaCy",
        rows,
        method=f"{notes} MTSamples notes and {len(TERMS)} terms, one system after the other on the "
        "same two cores. `find` is timed from the CSV to the table on disk, with reading its "
        "assertion rules and dating the mentions. medspaCy has its sentence splitter, target "
        "matcher, ConText and sectionizer, and is timed after loading, on texts in memory. It "
        "finds no plurals. The whole process includes starting Python and all imports.",
        command=COMMAND,
    )


def _record_audit(rows: list[dict[str, str]]) -> None:
    """The sample was drawn once. Its mentions are scored by the status that they have now."""
    with Path(__file__).with_name("present.tsv").open(encoding="utf-8") as file:
        labels = {(note, start): label for note, start, label in csv.reader(file, delimiter="\t")}
    now = {(row["note_id"], row["start"]) for row in rows if row["status"] == "present"}
    kept = [label for key, label in labels.items() if key in now]
    row = {"Read": len(kept), "The patient's, now": kept.count("present")}
    row |= {"The patient's, in the past": kept.count("historical")}
    row |= {"Not the patient's": sum(n not in ("present", "historical") for n in kept)}
    record(
        "find/present",
        "Mentions called `present`",
        [row],
        method="Random `present` mentions, 51 of the speed test's 15 terms and 49 of 15 more. "
        "None had been read when the rules were written. They are model-labelled, in "
        "`benchmarks/assertion/present.tsv`, and no clinician has checked them. Many of these "
        "notes end in a list of the website's keywords, so the pack `sfda.assertion.keywords.v1` "
        "is on.",
        command=COMMAND,
    )


if __name__ == "__main__":
    typer.run(main)
