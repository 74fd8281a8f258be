"""The gate's words, and the passages that a student of time entities learns from."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from random import Random
from string import digits
from typing import Any

from sfda_spacy.adaptation.compression.distillation import Distillation, parts_of
from sfda_spacy.adaptation.training.schedule import Schedule
from sfda_spacy.core.records import Instance
from sfda_spacy.models import bio
from sfda_spacy.models.gate import Gate, words_in
from sfda_spacy.temporal.lexicon import TimeLexicon

_LONGEST_PASSAGE = 300
_TIME_FRAMES = ("in ", "on ", "for two ", "last ")


class TimeDistillation(Distillation):
    gated = True
    variants_for_each = 6
    schedule = Schedule(epochs=12, learn_rate=1e-2, warmup=0.02, min_steps=100, max_steps=4000)

    def gate_words(self, rules: Any, counts: Counter[str]) -> set[str]:
        return _time_words(rules)

    def variants(
        self, own: Sequence[Instance], gate: Gate | None, rules: Any, teacher: Any, random: Random
    ) -> Iterator[Instance]:
        words = [*gate.known, *gate.learnt] if gate else []
        return time_variants(own, words, teacher.labels, random)


def time_variants(
    own: Sequence[Instance], words: Sequence[str], labels: Sequence[str], random: Random
) -> Iterator[Instance]:
    """Without end: passages whose entities give way to others, mostly of the same type."""
    found = [(item.context, bio.decode(item.target, labels)) for item in own if item.target]
    texts = defaultdict(list)
    for context, entities in found:
        for entity in entities:
            texts[entity.label].append(context[entity.start : entity.end])
    # Rare types, and rare wordings of each, are drawn as often as common ones.
    wordings = {label: sorted(set(items)) for label, items in texts.items()}
    holders = {
        label: [pair for pair in found if any(entity.label == label for entity in pair[1])]
        for label in texts
    }
    words = [word for word in words if word.isalpha()]
    for turn in count() if texts else ():
        label = random.choice(sorted(texts))
        context, entities = random.choice(holders[label] if turn % 2 else found)
        for entity in reversed(entities):
            lot = random.random()
            if lot < 0.5:
                new = random.choice((wordings if lot < 0.25 else texts)[entity.label])
                new = re.sub(r"\d\b", lambda _: random.choice("0123456789"), new)
            elif lot < 0.57 and words:
                new = random.choice((str.lower, str.title))(random.choice(words))
            else:
                continue
            context = context[: entity.start] + new + context[entity.end :]
        if len(context) > _LONGEST_PASSAGE:
            centre = random.choice(entities).start if entities else 0
            left, _, right = parts_of(Instance(context, ((centre, centre),)))
            context = (left + right).strip()
        yield Instance(context)


def _time_words(rules: TimeLexicon) -> set[str]:
    """Digits, and the lexicon's words that can be a time entity with no other one beside them."""
    words = {word for text in _strings(rules.to_data()) for word in words_in(text.lower())}
    return set(digits) | {
        word
        for word in words
        for frame in _TIME_FRAMES
        if word.isalpha()
        and len(word) > 1
        and any(found.end > len(frame) for found in rules.find(frame + word.title()).entities)
    }


def _strings(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _strings(item)
