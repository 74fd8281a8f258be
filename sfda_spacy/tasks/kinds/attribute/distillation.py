"""Sentences for a student of mentions, made of the user's own and so in the user's language."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

from sfda_spacy.adaptation.compression.distillation import MARGIN, Distillation, Parts, parts_of
from sfda_spacy.adaptation.teaching import is_built_in
from sfda_spacy.adaptation.training.schedule import Schedule
from sfda_spacy.core.candidates import candidate_mentions
from sfda_spacy.core.records import Instance, Offsets
from sfda_spacy.models.gate import Gate
from sfda_spacy.rules.induced.context import cut, is_unspaced

_CONTENT_WORD = re.compile(r"[^\W\d_]{5,}")
# In tokens, which are single characters in a script without spaces.
_LONGEST_CUE, _NEAR, _LONGEST_SPAN = 4, 6, 3


class AttributeDistillation(Distillation):
    gated = True
    variants_for_each = 8
    temperature = 2.0
    agreement = 0.98
    each_label = True
    # More agrees little better, and the teacher already takes as long as the rest of `find`.
    max_deferred = 0.06
    schedule = Schedule(epochs=8, learn_rate=8e-3, warmup=0.05, min_steps=100, max_steps=4000)

    def variants(
        self, own: Sequence[Instance], gate: Gate | None, rules: Any, teacher: Any, random: Random
    ) -> Iterator[Instance]:
        makers = Recombiner(own, random).makers()
        while True:
            yield from (instance_of(make()) for make in makers)

    def further_questions(
        self, asked: Sequence[Instance], model: Any, random: Random
    ) -> Iterator[Instance]:
        """The built-in source reads no markers, so one pass answers for any span of a sentence."""
        if not is_built_in(model):
            return
        for text in dict.fromkeys(item.context for item in asked):
            words, starts, ends = cut(text)
            inked = [at for at, word in enumerate(words) if word.isalpha()]
            for first in random.sample(inked, len(inked) // 2):
                last = min(first + random.randrange(_LONGEST_SPAN), inked[-1])
                last = last if words[last].isalpha() else first
                yield Instance(text, ((starts[first], ends[last]),))


class Recombiner:
    """Moves cues and mentions between sentences. A cue is what stands by a teacher's finding."""

    def __init__(self, own: Sequence[Instance], random: Random) -> None:
        self._own, self._random = own, random
        by_label = defaultdict(list)
        for item in own:
            if item.target and (label := item.target.probs.argmax()):
                by_label[label].append(item)
        self._cued: list[Sequence[Instance]] = [*by_label.values()] or [own]

    def makers(self) -> list[Callable[[], Parts]]:
        return [
            *(self.other_mention, self.other_mention, self.spliced_after_cue),
            *(self.spliced_before_cue, self.cue_moved, self.trailing_cue_moved),
            *(self.word_dropped, self.word_swapped, self.joined),
        ]

    def any(self) -> Parts:
        return parts_of(self._random.choice(self._own))

    def cued(self) -> Parts:
        return parts_of(self._finding())

    def other_mention(self) -> Parts:
        item = self._finding()
        focus = self._random.choice(candidate_spans(item.context) or item.focus)
        return parts_of(Instance(item.context, (focus,)))

    def spliced_after_cue(self) -> Parts:
        return self.cued()[0], *self.any()[1:]

    def spliced_before_cue(self) -> Parts:
        return *self.any()[:2], self.cued()[2]

    def cue_moved(self) -> Parts:
        left = self.cued()[0]
        return self.with_cue(left[self._random.choice(_starts(left)[-_LONGEST_CUE:]) :].rstrip())

    def trailing_cue_moved(self) -> Parts:
        cue, (left, mention, right) = self.cued()[2], self.any()
        at = self._random.choice(_ends(right)[:_NEAR])
        cue = cue[: self._random.choice(_ends(cue)[: 2 * _LONGEST_CUE])]
        return left, mention, right[:at] + cue + right[at:]

    def with_cue(self, cue: str) -> Parts:
        left, mention, right = self.any()
        at = self._random.choice([*_starts(left), len(left)][-_NEAR:])
        return left[:at] + cue + ("" if is_unspaced(cue[-1:]) else " ") + left[at:], mention, right

    def word_dropped(self) -> Parts:
        """Shows which word makes the finding."""
        return self._with_word_near_mention("")

    def word_swapped(self) -> Parts:
        text = self._random.choice(self._own).context
        start, end = self._random.choice(_tokens(text))
        return self._with_word_near_mention(text[start:end])

    def joined(self, links: Sequence[str] = (", ", "; ", ". ")) -> Parts:
        first = "".join(self.cued()).rstrip(". ")[-MARGIN:]
        left, mention, right = self.any()
        return first + self._random.choice(links) + left[:1].lower() + left[1:], mention, right

    def _finding(self) -> Instance:
        """A rare label is drawn as often as a common one."""
        return self._random.choice(self._random.choice(self._cued))

    def _with_word_near_mention(self, word: str) -> Parts:
        left, mention, right = self.cued()
        if self._random.random() < 0.5:
            start, end = self._random.choice(_tokens(left)[-_NEAR:])
            return left[:start] + word + left[end:], mention, right
        start, end = self._random.choice(_tokens(right)[:_NEAR])
        return left, mention, right[:start] + word + right[end:]


def _tokens(text: str) -> list[Offsets]:
    """Never empty."""
    return list(zip(*cut(text)[1:], strict=True)) or [(0, 0)]


def _starts(text: str) -> list[int]:
    return [start for start, _ in _tokens(text)]


def _ends(text: str) -> list[int]:
    return [0, *(end for _, end in _tokens(text))]


def instance_of(parts: Parts) -> Instance:
    left, mention, right = parts
    return Instance(left + mention + right, ((len(left), len(left + mention)),))


def candidate_spans(text: str) -> list[Offsets]:
    """Spans that could be mentions."""
    runs = {(span.start, span.end) for span in candidate_mentions(text)}
    return sorted(runs | {word.span() for word in _CONTENT_WORD.finditer(text)})
