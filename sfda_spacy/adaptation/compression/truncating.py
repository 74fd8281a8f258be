"""A student that is its teacher's own lowest layers, in int8.

Where most of the words to tag are new to a student, it needs more of the pretrained network than
the word vectors that the LSTM takes.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch

from sfda_spacy.core.records import Instance
from sfda_spacy.models.embedding import transformer_in
from sfda_spacy.models.int8 import Int8
from sfda_spacy.models.quantizing import quantize

from ..objectives.base import CrossEntropy
from ..training.loop import Schedule, fit


def lowest_layers(
    model: Any, one_in: int, lessons: Sequence[Instance], schedule: Schedule, seed: int
) -> Int8:
    """Keep one in `one_in` of the transformer's layers, and train them on `lessons`."""
    teacher: Any = transformer_in(model)
    student = teacher.copy()
    config, body = student.module.config, student.module.base_model
    config.num_hidden_layers = max(1, config.num_hidden_layers // one_in)
    layers = next(part for part in body.modules() if isinstance(part, torch.nn.ModuleList))
    del layers[config.num_hidden_layers :]
    student.mixed_precision = True
    fit(student, lessons, CrossEntropy(), schedule, seed=seed)
    return quantize(student)
