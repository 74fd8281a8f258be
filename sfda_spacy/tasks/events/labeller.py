"""One list of events, from the model's tags and what the rules make of each word."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy.special import expit

from sfda_spacy.core.passages import passage_instances
from sfda_spacy.core.records import Annotation, Instance, Record, Scores
from sfda_spacy.rules.induced import blended

from .odds import Weights
from .rules import GENRES, EventLexicon, genres_of, is_word, read, tokens_in
from .tags import EVENT, event_chances, on_tokens, with_chances


@dataclass
class EventsLabeller:
    """Decides word by word. The rules' cues shift the model's odds, by the text's genre.

    Where `trust` does not fix the genre, as adaptation does, each text's own words decide it.
    """

    model: Any
    rules: EventLexicon | None
    labels: Sequence[str]
    trust: dict[str, float] = field(default_factory=dict)
    threshold: float = 0.5
    induced: Any = None
    rules_shift_odds = True

    def label(self, records: Sequence[Record]) -> list[Record]:
        found: list[list[Annotation]] = [[] for _ in records]
        weights = [self._weights(record.text) for record in records]
        instances = [i for n, r in enumerate(records) for i in passage_instances(r, n)]
        for item, tags in zip(instances, self._tags(instances), strict=True):
            number = item.document or 0
            found[number] += self._events(item, self._joined(item.context, tags, weights[number]))
        return [replace(r, events=tuple(e)) for r, e in zip(records, found, strict=True)]

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        """Probabilities for each word and sign."""
        return [
            self._joined(item.context, tags, self._weights(item.context))
            for item, tags in zip(instances, self._tags(instances), strict=True)
        ]

    def groups(self, instances: Sequence[Instance]) -> list[str]:
        if self.rules is None:
            return ["none"] * len(instances)
        found = ({c for w in read(i.context, self.rules) for c in w.cues} for i in instances)
        return ["likely" if cues & {"always", "term", "action"} else "none" for cues in found]

    def _tags(self, instances: Sequence[Instance]) -> Sequence[Scores | None]:
        model = blended(self.model, self.induced)
        return model.predict(instances) if model else [None] * len(instances)

    def _weights(self, text: str) -> Weights:
        if self.rules is None or any(f"{genre}.share" in self.trust for genre in GENRES):
            return Weights.of(self.trust)
        shares = {f"{name}.share": share for name, share in genres_of([text], self.rules).items()}
        return Weights.of(shares | self.trust)

    def _joined(self, text: str, tags: Scores | None, weights: Weights) -> Scores:
        tokens = tokens_in(text)
        scores = on_tokens(tags, tokens, self.labels)
        chances: Any = event_chances(scores, self.labels)
        if self.rules is not None:
            words = read(text, self.rules)
            chances = expit(weights.odds(words, None if tags is None else chances))
            chances[["always" in word.cues for word in words]] = 1
            chances[["never" in word.cues for word in words]] = 0
        chances[[not is_word(text[start]) for start, _ in tokens]] = 0
        return with_chances(scores, chances, self.labels, self.threshold)

    def _events(self, item: Instance, scores: Scores) -> list[Annotation]:
        chances = event_chances(scores, self.labels)
        inner = scores.probs @ [label.startswith("I-") for label in self.labels] > 0
        events: list[Annotation] = []
        for at in np.flatnonzero((chances >= self.threshold) & (chances > 0)).tolist():
            start, end = (scores.units[at] + item.offset).tolist()
            score = round(float(chances[at]), 6)
            if inner[at] and events:
                head = events.pop()
                start, score = head.start, min(score, head.score or score)
            events.append(Annotation(start, end, EVENT, score=score))
        return events
