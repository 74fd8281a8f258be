"""Stores what e9c3074 added: induced rules, assertion, entities, nli, and a database's rows.

Like `make_outputs`, it uses the command line, so that the release itself can run it:

cd tests && python -m stored.make_clinical stored/release-COMMIT.tar.xz
"""

import json
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import tiny
from tiny_entities import entity_notes

from .make_outputs import pack, sfda

SMALL = "--report.write false --hardware.mixed_precision false"
FEW = (
    "--budget.max_examples 32 --recipe.learn.stage.teach.feed.size 20 "
    "--recipe.learn.stage.train.feed.generated.size 20"
)
SITE = "--terms terms.csv --labelled site.jsonl"
MAKING = [
    "adapt negation negation.tsv --model ../negation --recipe rule-free --labelled negation.tsv "
    f"--output induced {SMALL}",
    "adapt negation negation.tsv --recipe rules-only --induced corrected.yml --output corrected",
    f"adapt assertion statuses.jsonl --recipe rules-only {SITE} --output assertion-rules {SMALL}",
    f"adapt assertion statuses.jsonl --model ../negation {SITE} --output assertion {SMALL} {FEW}",
    f"adapt entities entities.jsonl --model ../entities --output entities {SMALL} "
    """--component.rules '["names.yml"]'""",
    "compress entities/model entities.jsonl --method student --output entities-student",
    f"adapt nli nli.jsonl --model ../nli --output nli {SMALL} --budget.max_examples 32",
    f"adapt nli nli.jsonl --recipe rules-only --output nli-rules {SMALL}",
    "annotate assertion-rules/model notes.jsonl --output assertion.spacy",
    "query assertion-rules/model statuses.jsonl --size 6 --output sheet.csv",
    "query assertion-rules/model statuses.jsonl --size 6 --output sheet.xlsx",
]
# Each is run with --output, by the release and by the tests.
CHECKS = {
    "induced": "annotate induced/model notes.jsonl --terms terms.csv",
    "corrected": "annotate corrected/model notes.jsonl --terms terms.csv",
    "assertion-rules": "annotate assertion-rules/model notes.jsonl",
    "assertion": "annotate assertion/model notes.jsonl",
    "assertion-find": "find notes.jsonl --pipeline assertion/model",
    "assertion-docbin": "convert assertion.spacy",
    "entities": "annotate entities/model entities.jsonl",
    "entities-student": "annotate entities-student entities.jsonl",
    "nli": "annotate nli/model nli.jsonl",
    "nli-rules": "annotate nli-rules/model nli.jsonl",
}
DATABASE = "sqlite:///cdm.db"
# Each is run with the database as its --output.
TABLES = {
    "sfda_mentions": f"find {DATABASE} --terms terms.csv",
    "sfda_notes": f"find {DATABASE} --terms terms.csv --per note",
    "sfda_patients": f"find {DATABASE} --terms terms.csv --per patient",
    "note_nlp": f"find {DATABASE} --terms terms.csv --format omop",
    "sfda_annotations": f"annotate clinical {DATABASE} --terms terms.csv",
}
NOTES = [
    (11, 7, "2021-06-16", "She denies fever. History of cough."),
    (12, 7, "2021-06-20", "She reports fever. Presumed rash. Possible cough."),
    (13, 8, "2021-07-01", "Her son has cough. Call if fever begins. She has zilch of rash."),
]
SENTENCES = {
    "present": "She reports {}.",
    "historical": "History of {}.",
    "possible": "Possible {}.",
    "absent": "She denies {}.",
    "hypothetical": "Call if {} begins.",
    "other_person": "Her son has {}.",
}
FILES = {
    "terms.csv": "term,concept,concept_id\nfever,Fever,437663\ncough,Cough,R05\nrash,Rash,\n",
    "names.yml": "names:\n  SIGN: [edema]\n",
    "corrected.yml": "model_weight: 0.3\ncues:\n"
    "- {words: zilch of, label: negated, direction: forward, reach: 3}\n"
    "stops:\n- {word: ',', cost: 1.0}\n"
    "conventions:\n- {words: denies, place: cue, label: negated, shift: -20.0}\n",
}


def labelled(sentences):
    for status, sentence in sentences.items():
        for finding in tiny.FINDINGS:
            start = sentence.index("{}")
            span = {"start": start, "end": start + len(finding), "status": status}
            yield {"text": sentence.format(finding), "spans": [span]}


def pairs():
    for number in range(20, 28):
        for hypothesis, label in [
            (f"The patient took more than {number - 5} tablets", "entailment"),
            ("The patient took no tablets", "contradiction"),
            ("The patient has a cough", "neutral"),
        ]:
            premise = f"The patient took {number} tablets"
            yield {"premise": premise, "hypothesis": hypothesis, "label": label}


def fill():
    for name, text in FILES.items():
        Path(name).write_text(text)
    columns = ("note_id", "person_id", "note_date", "note_text")
    with closing(sqlite3.connect("cdm.db")) as database, database:
        database.execute(f"CREATE TABLE note ({', '.join(columns)})")
        database.executemany("INSERT INTO note VALUES (?, ?, ?, ?)", NOTES)
    tiny.write_jsonl(Path("notes.jsonl"), [dict(zip(columns, n, strict=True)) for n in NOTES])
    tiny.write_jsonl(Path("statuses.jsonl"), labelled(SENTENCES))
    tiny.write_jsonl(Path("site.jsonl"), labelled({"present": "Presumed {}."}))
    texts = {
        "negation": tiny.write_tsv(Path("negation.tsv"), tiny.marked_rows()),
        "entities": tiny.write_jsonl(Path("entities.jsonl"), entity_notes()),
        "nli": tiny.write_jsonl(Path("nli.jsonl"), pairs()),
    }
    encoder = tiny.checkpoint(Path("..", "encoder"))
    for task, text in texts.items():
        flags = " ".join(f"--{key} '{json.dumps(v)}'" for key, v in tiny.training(task).items())
        sfda(f"train {task} {text} --base {encoder} --output ../{task} {flags}")
    for command in MAKING:
        sfda(command)
    for name, command in CHECKS.items():
        sfda(f"{command} --output {name}.expected.jsonl")
    for command in TABLES.values():
        sfda(f"{command} --output {DATABASE}")
    # A pipeline holds its names.
    Path("names.yml").unlink()
    for folder in list(Path().glob("*/pseudo")):
        shutil.rmtree(folder)


if __name__ == "__main__":
    pack(fill, sys.argv[1])
