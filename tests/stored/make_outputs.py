"""Stores pipelines, DocBins, sheets and recipes of a release, with what it made of each.

It uses little but the command line, so any release can run it:

cd tests && python -m stored.make_outputs stored/release-COMMIT.tar.xz
"""

import contextlib
import json
import shlex
import shutil
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import tiny
from tiny_events import event_notes
from tiny_ordering import ordered_notes
from typer.testing import CliRunner

from sfda_spacy.adaptation.configs import CONFIGS
from sfda_spacy.cli import app

OWN_RULES = """--component.rules '["sfda.negation.v1", "mine.yml"]'"""
MAKING = [
    f"adapt negation negation.tsv --recipe rules-only --output negation-rules {OWN_RULES}",
    "adapt time time.jsonl --recipe rules-only --output time-rules",
    "adapt events events.jsonl --recipe rules-only --output events-rules",
    *(
        f"adapt {task} {task}.jsonl --model ../{task} --recipe source-only --output {task}"
        for task in ("time", "events", "ordering")
    ),
    "adapt negation negation.tsv --model ../negation --output negation",
    "compress negation/model negation.tsv --method student --output negation-student",
    "compress time/model time.jsonl --method student --output time-student",
    "compress events/model events.jsonl --method student --output events-student",
    "annotate negation/model negation.tsv --output negation.spacy",
    "annotate time-rules/model time.jsonl --output time.spacy",
    "annotate ordering/model ordering.jsonl --output ordering.spacy",
    "query negation/model negation.tsv --size 4 --output sheet.xlsx",
]
# Each is run with --output, by the release and by the tests.
CHECKS = {
    "negation-rules": "annotate negation-rules/model cues.jsonl --terms terms.txt",
    "time-rules": "annotate time-rules/model cues.jsonl",
    "events-rules": "annotate events-rules/model cues.jsonl",
    "negation": "annotate negation/model negation.tsv",
    "negation-student": "annotate negation-student negation.tsv",
    "time-student": "annotate time-student time.jsonl",
    "events-student": "annotate events-student events.jsonl",
    "ordering": "annotate ordering/model ordering.jsonl",
    "negation-docbin": "convert negation.spacy",
    "time-docbin": "convert time.spacy",
    "ordering-docbin": "convert ordering.spacy",
}
CUES = [
    "She disavows fever. Denies cough, but has a rash since 3/4/2019.",
    "Growth is independent of NO synthase. In fall armyworm cost dlrs 1990.",
    "Denies:\n- fever\n- rash\n\nCough: [x] Yes [ ] No. Surgery two weeks ago, q6h.",
]


def sfda(command):
    result = CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)
    assert result.exit_code == 0, f"{command}\n{result.output}"
    return result.stdout


def fill():
    tiny.write_tsv(Path("negation.tsv"), tiny.marked_rows())
    tiny.write_jsonl(Path("time.jsonl"), tiny.time_notes())
    tiny.write_jsonl(Path("events.jsonl"), event_notes())
    tiny.write_jsonl(Path("ordering.jsonl"), list(ordered_notes())[:6])
    tiny.write_jsonl(Path("cues.jsonl"), [{"text": text} for text in CUES])
    Path("terms.txt").write_text("fever\ncough\nrash\nindependent\nsynthase\n")
    Path("mine.yml").write_text("before: [disavows]\n")
    encoder = tiny.checkpoint(Path("..", "encoder"))
    for task in ("negation", "time", "events", "ordering"):
        (text,) = [path for path in Path().glob(f"{task}.*") if path.suffix != ".labels"]
        flags = " ".join(f"--{key} '{json.dumps(v)}'" for key, v in tiny.training(task).items())
        sfda(f"train {task} {text} --base {encoder} --output ../{task} --profile {flags}")
    shutil.copy("../time/sfda_profile.json", ".")
    for command in MAKING:
        sfda(command)
    for name, command in CHECKS.items():
        sfda(f"{command} --output {name}.expected.jsonl")
    Path("divergence.json").write_text(sfda("divergence sfda_profile.json time.jsonl --json"))
    for folder in ("source_free", "with_source"):
        shutil.copytree(CONFIGS / folder, Path("recipes", folder))
    # A pipeline holds its rules, and the students hold their teachers.
    Path("mine.yml").unlink()
    shutil.rmtree("time")
    shutil.rmtree("events")


def pack(fill, archive):
    with TemporaryDirectory() as scratch, tarfile.open(archive, "x:xz") as packed:
        kept = Path(scratch, "kept")
        kept.mkdir()
        with contextlib.chdir(kept):
            fill()
        packed.add(kept, ".", filter=lambda e: e.replace(uname="", gname="", mtime=0, deep=False))


if __name__ == "__main__":
    pack(fill, sys.argv[1])
