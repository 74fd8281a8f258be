"""Cues with a direction and a reach, and the conventions that labels have shown."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from math import log1p
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.core.records import Instance, Offsets, Scores

from ..schema import validate
from ..tokens import fold
from .context import NUMBER, Context, contexts, cut
from .schema import CueEntry, CueFile, as_file, check_labels

# The log odds that a cue gives the word beside it, and those of a mention that no cue reaches.
ADJACENT, UNREACHED = 3.5, -2.4
_SUREST_MODEL = 4.0
_HEADER = """\
# Rules learnt from your text. Correct them, and pass this file back with `sfda adapt --induced`.
# A cue gives the mention beside it log odds of 3.5, which fall to 0 over `reach` tokens in its
# `direction`. Each stop on the way takes off its `cost`. The network's log odds are added, times
# `model_weight`. A convention comes from labels: it shifts the log odds where its words are in
# the mention, or are the cue. Beside written rules, cues count only where those read none.
"""


class Reading(NamedTuple):
    """The strongest cue of one label, and its log odds at the mention."""

    log_odds: float
    cue: CueEntry
    place: Offsets


@dataclass(frozen=True, eq=False)
class InducedCues:
    """For tasks that label mentions. The first of `labels` is the one that needs no cue."""

    labels: Sequence[str]
    file: CueFile

    @classmethod
    def from_data(cls, data: Mapping[str, Any], labels: Sequence[str], name: str) -> InducedCues:
        file = validate(CueFile, name, data)
        check_labels(name, "cues", file.cues, labels[1:])
        check_labels(name, "conventions", file.conventions, labels[1:])
        return cls(labels, file)

    def to_data(self) -> dict[str, Any]:
        return self.file.model_dump()

    def to_text(self) -> str:
        return as_file(_HEADER, self.to_data())

    def __len__(self) -> int:
        return len(self.file.cues) + len(self.file.conventions)

    @property
    def cues_follow(self) -> bool:
        """Whether the main cue, which is the first, stands after its mentions."""
        return bool(self.file.cues) and self.file.cues[0].direction == "backward"

    def changed(self, **sections: Any) -> InducedCues:
        return replace(self, file=self.file.model_copy(update=sections))

    def after(self, earlier: InducedCues | None) -> InducedCues:
        """These cues, with the conventions that were learnt before them."""
        return self.changed(conventions=earlier.file.conventions) if earlier else self

    def read(self, instances: Sequence[Instance]) -> list[dict[str, Reading]]:
        """For each instance, by label."""
        # Most sentences hold no cue, which a search shows sooner than cutting them does.
        cued = [self._may_hold_cue(fold(item.context)) is not None for item in instances]
        found = map(self._read, contexts(compress(instances, cued)))
        return [next(found) if is_cued else {} for is_cued in cued]

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        return _scores(instances, self._log_odds(instances))

    def blend(self, instances: Sequence[Instance], answers: Sequence[Scores]) -> list[Scores]:
        if not self.file.cues or not instances:
            return list(answers)
        model_log_odds = log_odds_of(answers).clip(-_SUREST_MODEL, _SUREST_MODEL)
        return _scores(
            instances, self._log_odds(instances) + self.file.model_weight * model_log_odds
        )

    def shifts(self, instances: Sequence[Instance], cues: Sequence[str]) -> NDArray[np.float64]:
        """What the conventions add to each label's log odds, given the cue behind each answer."""
        table = np.zeros((len(instances), len(self.labels)))
        for row, context, cue in zip(table, contexts(instances), cues, strict=True):
            for key in convention_keys(context, cue) & self._conventions.keys():
                row += self._conventions[key]
        return table

    def _log_odds(self, instances: Sequence[Instance]) -> NDArray[np.float64]:
        table = np.zeros((len(instances), len(self.labels)))
        table[:, 1:] = UNREACHED
        for row, readings in zip(table, self.read(instances), strict=True):
            for label, reading in readings.items():
                row[self.labels.index(label)] = reading.log_odds
        return table

    def _read(self, context: Context) -> dict[str, Reading]:
        found: dict[str, Reading] = {}
        if self._nearest_words.isdisjoint(context.words):
            return found
        for forward in (True, False):
            cost, passed = 0.0, set()
            for distance, at in enumerate(context.outwards(forward)):
                word = context.words[at]
                for words, cue in self._cues.get((forward, word), ()):
                    first = at + 1 - len(words) if forward else at
                    odds = ADJACENT * (1 - log1p(distance) / log1p(cue.reach)) - cost
                    best = found[cue.label].log_odds if cue.label in found else UNREACHED
                    if odds > best and context.words[first : first + len(words)] == words:
                        place = context.starts[first], context.ends[first + len(words) - 1]
                        found[cue.label] = Reading(odds, cue, place)
                if word not in passed:
                    cost += self._stops.get(word, 0.0)
                    passed.add(word)
        return found

    @cached_property
    def _cues(self) -> dict[tuple[bool, str], list[tuple[list[str], CueEntry]]]:
        """By direction, and by the word that is nearest to the mention."""
        cues = defaultdict(list)
        for cue in self.file.cues:
            words, forward = cut(cue.words)[0], cue.direction == "forward"
            cues[forward, words[-1 if forward else 0]].append((words, cue))
        return dict(cues)

    @cached_property
    def _nearest_words(self) -> frozenset[str]:
        return frozenset(word for _, word in self._cues)

    @cached_property
    def _may_hold_cue(self) -> Callable[[str], object]:
        words = (r"\d" if word == NUMBER else re.escape(word) for word in self._nearest_words)
        return re.compile("|".join(words) or "(?!)").search

    @cached_property
    def _stops(self) -> dict[str, float]:
        return {word: stop.cost for stop in self.file.stops for word in cut(stop.word)[0]}

    @cached_property
    def _conventions(self) -> dict[tuple[str, str], NDArray[np.float64]]:
        shifts: dict[tuple[str, str], Any] = defaultdict(lambda: np.zeros(len(self.labels)))
        for entry in self.file.conventions:
            key = entry.place, " ".join(cut(entry.words)[0])
            shifts[key][self.labels.index(entry.label)] += entry.shift
        return dict(shifts)


def convention_keys(context: Context, cue: str) -> set[tuple[str, str]]:
    """The mention, each of its words, and its cue if it has one."""
    keys = {("mention", words) for words in (*context.mention, " ".join(context.mention))}
    return keys | {("cue", " ".join(cut(cue)[0]))} if cue else keys


def log_odds_of(answers: Sequence[Scores]) -> NDArray[np.float64]:
    """Of each label against the first, for answers with one unit each."""
    logs = np.log(np.array([answer.probs[0] for answer in answers], dtype=float).clip(1e-6))
    return logs - logs[:, :1]


def _scores(instances: Sequence[Instance], log_odds: NDArray[np.float64]) -> list[Scores]:
    odds = np.exp(log_odds)
    probs = odds / odds.sum(axis=1, keepdims=True)
    return [Scores.of(item.focus[:1], [row]) for item, row in zip(instances, probs, strict=True)]
