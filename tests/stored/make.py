"""Stores a tiny example of everything that users keep. Run it once for each new format version.

cd tests && python -m stored.make stored/formats-2.tar.xz
"""

import contextlib
import json
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
import tiny
from tiny_events import event_notes
from tiny_ordering import ordered_notes

from sfda_spacy import adapt
from sfda_spacy.adaptation.compression import methods as compressing
from sfda_spacy.adaptation.configs import find_recipe
from sfda_spacy.core.pipelines import components_of
from sfda_spacy.formats import read_records
from sfda_spacy.inference import annotate_records
from sfda_spacy.workflows.compress import compress
from sfda_spacy.workflows.query.main import query
from sfda_spacy.workflows.train import train

PIPELINES = ["negation/model", "time/model", "int8", "student"]
PIPELINES += ["events/model", "ordering/model", "ensemble/model", "crf/model"]


def answers(folder, pipeline):
    nlp = spacy.load(folder / pipeline)
    (task,) = components_of(nlp)
    (notes,) = folder.glob("negation.tsv" if task == "negation" else f"{task}.jsonl")
    records = annotate_records(nlp, list(read_records(notes, task=task))[:20])
    if task == "ordering":
        return [[r.head, r.tail, r.label, r.score] for record in records for r in record.relations]
    return [
        [item.start, item.end, item.label, item.negated, item.cue, item.score]
        for record in records
        for item in record.spans or record.times or record.events or ()
    ]


def fill(scratch):
    texts = {
        "negation": tiny.write_tsv(Path("negation.tsv"), tiny.marked_rows()),
        "time": tiny.write_jsonl(Path("time.jsonl"), tiny.time_notes()),
        "events": tiny.write_jsonl(Path("events.jsonl"), event_notes()),
        "ordering": tiny.write_jsonl(Path("ordering.jsonl"), ordered_notes()),
    }
    encoder = tiny.checkpoint(scratch / "encoder")
    for task, text in texts.items():
        source = Path("..", f"{task}-source")
        train(task, text, base=encoder, output=source, overrides=tiny.training(task))
        adapt(task, text, task, model=source)
        Path(f"{task}.cfg").write_bytes(find_recipe(task, "default").read_bytes())
    small = {"budget.max_members": 2, "report.write": False}
    for name, task, recipe in [
        ("ensemble", "negation", "blcufight-negation-2"),
        ("crf", "time", "ptst"),
    ]:
        adapt(task, texts[task], name, model=f"../{task}-source", recipe=recipe, overrides=small)
    compressing.FEWEST_INSTANCES = 30
    for method in ("int8", "student"):
        compress("negation/model", texts["negation"], method, method=method)
    query("negation/model", texts["negation"], "sheet.jsonl", size=4)
    rows = [json.loads(line) for line in Path("sheet.jsonl").read_text().splitlines()]
    for row in rows:
        row["spans"][0]["negated"] = True
    tiny.write_jsonl(Path("sheet.jsonl"), rows)
    expected = {pipeline: answers(Path(), pipeline) for pipeline in PIPELINES}
    Path("answers.json").write_text(json.dumps(expected))


def anonymous(entry):
    return entry.replace(uname="", gname="", mtime=0, deep=False)


def main(archive):
    with TemporaryDirectory() as scratch, tarfile.open(archive, "x:xz") as packed:
        kept = Path(scratch, "kept")
        kept.mkdir()
        with contextlib.chdir(kept):
            fill(Path(scratch))
        packed.add(kept, ".", filter=anonymous)


if __name__ == "__main__":
    main(sys.argv[1])
