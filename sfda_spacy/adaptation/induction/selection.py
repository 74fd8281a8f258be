"""Choosing the few phrases that explain a model's answers.

The model is taken to be a noisy OR of cues. It reacts to each with some `strength`, less at a
distance, and also on the wrong side, because models that cross languages are vague about scope.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations
from math import exp, log1p
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.rules.induced.context import (
    ANY_LETTERS,
    LINE_BREAK,
    Context,
    cut,
    is_unspaced,
    spelt,
)
from sfda_spacy.rules.induced.cues import ADJACENT

Floats = NDArray[np.float64]
# A phrase, and whether it reaches forwards.
Cue = tuple[str, bool]

# Before anything is learnt: log odds fall by this much for each log token, and at punctuation.
DECAY = 1.5
PUNCTUATION = dict.fromkeys(",，、،", 1.0) | dict.fromkeys(".;:()?!。．；：（）।؛؟", 3.0)
PUNCTUATION[LINE_BREAK] = 3.0
_WRONG_SIDE = 0.5
_STRENGTHS = np.array([0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 1.0])
# In log likelihood: what a cue must add. The more the model reacts to it alone, the less that is.
_REACTIONS, _MIN_GAINS = (0.4, 0.55, 0.8), (20.0, 5.0, 1.0)
_MOST_CANDIDATES, _MOST_CUES = 200, 40
# A phrase is no cue of its own if a part of it has this share of its reaction.
_AS_STRONG = 0.9
_LONGEST_UNSPACED, _STEM, _ENDING = 4, 6, 4


class Evidence(NamedTuple):
    """`reaction` is the model's to the phrase alone, from 0 to 1."""

    strength: float
    gain: float
    reaction: float


def phrases(words: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """What could be a cue, with its first and last token: a token, a stem, an ending, two words, an
    abbreviation with full stops, or a few characters of a script without spaces.
    """
    for at, word in enumerate(words):
        yield at, at, word
        if not word[0].isalpha():
            continue
        unspaced = bool(is_unspaced(word))
        for last in range(at + 1, min(len(words), at + (_LONGEST_UNSPACED if unspaced else 2))):
            if not words[last][0].isalpha() or bool(is_unspaced(words[last])) != unspaced:
                break
            yield at, last, spelt(words[at : last + 1])
        following = words[at + 1 : at + 4]
        if len(word) <= 2 and following[::2] == [".", "."] and following[1].isalpha():
            yield at, at + 3, spelt(words[at : at + 4])
        # A character of Hangul is a syllable.
        stem, ending = (2, 2) if "\uac00" <= word[0] <= "\ud7a3" else (_STEM, _ENDING)
        if len(word) >= stem:
            yield at, at, word[:stem] + ANY_LETTERS
        if len(word) > ending:
            yield at, at, ANY_LETTERS + word[-ending:]


class Neighbours:
    """The `allowed` phrases near each mention, and how fully each would reach it as a cue.

    `places` has, for each cue, the mentions' rows with its distance from them in tokens. `forms`
    has the words that a stem or an ending stands for.
    """

    def __init__(self, contexts: Sequence[Context], allowed: Collection[str]) -> None:
        self.contexts = contexts
        self.places: dict[Cue, list[tuple[int, int]]] = defaultdict(list)
        self.forms: dict[str, Counter[str]] = defaultdict(Counter)
        near: dict[str, dict[int, list[float]]] = defaultdict(dict)
        # Mentions of one sentence share their list of words.
        edges = {id(c.words): c.words for c in contexts}
        indexes = {key: self._by_edge(words, allowed) for key, words in edges.items()}
        for row, context in enumerate(contexts):
            for forward in (False, True):
                cost, index = 0.0, indexes[id(context.words)]
                for distance, at in enumerate(context.outwards(forward)):
                    reached = 1 / (1 + exp(DECAY * log1p(distance) + cost - ADJACENT))
                    for phrase in index.get((at, forward), ()) if reached > 0.01 else ():
                        sides = near[phrase].setdefault(row, [0.0, 0.0])
                        sides[forward] = max(sides[forward], reached)
                        self.places[phrase, forward].append((row, distance))
                    cost += PUNCTUATION.get(context.words[at], 0.0)
        self.exposures: dict[Cue, tuple[Any, Floats]] = {}
        for phrase, found in near.items():
            rows, table = np.array(list(found)), np.array(list(found.values()))
            for forward in (False, True):
                if (phrase, forward) in self.places and len(self.forms.get(phrase, "..")) > 1:
                    sides_count = [_WRONG_SIDE, 1] if forward else [1, _WRONG_SIDE]
                    self.exposures[phrase, forward] = rows, (table * sides_count).max(axis=1)

    def _by_edge(
        self, words: Sequence[str], allowed: Collection[str]
    ) -> dict[tuple[int, bool], list[str]]:
        """Phrases by their token that faces a mention, and by direction."""
        index = defaultdict(list)
        for first, last, phrase in phrases(words):
            if phrase in allowed and (words[first][0].isalpha() or phrase == "?"):
                index[last, True].append(phrase)
                index[first, False].append(phrase)
                if ANY_LETTERS in phrase:
                    self.forms[phrase][words[first]] += 1
        return index


class Selection:
    """Greedy, and a cue leaves when others explain it."""

    def __init__(self, neighbours: Neighbours, targets: Floats, weights: Floats) -> None:
        self._exposures, self._targets, self._weights = neighbours.exposures, targets, weights
        self._chosen: dict[Cue, tuple[float, float]] = {}
        self._background = background_rate(targets)
        sentences = np.array([id(context.words) for context in neighbours.contexts])
        missed = self._missed_without(None)
        gains = {
            cue: self._fitted(cue, missed)[1]
            for cue, (rows, _) in self._exposures.items()
            if len(set(sentences[rows[targets[rows] > 0.4]].tolist())) >= 2
        }
        likeliest = sorted((c for c in gains if gains[c] > 1), key=lambda c: (-gains[c], c))
        self.candidates = likeliest[:_MOST_CANDIDATES]

    def choose(self, reactions: Mapping[Cue, float]) -> dict[Cue, Evidence]:
        """Without `reactions`, the model could not be asked about phrases alone."""
        chosen = self._chosen
        usual = 0.0 if reactions else _REACTIONS[1]
        needed = {
            cue: float(np.interp(reaction, _REACTIONS, _MIN_GAINS))
            for cue in self.candidates
            if (reaction := reactions.get(cue, usual)) >= _REACTIONS[0]
            and not any(reactions.get(part, 0) > _AS_STRONG * reaction for part in _parts(cue))
        }
        candidates = list(needed)
        for _ in range(_MOST_CUES):
            missed = self._missed_without(None)
            fits = {c: fit for c in candidates if (fit := self._fitted(c, missed))[1] >= needed[c]}
            if not fits:
                break
            best = max(fits, key=lambda cue: fits[cue][1] * _preference(cue[0]) / needed[cue])
            chosen[best] = fits[best]
            candidates = [cue for cue in fits if cue[0] != best[0]]
            for cue in list(chosen):
                chosen[cue] = self._fitted(cue, self._missed_without(cue))
                if chosen[cue][1] < needed[cue] / 2:
                    del chosen[cue]
        return {cue: Evidence(*fit, reactions.get(cue, 0)) for cue, fit in chosen.items()}

    def _fitted(self, cue: Cue, missed: Floats) -> tuple[float, float]:
        rows, exposure = self._exposures[cue]
        targets = self._targets[rows]
        with_cue = _likelihood(targets, missed[rows] * (1 - _STRENGTHS[:, None] * exposure))
        gains = (with_cue - _likelihood(targets, missed[rows])) @ self._weights[rows]
        return float(_STRENGTHS[gains.argmax()]), float(gains.max())

    def _missed_without(self, left_out: Cue | None) -> Floats:
        missed = np.full(len(self._targets), 1 - self._background)
        for cue, (strength, _) in self._chosen.items():
            if cue != left_out:
                missed[self._exposures[cue][0]] *= 1 - strength * self._exposures[cue][1]
        return missed


def background_rate(targets: Floats) -> float:
    low = targets[targets < 0.5]
    return max(0.01, float(low.mean())) if len(low) else 0.01


def _parts(cue: Cue) -> list[Cue]:
    words = cut(cue[0])[0]
    if ANY_LETTERS in words or len(words) == 1:
        return []
    spans = combinations(range(len(words) + 1), 2)
    return [(spelt(words[a:b]), cue[1]) for a, b in spans if b - a < len(words)]


def _preference(phrase: str) -> float:
    """A plain word is easier to read than a part of one, and serves more sentences than two."""
    return 0.85 if ANY_LETTERS in phrase or " " in phrase else 1.0


def _likelihood(targets: Floats, missed: Floats) -> Floats:
    found = (1 - missed).clip(1e-4, 0.97)
    return targets * np.log(found) + (1 - targets) * np.log(1 - found)
