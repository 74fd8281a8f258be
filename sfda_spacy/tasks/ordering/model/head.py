"""From event vectors to the order of pairs.

Each event gets a distribution over six stretches of a coarse timeline, and a table gives the order
of two stretches. What is learnt is thus mostly about single events, so it holds at any distance.
"""

from __future__ import annotations

from itertools import combinations_with_replacement

import numpy as np
import torch
from numpy.typing import NDArray

from sfda_spacy.core.records import CONVERSE_ORDER, ORDER_LABELS, Instance
from sfda_spacy.models.batching import Ids

from .instances import sentences_of

BEFORE, AFTER, INCLUDES, IS_INCLUDED, SIMULTANEOUS = range(len(ORDER_LABELS))
CONVERSE = tuple(ORDER_LABELS.index(CONVERSE_ORDER[label]) for label in ORDER_LABELS)
_PAST, _PRESENT, _FUTURE = range(3)
_STRETCHES = list(combinations_with_replacement((_PAST, _PRESENT, _FUTURE), 2))
_CLUES = 5
_STEM = 4
_INPUT_LENGTH = 3.0
_PRIOR_STRENGTH = 4.0
# How hard training pulls each weight back to where it started. Biases and the table are free.
_PULLS = {"leanings.weight": 1.0, "stretches.weight": 0.2, "clues.weight": 0.3}


def clues(instance: Instance, pairs: Ids) -> NDArray[np.float32]:
    """For pairs with head < tail: how far apart they are, and whether they are the same word."""
    places = sentences_of(instance)
    words = [instance.context[start:end].lower()[:_STEM] for start, end in instance.focus]
    stems = np.unique(words, return_inverse=True)[1]
    heads, tails = pairs.T
    apart = np.abs(places[tails] - places[heads])
    columns = [apart == 0, apart == 1, np.log1p(apart) / 2, tails - heads == 1]
    return np.stack([*columns, stems[heads] == stems[tails]], axis=1, dtype=np.float32)


class PairHead(torch.nn.Module):
    """All weights start at zero, which leaves the plain meaning of the stretches."""

    mean: torch.Tensor
    spread: torch.Tensor
    prior: torch.Tensor
    converse: torch.Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        labels, count = len(CONVERSE), len(_STRETCHES)
        self.stretches = torch.nn.Linear(width, count)
        self.leanings = torch.nn.Linear(width, labels, bias=False)
        self.clues = torch.nn.Linear(_CLUES, labels)
        self.table = torch.nn.Parameter(torch.zeros(labels, count, count))
        for weight in self.parameters():
            torch.nn.init.zeros_(weight)
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))
        self.register_buffer("prior", _prior())
        self.register_buffer("converse", torch.tensor(CONVERSE), persistent=False)
        # The trainer looks here for an encoder to tune. This model's is frozen, and kept apart.
        self.base_model = torch.nn.Identity()

    def get_input_embeddings(self) -> torch.nn.Module:
        return self.base_model

    def standardize_on(self, vectors: torch.Tensor) -> None:
        """A few of an encoder's dimensions are far larger than the rest, and would drown them."""
        self.mean = vectors.mean(dim=0)
        spread = vectors.std(dim=0, correction=0)
        self.spread = spread.clamp(min=0.1 * float(spread.mean()) + 1e-6)

    def forward(
        self, vectors: torch.Tensor, pairs: torch.Tensor, clues: torch.Tensor
    ) -> torch.Tensor:
        """Logits for `pairs`, which index `vectors`."""
        heads, tails = pairs.T
        inputs = (vectors - self.mean) * (_INPUT_LENGTH / len(self.mean) ** 0.5 / self.spread)
        stretches, leanings = self.stretches(inputs).softmax(dim=1), self.leanings(inputs)
        table = self.prior + self.table + self.table[self.converse].transpose(1, 2)
        ahead = torch.einsum("es,lst->elt", stretches, table.softmax(dim=0))
        ends = ahead.index_select(0, heads) * stretches.index_select(0, tails)[:, None]
        leaning = leanings.index_select(0, heads) + leanings[:, self.converse].index_select(
            0, tails
        )
        return ends.sum(dim=2).log() + leaning + self.clues(clues)

    def distance(self, other: PairHead) -> torch.Tensor:
        """The weighted squared distance between two heads."""
        return sum(
            pull * (self.get_parameter(name) - other.get_parameter(name).detach()).square().sum()
            for name, pull in _PULLS.items()
        )


def _prior() -> torch.Tensor:
    table = torch.zeros(len(CONVERSE), len(_STRETCHES), len(_STRETCHES))
    for one, (start, end) in enumerate(_STRETCHES):
        for other, (other_start, other_end) in enumerate(_STRETCHES):
            if one == other:
                # The present is short. Two events in a longer stretch can lie in any order.
                table[SIMULTANEOUS, one, other] = start == end == _PRESENT
            elif start <= other_start and end >= other_end:
                table[INCLUDES, one, other] = 1
            elif start >= other_start and end <= other_end:
                table[IS_INCLUDED, one, other] = 1
            else:
                apart = end < other_start or other_end < start
                table[BEFORE if start < other_start else AFTER, one, other] = 1 if apart else 0.5
    return _PRIOR_STRENGTH * table
