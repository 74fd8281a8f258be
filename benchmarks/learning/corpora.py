"""The pairs of corpora, their halves, and their source models."""

from __future__ import annotations

from pathlib import Path
from zlib import crc32

from sfda_spacy.core.records import Record
from sfda_spacy.formats import read_records

LANGUAGES = ("nubes-es", "e3c-es", "e3c-fr")
PAIRS = [
    *(f"{source}--{target}" for source in ("plain", "multilingual") for target in LANGUAGES),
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
    return root / (f"languages/{name}.jsonl" if name in LANGUAGES else f"negation/{name}.tsv")


def halves(root: Path, name: str) -> tuple[list[Record], list[Record]]:
    """The labelled records on which settings were chosen, and those that were held out."""
    records = list(read_records(path_of(root, name, "dev"), labels=True, task=task_of(name)))
    if name in LANGUAGES:
        odd = [crc32(str(record.id).split(":")[0].encode()) % 2 for record in records]
    else:
        odd = [number >= len(records) / 2 for number in range(len(records))]
    sides: tuple[list[Record], list[Record]] = [], []
    for record, side in zip(records, odd, strict=True):
        sides[side].append(record)
    return sides


def train_source(root: Path, name: str, base: str, output: Path, gpu_id: int) -> None:
    """Both multilingual models learn from hospital-notes, for four epochs."""
    from sfda_spacy.workflows.train import train

    from .plain import train_plain

    multilingual = name in ("plain", "multilingual")
    data = path_of(root, "hospital-notes" if multilingual else name)
    if name == "plain":
        negated = [label == "1" for label in data.with_suffix(".labels").read_text().split()]
        train_plain(data.read_text(encoding="utf-8").splitlines(), negated, base, output)
    else:
        overrides = {"training.epochs": 4.0} if multilingual else {}
        train(task_of(name), data, base=base, output=output, overrides=overrides, gpu_id=gpu_id)
