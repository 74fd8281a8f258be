"""A compressed pipeline's F1 and speed, against those of the pipeline that it came from."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import spacy

from sfda_spacy import evaluate
from sfda_spacy.core.passages import dedup_key
from sfda_spacy.core.pipelines import components_of, tasks_of
from sfda_spacy.core.records import Instance, Record, Scores
from sfda_spacy.formats import read_records, write_records
from sfda_spacy.inference import annotate_records
from sfda_spacy.workflows.compress import agreement, compress

from .timing import seconds

FITTED_SHARE = 0.6


class _Cached:
    """Spares the large model a second pass when its answers are scored."""

    def __init__(self, model: Any) -> None:
        self._model, self.labels = model, model.labels
        self._known: dict[Any, Scores] = {}

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        new = [item for item in instances if item.key not in self._known]
        self._known.update(zip((item.key for item in new), self._model.predict(new), strict=True))
        return [self._known[item.key] for item in instances]


def measure(
    name: str, pipeline: Path, gold: Path, work: Path, text: Path | None = None
) -> dict[str, Any]:
    """Without `text`, the student is fitted on the first part of `gold` and scored on the rest."""
    folder = work / name
    if (result := folder / "result.json").exists():
        return json.loads(result.read_text())
    folder.mkdir(parents=True, exist_ok=True)
    original = spacy.load(pipeline)
    (task,) = tasks_of(original)
    scored = list(read_records(gold, task=task.name, labels=True))
    if text is None:
        cut = int(FITTED_SHARE * len(scored))
        fitted, scored = scored[:cut], scored[cut:]
    else:
        fitted = list(read_records(text, task=task.name))
    unseen = {dedup_key(record.text) for record in scored}
    fitted = [record for record in fitted if dedup_key(record.text) not in unseen]
    write_records(fitted, folder / "fitted.jsonl", "jsonl")
    write_records(scored, folder / "scored.jsonl", "jsonl")
    if not (folder / "student").exists():
        compress(pipeline, folder / "fitted.jsonl", folder / "student", method="student")
    student = spacy.load(folder / "student")
    asked = [task.without_labels(record) for record in scored]
    answers: dict[Any, list[Record]] = {}

    def annotate(nlp: Any, records: Sequence[Record]) -> None:
        answers[nlp] = list(annotate_records(nlp, records))

    labeller = components_of(original)[task.name].labeller
    labeller.model = _Cached(labeller.model)
    slow = seconds({0: partial(annotate, original, asked)}, passes=1)[0]
    fast = seconds({0: partial(annotate, student, asked)}, passes=3)[0]
    row = {
        "Pipeline": name,
        "F1": evaluate(original, folder / "scored.jsonl")["f1"],
        "Student's F1": evaluate(student, folder / "scored.jsonl")["f1"],
        "F1 between them": agreement(task.name, answers[original], answers[student]).f1,
        "Speed-up": f"{slow / fast:.0f} ×",
    }
    result.write_text(json.dumps(row))
    return row
