"""The corpora, each split by document into a part that the rules were written on and the rest."""

from __future__ import annotations

import json
import re
import subprocess
import zlib
from pathlib import Path
from typing import Any

from sfda_spacy.core.pipelines import load_pipeline
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.inference import annotate_records

Answers = list[list[Any]]

# The flag on which each corpus is scored.
SCORED = (
    ("hospital-notes", "historical"),
    ("hospital-notes", "hypothetical"),
    ("case-reports", "uncertain"),
    ("phee", "uncertain"),
    ("mtsamples", "not_affirmed"),
)
CREDITS = (
    "Labels: the NegEx test kit (Chapman et al.), E3C (FBK), PHEE (Sun et al. 2022), and the "
    "MedCAT tutorials (CogStack)."
)


def rows_of(corpora: Path, name: str) -> list[dict[str, Any]]:
    lines = (corpora / "assertion" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def is_unread(id: str) -> bool:
    """Two fifths of the documents."""
    return zlib.crc32(re.split("[:_]", id)[0].encode()) % 5 < 2


def ask(pipeline: str | Path, rows: list[dict[str, Any]]) -> Answers:
    nlp = load_pipeline(pipeline)
    records = (
        Record(row["text"], spans=[Annotation(s["start"], s["end"]) for s in row["spans"]])
        for row in rows
    )
    return [[span.attributes for span in r.spans] for r in annotate_records(nlp, records)]


def ask_medspacy(python: Path, **job: Any) -> Any:
    script = Path(__file__).with_name("peer.py")
    command = [str(python), "-P", str(script)]
    done = subprocess.run(command, input=json.dumps(job), stdout=subprocess.PIPE, text=True)
    done.check_returncode()
    return json.loads(done.stdout)
