"""A corpus, its two halves, and the runs on it."""

from __future__ import annotations

import hashlib
import resource
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from time import process_time
from typing import Any

import srsly

SOURCE = "dslim/bert-base-NER"
DOMAINS = [f"crossner-{name}" for name in ("ai", "literature", "music", "politics", "science")]
CORPORA = ["wnut17", "btc", *DOMAINS]
QUICK = {"hardware.mixed_precision": True, "report.write": False, "data.watched": 20}

Row = dict[str, Any]


@dataclass
class Corpus:
    name: str
    folder: Path
    output: Path

    def __post_init__(self) -> None:
        self.output.mkdir(parents=True, exist_ok=True)
        self.rows: list[Any] = list(srsly.read_jsonl(self.folder / f"{self.name}.jsonl"))

    def half(self, held_out: bool) -> list[Row]:
        digests = (hashlib.sha256(row["id"].encode()).digest() for row in self.rows)
        return [row for row, d in zip(self.rows, digests, strict=True) if d[0] % 2 == held_out]

    def text(self, size: int | None = None) -> Path:
        """Unlabelled sentences of the other half. Tweets are short, so they are twice as many."""
        rows = self.half(False)[: size or (150 if self.name in DOMAINS else 300)]
        return self.write("text", [{"id": row["id"], "text": row["text"]} for row in rows])

    def test(self) -> Path:
        # CrossNER's training sentences are the labels of the runs that have some.
        rows = [row for row in self.half(True) if "-train-" not in row["id"]]
        return self.write(self.name, rows[: 120 if self.name in DOMAINS else 400])

    def labels(self) -> Path:
        return self.write("labels", [row for row in self.rows if "-train-" in row["id"]][:100])

    def write(self, name: str, rows: list[Row]) -> Path:
        srsly.write_jsonl(path := self.output / f"{name}.jsonl", rows)
        return path

    def once(self, name: str, measure: Callable[[], Row]) -> Any:
        if not (path := self.output / f"{name}.json").exists():
            srsly.write_json(path, measure())
        return srsly.read_json(path)

    def score(self, pipeline: Path, mapped: bool) -> float:
        import spacy

        from sfda_spacy.workflows.evaluate import evaluate

        nlp: Any = spacy.load(pipeline)
        nlp.get_pipe("sfda_entities").labeller.model.mixed_precision = True
        label_map = self.folder / "label-maps.json" if mapped else None
        return evaluate(nlp, self.test(), label_map=label_map)["f1"]

    def adapt(self, name: str, recipe: str = "default", **arguments: Any) -> Path:
        from sfda_spacy.workflows.adapt.main import adapt

        settings: Row = {"model": SOURCE, "overrides": QUICK} | arguments
        adapt("entities", self.text(), self.output / name, recipe=recipe, force=True, **settings)
        return self.output / name / "model"

    def run(self, name: str, make: Callable[[], Path], mapped: bool = True) -> Row:
        """The F1 of the pipeline that `make` gives, and what it cost to make."""

        def measure() -> Row:
            start, pipeline = process_time(), make()
            seconds, peak = process_time() - start, resource.getrusage(resource.RUSAGE_SELF)
            f1 = self.score(pipeline, mapped)
            shutil.rmtree(pipeline.parent)
            return {"f1": f1, "seconds": seconds, "gigabytes": peak.ru_maxrss / 2**20}

        return self.once(name, measure)
