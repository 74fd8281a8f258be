"""Training an LSTM on a teacher's probabilities."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import torch
from torch import nn

from sfda_spacy.core.console import progress
from sfda_spacy.core.records import Instance
from sfda_spacy.models import bio
from sfda_spacy.models.int8 import Int8
from sfda_spacy.models.lstm import WIDTH, Reading, StudentLSTM, read
from sfda_spacy.models.student import Student

from ..training.loop import Schedule
from .gating import MIN_DOCUMENTS

_BATCH = 32
_BATCHES_IN_POOL = 16
_DROPOUT = 0.15
# How often a common piece is shown as a rare one is: with its pretrained vector alone.
_FORGETTING = 0.15
_AXES = 256
# Adam moves every weight alike, and the projection has many inputs.
_PROJECTION_RATE = 0.1


@dataclass(frozen=True, slots=True, eq=False)
class Lesson:
    reading: Reading
    targets: Any


def lessons(teacher: Int8, labelled: Sequence[Instance]) -> list[Lesson]:
    """One lesson for each distinct context, with the targets of all instances that share it."""
    targets = defaultdict(list)
    for item in labelled:
        if item.target is not None and len(item.target.units):
            targets[item.context].append(item.target)
    if teacher.layout.reads_mentions:
        spans = [np.concatenate([one.units for one in same]) for same in targets.values()]
        probs = [np.concatenate([one.probs for one in same]) for same in targets.values()]
        return list(map(Lesson, read(teacher.tokenizer, list(targets), spans), probs))
    return [
        Lesson(reading, bio.align(same[0], reading.units, teacher.labels).probs)
        for reading, same in zip(
            read(teacher.tokenizer, list(targets)), targets.values(), strict=True
        )
    ]


def common_pieces(teacher: Int8, own: Sequence[Instance], public: Sequence[str]) -> list[int]:
    """The pieces whose vectors may be trained: those of several documents, or of `public` words.

    All others keep their pretrained vectors, so the table shows no word of a single document.
    """
    texts = {item.context: item.document for item in own}
    whole = [[(0, 1)]] * (len(texts) + len(public)) if teacher.layout.reads_mentions else None
    readings = read(teacher.tokenizer, [*texts, *public], whole)
    pairs = {
        (piece, document)
        for reading, document in zip(readings, texts.values(), strict=False)
        for piece in reading.ids.tolist()
    }
    counts = Counter(piece for piece, _ in pairs)
    named = {piece for reading in readings[len(texts) :] for piece in reading.ids.tolist()}
    return sorted(named | {piece for piece, count in counts.items() if count >= MIN_DOCUMENTS})


def train_student(
    teacher: Int8,
    embeddings: torch.Tensor,
    common: Sequence[int],
    courses: Sequence[tuple[Sequence[Lesson], Schedule]],
    seed: int,
    width: int = WIDTH,
    temperature: float = 1.0,
) -> Student:
    """Train on each course in turn. `embeddings` is the teacher's table of word pieces."""
    random = np.random.default_rng(seed)
    plan = [(taught, plan, plan.steps(-(-len(taught) // _BATCH))) for taught, plan in courses]
    with torch.random.fork_rng([]), progress("Training", sum(p[2] for p in plan)) as advance:
        torch.manual_seed(seed)
        table = _Table(embeddings, common, width)
        reader = StudentLSTM(len(embeddings), len(table.projection.T), len(teacher.labels), width)
        weights = [*reader.parameters(), *table.parameters()]
        for taught, schedule, steps in plan:
            optimizer = torch.optim.AdamW(weights, weight_decay=schedule.weight_decay, fused=True)
            for step, batch in enumerate(islice(_batches(taught, random), steps if taught else 0)):
                optimizer.param_groups[0]["lr"] = schedule.rate(step, steps)
                logits = reader([lesson.reading for lesson in batch], table)
                targets = torch.from_numpy(np.concatenate([lesson.targets for lesson in batch]))
                targets = nn.functional.normalize(targets ** (1 / temperature), p=1)
                nn.functional.cross_entropy(logits, targets).backward()
                nn.utils.clip_grad_norm_(weights, 1.0, foreach=True)
                optimizer.step()
                optimizer.zero_grad()
                advance(1)
    reader.table.copy_(table.merged())
    for weight in reader.head[-1].parameters():
        weight.data *= temperature
    return Student(reader, teacher)


class _Table(nn.Module):
    """A trained projection of the teacher's vectors, plus a trained shift for the common pieces.

    It starts as their main axes. Unlike a shift, what it learns carries over to unseen words.
    """

    def __init__(self, embeddings: torch.Tensor, common: Sequence[int], width: int) -> None:
        super().__init__()
        centred = nn.functional.normalize(embeddings - embeddings.mean(dim=0), dim=1)
        reduced = centred @ torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -_AXES:]
        self.pretrained = 0.5 * reduced / reduced.std(dim=0).clamp(min=1e-3)
        self.projection = nn.Parameter(torch.eye(reduced.shape[1])[:, -width:] / _PROJECTION_RATE)
        self.slots = torch.zeros(len(embeddings), dtype=torch.long)
        self.slots[list(common)] = torch.arange(1, len(common) + 1)
        self.shifts = nn.Embedding(len(common) + 1, len(self.projection.T), padding_idx=0)
        nn.init.zeros_(self.shifts.weight)

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        slots = self.slots[ids] * (torch.rand(ids.shape) > _FORGETTING)
        vectors = self._projected(nn.functional.embedding(ids, self.pretrained)) + self.shifts(
            slots
        )
        # One mask for each text is far cheaper to draw than one for each piece.
        return vectors * nn.functional.dropout(torch.ones_like(vectors[:, :1]), _DROPOUT)

    def merged(self) -> torch.Tensor:
        return (self._projected(self.pretrained) + self.shifts.weight[self.slots]).detach()

    def _projected(self, vectors: torch.Tensor) -> torch.Tensor:
        return vectors @ (_PROJECTION_RATE * self.projection)


def _batches(taught: Sequence[Lesson], random: np.random.Generator) -> Any:
    while True:
        order = random.permutation(len(taught)).tolist()
        batches = []
        for start in range(0, len(order), _BATCH * _BATCHES_IN_POOL):
            pool = [taught[index] for index in order[start : start + _BATCH * _BATCHES_IN_POOL]]
            pool.sort(key=lambda lesson: len(lesson.reading.ids))
            batches += [pool[at : at + _BATCH] for at in range(0, len(pool), _BATCH)]
        yield from (batches[index] for index in random.permutation(len(batches)))
