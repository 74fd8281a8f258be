"""Whether `sfda terms` learns which uses of an abbreviation mean its concept.

Two terms of real notes are rewritten as one made-up abbreviation, so each use's sense is known.

python -m benchmarks.site_terms.senses CORPORA
"""

from __future__ import annotations

import re
from collections import Counter
from pathlib import Path

import typer

import sfda_spacy
from benchmarks.results import record
from sfda_spacy.formats import read_records

# The concept, and the other sense. Each pair gets letters of its own.
PAIRS = (
    ("coronary artery disease", "range of motion"),
    ("atrial fibrillation", "room air"),
    ("shortness of breath", "blood loss"),
    ("heart failure", "general anesthesia"),
    ("hypertension", "physical examination"),
    ("pneumonia", "blood pressure"),
    ("diabetes", "lymph node"),
    ("asthma", "ejection fraction"),
    ("chest pain", "abdominal pain"),
    ("stroke", "seizure"),
)


def main(corpora: Path) -> None:
    letters = {pair: f"QX{chr(ord('B') + number)}" for number, pair in enumerate(PAIRS)}
    notes, senses = [], {}
    for number, note in enumerate(read_records(corpora / "text" / "mtsamples.csv")):
        # Half of the notes keep the long forms, for the command to learn from.
        text = note.text
        for pair, short in letters.items() if number % 2 else ():
            for long, mark in zip(pair, "+-", strict=True):
                text = re.sub(rf"(?i)\b{long}\b", f"{short}\0{mark}", text)
        for before, found in enumerate(re.finditer(r"QX.\0(.)", text)):
            senses[str(number), found.start() - 2 * before] = found[1] == "+"
        notes.append({"id": str(number), "text": re.sub("\0.", "", text)})
    terms = {text: pair[0] for pair, short in letters.items() for text in (pair[0], short)}
    learnt = [row for row in sfda_spacy.suggest_terms(notes, terms) if row["term"] in terms]
    rows = []
    for name, listed in (("As listed", terms), ("After `sfda terms`", learnt)):
        places = ((row["note_id"], row["start"]) for row in sfda_spacy.find(notes, listed))
        counts = Counter(senses[place] for place in places if place in senses)
        right, wrong = counts[True], counts[False]
        shares = {"Precision": right / (right + wrong), "Recall": right / sum(senses.values())}
        rows.append({"Terms": name, "Right sense": right, "Wrong sense": wrong} | shares)
    record(
        "site-terms/senses",
        "Uses of an abbreviation that has two senses",
        rows,
        method=f"In half of 500 MTSamples notes, each of {len(PAIRS)} concepts and one other term "
        "are rewritten as the same made-up abbreviation, which no rule or list knows. The term "
        "list has the concept's name and the abbreviation. Only the learnt `unless` words differ.",
        command="python -m benchmarks.site_terms.senses CORPORA",
    )


if __name__ == "__main__":
    typer.run(main)
