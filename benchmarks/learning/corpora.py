"""The pairs of corpora, their halves, and their source models."""

from __future__ import annotations

from pathlib import Path

from sfda_spacy.core.records import Record
from sfda_spacy.formats import read_records

PAIRS = [
    "case-reports--hospital-notes",
    "hospital-notes--case-reports",
    "abstracts--hospital-notes",
    "hospital-notes--abstracts",
    "news--food-security",
]


def task_of(name: str) -> str:
    return "time" if name.startswith(("news", "food-security")) else "negation"


def path_of(root: Path, name: str, part: str = "unlabelled") -> Path:
    if task_of(name) == "time":
        return root / "time" / name / ("" if name == "news" else part)
    return root / f"negation/{name}.tsv"


def halves(root: Path, name: str) -> tuple[list[Record], list[Record]]:
    """The labelled records on which settings were chosen, and those that were held out."""
    records = list(read_records(path_of(root, name, "dev"), labels=True, task=task_of(name)))
    middle = (len(records) + 1) // 2
    return records[:middle], records[middle:]


def train_source(root: Path, name: str, base: str, output: Path, gpu_id: int) -> None:
    from sfda_spacy.workflows.train import train

    train(task_of(name), path_of(root, name), base=base, output=output, gpu_id=gpu_id)
