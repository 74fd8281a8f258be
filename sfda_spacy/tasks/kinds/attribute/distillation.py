"""Sentences for a student of mentions, made of the user's own and so in the user's language."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

from sfda_spacy.adaptation.compression.distillation import MARGIN, Distillation, Parts, parts_of
from sfda_spacy.adaptation.training.schedule import Schedule
from sfda_spacy.core.candidates import candidate_mentions
from sfda_spacy.core.records import Instance, Offsets
from sfda_spacy.models.gate import Gate

_CONTENT_WORD = re.compile(r"[^\W\d_]{5,}")
_LONGEST_CUE = 4


class AttributeDistillation(Distillation):
    gated = True
    variants_for_each = 8
    agreement = 0.98
    schedule = Schedule(epochs=8, learn_rate=8e-3, warmup=0.05, min_steps=100, max_steps=4000)

    def variants(
        self, own: Sequence[Instance], gate: Gate | None, rules: Any, teacher: Any, random: Random
    ) -> Iterator[Instance]:
        makers = Recombiner(own, random).makers()
        while True:
            yield from (instance_of(make()) for make in makers)


class Recombiner:
    """Moves cues and mentions between sentences. A cue is what stands by a teacher's finding."""

    def __init__(self, own: Sequence[Instance], random: Random) -> None:
        self._own, self._random = own, random
        self._cued = [item for item in own if item.target and item.target.probs.argmax()] or own

    def makers(self) -> list[Callable[[], Parts]]:
        return [
            *(self.other_mention, self.other_mention, self.spliced_after_cue),
            *(self.spliced_before_cue, self.cue_moved, self.word_dropped, self.joined),
        ]

    def any(self) -> Parts:
        return parts_of(self._random.choice(self._own))

    def cued(self) -> Parts:
        return parts_of(self._random.choice(self._cued))

    def other_mention(self) -> Parts:
        item = self._random.choice(self._cued)
        focus = self._random.choice(candidate_spans(item.context) or item.focus)
        return parts_of(Instance(item.context, (focus,)))

    def spliced_after_cue(self) -> Parts:
        return self.cued()[0], *self.any()[1:]

    def spliced_before_cue(self) -> Parts:
        return *self.any()[:2], self.cued()[2]

    def cue_moved(self) -> Parts:
        words = self.cued()[0].split()[-self._random.randint(1, _LONGEST_CUE) :]
        return self.with_cue(" ".join(words))

    def with_cue(self, cue: str) -> Parts:
        left, mention, right = self.any()
        at = self._random.choice([0, *(space.end() for space in re.finditer(" ", left))][-6:])
        return f"{left[:at]}{cue} {left[at:]}", mention, right

    def word_dropped(self) -> Parts:
        """Shows which word makes the finding."""
        left, mention, right = self.cued()
        words = [word.span() for word in re.finditer(r"\S+\s*", left)][-6:]
        start, end = self._random.choice(words or [(0, 0)])
        return left[:start] + left[end:], mention, right

    def joined(self, links: Sequence[str] = (", ", "; ", ". ")) -> Parts:
        first = "".join(self.cued()).rstrip(". ")[-MARGIN:]
        left, mention, right = self.any()
        return first + self._random.choice(links) + left[:1].lower() + left[1:], mention, right


def instance_of(parts: Parts) -> Instance:
    left, mention, right = parts
    return Instance(left + mention + right, ((len(left), len(left + mention)),))


def candidate_spans(text: str) -> list[Offsets]:
    """Spans that could be mentions."""
    runs = {(span.start, span.end) for span in candidate_mentions(text)}
    return sorted(runs | {word.span() for word in _CONTENT_WORD.finditer(text)})
