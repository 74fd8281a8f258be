"""The demo's own steps: `find` on the example notes, and its bracketed corpus as JSONL."""

import json
import re
from pathlib import Path
from typing import Any

from .common import replacing, write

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
