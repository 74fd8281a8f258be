"""A student of entities: a few narrowed layers of the teacher, taught with names swapped about."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from random import Random
from typing import Any

import numpy as np

from sfda_spacy.adaptation.compression.distillation import Distillation
from sfda_spacy.adaptation.compression.pruning import lowest_layers, narrow_tagger, trained
from sfda_spacy.adaptation.training.schedule import Schedule
from sfda_spacy.core.records import Instance, Scores
from sfda_spacy.models.device import BERT_FAMILY
from sfda_spacy.models.embedding import transformer_in

from .decoding import Decoding, best_entities

# Shares of the teacher's layers, and of the attention heads and hidden units in each.
_LAYERS, _HEADS, _UNITS = 1 / 2, 1 / 2, 0.16
# As fast, for an encoder whose layers cannot be narrowed.
_WHOLE_LAYERS = 1 / 6
_VARIANTS_FOR_EACH = 2
_SWAPPED_SHARE = 0.7
# A student is less sure than its teacher that "of" is no part of a name, so bonuses join too much.
_DECODING = {"link_bonus": 0.0, "edge_cost": 2.0, "inside_weight": 0.5}
_SCHEDULE = Schedule(
    epochs=3, learn_rate=4e-4, head_rate_factor=3, batch_size=8, min_steps=100, max_steps=2000
)

_NARROWED_SCHEDULE = replace(_SCHEDULE, learn_rate=1.5e-4, head_rate_factor=25)


class EntityDistillation(Distillation):
    hands_over = False

    def student(self, model: Any, labelled: Sequence[Instance], seed: int) -> Any:
        variants = _with_other_names(labelled, model.labels, Random(seed))
        examples = [*labelled, *islice(variants, _VARIANTS_FOR_EACH * len(labelled))]
        teacher: Any = transformer_in(model)
        if teacher.module.config.model_type not in BERT_FAMILY:
            return trained(lowest_layers(teacher, _WHOLE_LAYERS), examples, _SCHEDULE, seed)
        student = lowest_layers(teacher, _LAYERS)
        narrow_tagger(student, labelled, _HEADS, _UNITS, seed)
        return trained(student, examples, _NARROWED_SCHEDULE, seed)

    def adjust(self, labeller: Any) -> None:
        if _DECODING.keys() & labeller.trust.keys():
            labeller.trust = labeller.trust | _DECODING


def _with_other_names(
    labelled: Sequence[Instance], labels: Sequence[str], random: Random
) -> Iterator[Instance]:
    """Without end. A name brings its scores along, so the teacher is not asked again."""
    tables = [item.target for item in labelled if item.target is not None]
    found = best_entities([item.context for item in labelled], tables, labels, Decoding())
    holders = [(item, entities) for item, entities in zip(labelled, found, strict=True) if entities]
    names = defaultdict(list)
    for item, entities in holders:
        for entity in entities:
            names[entity.label].append(_part(item, entity.start, entity.end))
    while holders:
        item, entities = random.choice(holders)
        parts, reached = [], 0
        for entity in entities:
            if random.random() < _SWAPPED_SHARE:
                parts += [_part(item, reached, entity.start), random.choice(names[entity.label])]
                reached = entity.end
        texts, units, probs = zip(*parts, _part(item, reached, len(item.context)), strict=True)
        shifts = np.cumsum([0, *map(len, texts[:-1])])
        moved = np.concatenate([rows + shift for rows, shift in zip(units, shifts, strict=True)])
        yield Instance("".join(texts), target=Scores.of(moved, np.concatenate(probs)))


def _part(item: Instance, start: int, end: int) -> tuple[str, Any, Any]:
    assert item.target is not None
    rows = slice(*item.target.units[:, 0].searchsorted([start, end]))
    return item.context[start:end], item.target.units[rows] - start, item.target.probs[rows]
