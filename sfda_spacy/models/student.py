"""A small model that hands the cases it is unsure of to the large one."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import srsly
import torch
from numpy.typing import NDArray

from sfda_spacy.core.docs import batches
from sfda_spacy.core.records import Instance, Offsets, Scores

from .int8 import Int8
from .lstm import Reading, StudentLSTM, read

_PIECES_AT_ONCE = 20_000


def confidences(answers: Sequence[Scores]) -> NDArray[np.float64]:
    """For each, the probability of the best label, on the unit where that is lowest."""
    lowest = np.ones(len(answers))
    if answers:
        owners = np.repeat(np.arange(len(answers)), [len(item.probs) for item in answers])
        np.minimum.at(lowest, owners, np.concatenate([item.probs for item in answers]).max(axis=1))
    return lowest


class Student:
    """Reads each distinct context once. Below a confidence of `sure`, `teacher` decides.

    Where rules or cues have a say too, the student's confidence does not show how close a decision
    is. A labeller of flags therefore asks `teacher` within `margin` log odds of its own threshold.
    """

    kind = "student"

    def __init__(
        self, reader: StudentLSTM, teacher: Int8, sure: float = 0.0, margin: float = 0.0
    ) -> None:
        self.reader, self.teacher = reader.eval(), teacher
        self.sure, self.margin = sure, margin

    @property
    def labels(self) -> list[str]:
        return self.teacher.labels

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        answers = self.guess(instances)
        if hard := np.flatnonzero(confidences(answers) < self.sure).tolist():
            deferred = self.teacher.predict([instances[index] for index in hard])
            for index, scores in zip(hard, deferred, strict=True):
                answers[index] = scores
        return answers

    def guess(self, instances: Sequence[Instance]) -> list[Scores]:
        """The small model's own answers."""
        asked: dict[str, list[Offsets]] = {}
        rows = []
        for item in instances:
            spans = asked.setdefault(item.context, [])
            rows.append(slice(len(spans), len(spans) + 1) if item.focus else slice(None))
            spans += item.focus[:1]
        by_mention = self.teacher.layout.reads_mentions
        readings = read(
            self.teacher.tokenizer, list(asked), list(asked.values()) if by_mention else None
        )
        tables = dict(zip(asked, self._score(readings), strict=True))
        return [
            table
            if len(asked[item.context]) < 2
            else Scores(table.units[row], table.probs[row], table.mask[row])
            for item, row in zip(instances, rows, strict=True)
            for table in [tables[item.context]]
        ]

    def to_disk(self, folder: Path) -> None:
        self.teacher.to_disk(folder)
        weights = safetensors.torch.save(self.reader.state_dict())
        (folder / "student.safetensors").write_bytes(weights)
        srsly.write_json(folder / "student.json", {"sure": self.sure, "margin": self.margin})

    @classmethod
    def from_disk(cls, folder: Path) -> Student:
        teacher = Int8.from_disk(folder)
        weights = safetensors.torch.load_file(folder / "student.safetensors")
        pieces, width = weights["table"].shape
        reader = StudentLSTM(pieces, width, len(teacher.labels), len(weights["head.0.bias"]))
        reader.load_state_dict(weights)
        settings: Any = srsly.read_json(folder / "student.json")
        return cls(reader, teacher, **settings)

    @torch.inference_mode()
    def _score(self, readings: list[Reading]) -> list[Scores]:
        tables = []
        for batch in batches(readings, len(readings), _PIECES_AT_ONCE, lambda one: len(one.ids)):
            probs = self.reader(batch).softmax(dim=1).numpy()
            counted = np.ones(len(probs), dtype=bool)
            start = 0
            for reading in batch:
                rows = slice(start, start := start + len(reading.units))
                tables.append(Scores(reading.units, probs[rows], counted[rows]))
        return tables
