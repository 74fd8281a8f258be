"""One list of events, from the model's tags and what the rules make of each word."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from sfda_spacy.core.passages import passage_instances
from sfda_spacy.core.records import Annotation, Instance, Record, Scores
from sfda_spacy.rules.induced import blended

from .cues import Word, read
from .lexicon import GENRES, EventLexicon, genres_of, is_word, tokens_in
from .tags import EVENT, event_probs, on_tokens, with_event_probs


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
        is_event: Any = event_probs(scores, self.labels)
        if self.rules is not None:
            words = read(text, self.rules)
            is_event = expit(weights.odds(words, None if tags is None else is_event))
            is_event[["always" in word.cues for word in words]] = 1
            is_event[["never" in word.cues for word in words]] = 0
        is_event[[not is_word(text[start]) for start, _ in tokens]] = 0
        return with_event_probs(scores, is_event, self.labels, self.threshold)

    def _events(self, item: Instance, scores: Scores) -> list[Annotation]:
        is_event = event_probs(scores, self.labels)
        inner = scores.probs @ [label.startswith("I-") for label in self.labels] > 0
        events: list[Annotation] = []
        for at in np.flatnonzero((is_event >= self.threshold) & (is_event > 0)).tolist():
            start, end = (scores.units[at] + item.offset).tolist()
            score = round(float(is_event[at]), 6)
            if inner[at] and events:
                head = events.pop()
                start, score = head.start, min(score, head.score or score)
            events.append(Annotation(start, end, EVENT, score=score))
        return events


# For a model trained on news, which marks verbs whether or not the thing happened, and few nouns.
# Rounded from logistic regressions on the adaptation halves that docs/events.md describes.
SHIFTS: dict[str, dict[str, float]] = {
    "clinical": {
        **{"word": -1.0, "small": -3.0, "noun": -0.5, "past": 2.0, "passive": 2.0, "ing": 0.75},
        **{"term": 4.0, "drug": 3.5, "nominal": 2.5, "modifier": 1.5, "last": 1.5, "carrier": -3.0},
    },
    "story": {
        **{"word": -1.0, "small": -3.0, "noun": 0.5, "past": 0.25, "ing": 0.75, "infinitive": -1.0},
        **{"state": -1.5, "action": 1.25, "happening": 2.5},
        **{"after-modal": -2.25, "after-habit": -2.25, "after-negator": -1.5},
        **{"after-condition": -1.5, "after-to": -0.5, "after-relative": -0.5},
        **{"with-habit": -0.5, "with-present": -0.25, "with-moment": 0.5, "with-action": 0.5},
        **{"in-speech": -0.5, "in-long": -0.5, "in-question": -0.25},
    },
}
# The share of such a model's log odds that is taken off, because it is too sure outside news.
_SHRINKAGE = {"clinical": 0.6, "story": 0.5}
# The log odds that stand in for a model's where there is none.
DEFAULT_LOG_ODDS = {
    "word": -6.0,
    "past": 8.0,
    "passive": 7.5,
    "infinitive": 6.5,
    "plain-verb": 6.5,
    "ing": 5.0,
}
# A model's log odds are cut off here, so that strong cues can outvote it.
_SUREST = 7.0


@dataclass(frozen=True)
class Weights:
    """A factor on the model's log odds, and a shift for each cue."""

    model: float
    shifts: Mapping[str, float]

    @classmethod
    def of(cls, trust: Mapping[str, float]) -> Weights:
        """`trust` holds "GENRE.share", "rules_weight", and what labels corrected as "cue:NAME"."""
        weight, shrinkage = trust.get("rules_weight", 1.0), 0.0
        shifts: dict[str, float] = defaultdict(float)
        for genre in GENRES:
            share = weight * trust.get(f"{genre}.share", 0.0)
            shrinkage += share * _SHRINKAGE[genre]
            for cue, shift in SHIFTS[genre].items():
                shifts[cue] += share * shift
        for name, correction in trust.items():
            if name.startswith("cue:"):
                shifts[name.removeprefix("cue:")] += weight * correction
        return cls(1 - shrinkage, shifts)

    def odds(
        self, words: Sequence[Word], is_event: NDArray[np.float32] | None
    ) -> NDArray[np.float64]:
        """The joined log odds of each word, given the model's probabilities if there is a model."""
        own = (
            _summed(words, DEFAULT_LOG_ODDS)
            if is_event is None
            else logit(is_event.astype(np.float64))
        )
        return self.model * np.clip(own, -_SUREST, _SUREST) + _summed(words, self.shifts)


def _summed(words: Sequence[Word], shifts: Mapping[str, float]) -> NDArray[np.float64]:
    return np.array([sum(shifts.get(cue, 0.0) for cue in word.cues) for word in words], dtype=float)
