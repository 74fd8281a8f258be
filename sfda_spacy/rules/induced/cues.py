"""Cues with a direction and a reach, headings, and the conventions that labels have shown."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import compress
from math import log1p
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sfda_spacy.core.records import Instance, Offsets, Scores

from ..schema import validate
from ..tokens import fold
from .context import (
    ANY_LETTERS,
    LINE_BREAK,
    NUMBER,
    Context,
    contexts,
    cut,
    section_at,
    sections,
    spelt,
)
from .conventions import AFTER, BEFORE, Conventions
from .flags import Flags, Table, log_odds, probability
from .labelled import LabelledRows, check_flags
from .schema import CueEntry, CueFile, as_file, check_labels

# The log odds that a cue gives the word beside it, and a mention that it does not reach.
ADJACENT, UNREACHED = 3.5, -2.4
_SUREST_MODEL = 4.0
_WORDS_REMEMBERED = 50_000
_HEADER = """\
# Rules learnt from your text. Correct them, and pass this file to `sfda find --rules` or to
# `sfda adapt --induced`.
#
# A cue gives its label to the mentions that stand after it (forward) or before it (backward), up to
# `reach` words away. A * stands for the rest of a word. A heading gives its label to its section.
# A stop between a cue and a mention shortens the reach: at a `cost` of 3.5 no cue gets past it.
# `model_weight` is how much the network counts beside the cues, and `log_odds_without_cue` is what
# it has to overcome to set a label that no cue reaches. Beside written rules, cues count only
# where those read none.
#
# A convention comes from your labels. It adds `shift` to the log odds of its label where its words
# stand `before` or `after` a mention within `reach`, are the rules' `cue`, or name the `section`.
# `labelled` holds your labelled rows as hashes, so that each keeps the answer that it was given.
"""


class Reading(NamedTuple):
    """The strongest cue or heading of one label, and its log odds at the mention."""

    log_odds: float
    words: str
    place: Offsets


Readings = dict[str, Reading]


@dataclass(frozen=True, eq=False)
class InducedCues:
    """For tasks that label mentions. Each label but the first is a flag, with cues of its own."""

    flags: Flags
    file: CueFile

    @classmethod
    def from_data(cls, data: Mapping[str, Any], flags: Flags, name: str) -> InducedCues:
        file = validate(CueFile, name, data)
        for section in ("cues", "headings", "stops", "conventions"):
            check_labels(name, section, getattr(file, section), flags.labels[1:], flags.ranking)
        check_flags(name, file.labelled, flags.names)
        return cls(flags, file)

    def to_data(self) -> dict[str, Any]:
        return self.file.model_dump()

    def to_text(self) -> str:
        data = self.to_data()
        data["stops"] = [{k: v for k, v in stop.items() if v != ""} for stop in data["stops"]]
        for entry in data["conventions"]:
            if entry["place"] not in (BEFORE, AFTER):
                del entry["reach"]
        return as_file(_HEADER, data)

    def __len__(self) -> int:
        return len(self.file.cues) + len(self.file.headings) + len(self.file.conventions)

    def __bool__(self) -> bool:
        return bool(len(self) or self.file.labelled)

    @property
    def labels(self) -> Sequence[str]:
        return self.flags.labels

    @property
    def cued_labels(self) -> set[str]:
        return {cue.label for cue in self.file.cues} | {one.label for one in self.file.headings}

    @property
    def cues_follow(self) -> bool:
        """Whether the main cue, which is the first, stands after its mentions."""
        return bool(self.file.cues) and self.file.cues[0].direction == "backward"

    def changed(self, **sections: Any) -> InducedCues:
        return replace(self, file=self.file.model_copy(update=sections))

    def after(self, earlier: InducedCues | None) -> InducedCues:
        """These cues, with what was learnt from labels before them."""
        if not earlier:
            return self
        return self.changed(conventions=earlier.file.conventions, labelled=earlier.file.labelled)

    def read(self, instances: Sequence[Instance], notes: Sequence[str] = ()) -> list[Readings]:
        """For each instance, by label. Headings are looked for in `notes`, the whole texts."""
        # Most sentences hold no cue, which a search shows sooner than cutting them does.
        texts = {item.context for item in instances}
        searched = {text: self._may_hold_cue(fold(text)) is not None for text in texts}
        cued = [searched[item.context] for item in instances]
        found = map(self._read, contexts(compress(instances, cued)))
        readings = [next(found) if is_cued else {} for is_cued in cued]
        if self.file.headings:
            for own, more in zip(readings, self._read_headings(instances, notes), strict=True):
                own.update(more)
        return readings

    def has_cue(self, text: str) -> bool:
        """Where this is False, no cue reaches any mention of the text."""
        return bool(self._may_hold_cue(fold(text))) and any(map(self._cues_at, cut(text)[0]))

    def predict(self, instances: Sequence[Instance]) -> list[Scores]:
        return self._scores(instances, self.flag_probs(self.read(instances)))

    def blend(self, instances: Sequence[Instance], answers: Sequence[Scores]) -> list[Scores]:
        if not self.cued_labels or not instances:
            return list(answers)
        return self._scores(instances, self.flag_probs(self.read(instances), answers))

    def flag_probs(self, readings: Sequence[Readings], answers: Sequence[Scores] = ()) -> Table:
        """By the cues, and by a model's `answers`, which alone decide a flag that has no cue."""
        labels = [self.flags.ranking[flag] for flag in self.flags.names]
        rows = [[one[n].log_odds if n in one else np.nan for n in labels] for one in readings]
        odds = np.array(rows).reshape(-1, len(labels))
        alone = probability(np.nan_to_num(odds, nan=UNREACHED))
        if not answers:
            return alone
        predicted = self.flags.probs(answers)
        odds = np.nan_to_num(odds, nan=self.file.log_odds_without_cue)
        blend = probability(odds + self.file.model_weight * log_odds(predicted, _SUREST_MODEL))
        has_cues = [label in self.cued_labels for label in labels]
        # A model says nothing of a flag that another outranks.
        return np.where(np.isnan(predicted), alone, np.where(has_cues, blend, predicted))

    @cached_property
    def conventions(self) -> Conventions:
        return Conventions(self.file.conventions, self.labels)

    @cached_property
    def labelled(self) -> LabelledRows:
        return LabelledRows(self.file.labelled, self.flags.names)

    def _scores(self, instances: Sequence[Instance], flags: Table) -> list[Scores]:
        rows = zip(instances, self.flags.label_probs(flags), strict=True)
        return [Scores.of(item.focus[:1], [row]) for item, row in rows]

    def _read(self, context: Context) -> Readings:
        found: Readings = {}
        for forward in (True, False):
            distance = 0
            passed: set[str] = set()
            for at in context.outwards(forward):
                word = context.words[at]
                for words, cue in self._cues_at(word):
                    first = at + 1 - len(words) if forward else at
                    if (cue.direction == "forward") != forward or (
                        len(words) > 1 and context.words[first : first + len(words)] != words
                    ):
                        continue
                    stops = self._stops[cue.label]
                    odds = ADJACENT * (1 - log1p(distance) / log1p(cue.reach))
                    odds -= sum(stops[stop] for stop in sorted(stops.keys() & passed))
                    if odds > (found[cue.label].log_odds if cue.label in found else UNREACHED):
                        place = context.starts[first], context.ends[first + len(words) - 1]
                        found[cue.label] = Reading(odds, cue.words, place)
                distance += word != LINE_BREAK
                passed.add(word)
        return found

    def _read_headings(
        self, instances: Sequence[Instance], notes: Sequence[str]
    ) -> Iterator[Readings]:
        sections_of = lru_cache(1)(sections)
        for number, item in enumerate(instances):
            note, offset = (notes[number], item.offset) if notes else (item.context, 0)
            section = section_at(sections_of(note), offset + item.focus[0][0])
            if section is None:
                yield {}
            else:
                place = section.heading[0] - offset, section.heading[1] - offset
                reading = Reading(ADJACENT, section.words, place)
                yield dict.fromkeys(self._headings.get(section.words, ()), reading)

    @cached_property
    def _patterns(self) -> list[tuple[str, list[str], CueEntry]]:
        """Each cue, after a pattern for its word that is nearest to the mention, and its words."""
        found = []
        for cue in self.file.cues:
            words = cut(cue.words)[0]
            if len(words) == 2 and ANY_LETTERS in words:
                words = ["".join(words)]
            nearest = words[-1 if cue.direction == "forward" else 0]
            is_part = len(nearest) > 1 and ANY_LETTERS in nearest
            pattern = re.escape(nearest).replace(r"\*", ".*") if is_part else re.escape(nearest)
            found.append((pattern, words, cue))
        return found

    @cached_property
    def _cues_at(self) -> Callable[[str], list[tuple[list[str], CueEntry]]]:
        """Gives the cues that can have this word nearest to the mention."""
        patterns = [(re.compile(pattern), words, cue) for pattern, words, cue in self._patterns]
        return lru_cache(_WORDS_REMEMBERED)(
            lambda word: [(words, cue) for one, words, cue in patterns if one.fullmatch(word)]
        )

    @cached_property
    def _may_hold_cue(self) -> Callable[[str], object]:
        longest = {max(words, key=len).strip(ANY_LETTERS) for _, words, _ in self._patterns}
        choices = (r"\d" if word == NUMBER else re.escape(word) for word in sorted(longest))
        return re.compile("|".join(choices) if longest else "(?!)").search

    @cached_property
    def _stops(self) -> dict[str, dict[str, float]]:
        """By label and word."""
        stops = {label: {LINE_BREAK: self.file.line_break_cost} for label in self.labels}
        for stop in sorted(self.file.stops, key=lambda stop: stop.label):
            for label in [stop.label] if stop.label else self.labels:
                stops[label] |= dict.fromkeys(cut(stop.word)[0], stop.cost)
        return stops

    @cached_property
    def _headings(self) -> dict[str, list[str]]:
        labels = defaultdict(list)
        for heading in self.file.headings:
            labels[spelt(cut(heading.words.strip(" :：【】"))[0])].append(heading.label)
        return dict(labels)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.flags, self.file)


def log_odds_of(answers: Sequence[Scores]) -> NDArray[np.float64]:
    """Of each label against the first, for answers with one unit each."""
    logs = np.log(np.array([answer.probs[0] for answer in answers], dtype=float).clip(1e-6))
    return logs - logs[:, :1]
