"""How a tagger mostly tags each word of a corpus, as a second opinion on each single place."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sfda_spacy.core.records import Instance, Scores

from ..schema import validate
from ..tokens import fold
from .schema import WordFile, as_file, check_labels

OUTSIDE = "O"
_HEADER = """\
# Words learnt from your text. Correct them, and pass this file back with `sfda adapt --induced`.
# `share` is how often the model gave the word its `label`. The model's answer at each place is
# averaged with it, and has the weight `model_weight`. A share of 1 or 0 is final.
"""


@dataclass(frozen=True, eq=False)
class InducedWords:
    """For tasks that tag text. `labels` are BIO tags."""

    labels: Sequence[str]
    file: WordFile

    @classmethod
    def from_data(cls, data: Mapping[str, Any], labels: Sequence[str], name: str) -> InducedWords:
        file = validate(WordFile, name, data)
        check_labels(name, "words", file.words, labels)
        return cls(labels, file)

    def to_data(self) -> dict[str, Any]:
        return self.file.model_dump()

    def to_text(self) -> str:
        return as_file(_HEADER, self.to_data())

    def __len__(self) -> int:
        return len(self.file.words)

    def after(self, earlier: InducedWords | None) -> InducedWords:
        return self

    def blend(self, instances: Sequence[Instance], answers: Sequence[Scores]) -> list[Scores]:
        blended = []
        for instance, answer in zip(instances, answers, strict=True):
            words, scores = by_word(instance.context, answer)
            for probs, word in zip(scores.probs, words, strict=True):
                if word in self._votes:
                    weight, vote = self._votes[word]
                    probs[:] = weight * probs + (1 - weight) * vote
            blended.append(scores)
        return blended

    @cached_property
    def _votes(self) -> dict[str, tuple[float, Any]]:
        """The model's weight at each word, and the list's own probabilities."""
        tags, outside = np.eye(len(self.labels)), self.labels.index(OUTSIDE)
        return {
            fold(entry.word): (
                0.0 if entry.share in (0, 1) else self.file.model_weight,
                entry.share * tags[self.labels.index(entry.label)]
                + (1 - entry.share) * tags[outside],
            )
            for entry in self.file.words
        }


def by_word(text: str, scores: Scores) -> tuple[list[str], Scores]:
    """A run of letters takes the scores of its first piece. Digits stay apart, as dates need."""
    units = scores.units
    opens = np.ones(len(units) + 1, dtype=bool)
    touching = np.flatnonzero(units[1:, 0] == units[:-1, 1]) + 1
    opens[touching] = [not text[at - 1 : at + 1].isalpha() for at in units[touching, 0].tolist()]
    edges = np.flatnonzero(opens)
    firsts, folded = edges[:-1], fold(text)
    units = np.column_stack([units[firsts, 0], units[edges[1:] - 1, 1]])
    words = [folded[start:end] for start, end in units.tolist()]
    return words, Scores(units, scores.probs[firsts], scores.mask[firsts])
