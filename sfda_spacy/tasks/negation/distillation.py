"""The gate's words, and the sentences that a student of negation learns from."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random
from typing import Any

from sfda_spacy.adaptation.compression.distillation import Distillation
from sfda_spacy.adaptation.compression.variants import MARGIN, Parts, parts_of
from sfda_spacy.adaptation.training.schedule import Schedule
from sfda_spacy.core.candidates import candidate_mentions
from sfda_spacy.core.records import Instance, Offsets
from sfda_spacy.models.gate import Gate, words_in

from .counterfactuals import mention_pairs
from .labeller import negation_scores
from .rules.lexicon import CUE_SECTIONS

_NOT_NEGATING = {"pseudo", "uncertain"}
_DRILLS_FOR_EACH, _MOST_DRILLS = 20, 20_000
_CONTENT_WORD = re.compile(r"[^\W\d_]{5,}")
_COMMON_CUES = ("no", "no", "without", "denies", "denied", "not", "negative for", "no evidence of")


class NegationDistillation(Distillation):
    gated = True
    schedule = Schedule(epochs=5, learn_rate=3e-3, warmup=0.05, min_steps=100, max_steps=3000)

    def gate_words(self, rules: Any, counts: Counter[str]) -> set[str]:
        """A word of every cue: the one that is rarest in the user's text."""
        data = rules.to_data()
        sections = [name for name in CUE_SECTIONS if name not in _NOT_NEGATING]
        phrases = [words_in(phrase) for name in sections for phrase in data.get(name, ())]
        known: set[str] = set()
        for words in sorted(phrases, key=len):
            if known.isdisjoint(words) and not all(word.isdigit() for word in words):
                known.add(
                    min(words, key=lambda word: (not word.isalpha(), counts[word], -len(word)))
                )
        return known

    def variants(
        self, own: Sequence[Instance], gate: Gate | None, rules: Any, teacher: Any, random: Random
    ) -> Iterator[Instance]:
        return negation_variants(own, gate, rules, random)

    def drills(self, variants: Iterator[Instance], own: int, rules: Any) -> list[Instance]:
        """The rules' verdicts on every possible mention, which teach what scope is."""
        drills, some = [], islice(variants, min(_DRILLS_FOR_EACH * own, _MOST_DRILLS))
        for text in dict.fromkeys(item.context for item in some):
            spans = askable(text)
            for span, verdict in zip(spans, rules.decide(text, spans), strict=True):
                question = Instance(text, (span,))
                drills.append(Instance(*question.key, negation_scores(question, verdict.negated)))
        return drills


def askable(text: str) -> list[Offsets]:
    """Spans that could be mentions."""
    runs = {(span.start, span.end) for span in candidate_mentions(text)}
    return sorted(runs | {word.span() for word in _CONTENT_WORD.finditer(text)})


def negation_variants(
    own: Sequence[Instance], gate: Gate | None, rules: Any, random: Random
) -> Iterator[Instance]:
    """Without end: other mentions, spliced sentences, cues put in or swapped, and templates."""
    cued = [item for item in own if gate and gate.opens(item.context)] or own
    data = rules.to_data()
    leading = [cue for name in ("before", "either_side", "not") for cue in data.get(name, ())]
    trailing = [
        cue
        for name in ("after", "either_side", "results", "resolved")
        for cue in data.get(name, ())
    ]
    trailing += [f"not {verb}" for verb in data.get("seen_verbs", ())[:20]] or ["not seen"]

    def cue() -> str:
        return random.choice(leading if leading and random.random() < 0.4 else _COMMON_CUES)

    def other_mention() -> Parts:
        return parts_of(_asked_anew(random.choice(cued), random))

    def spliced_after_cue() -> Parts:
        return parts_of(random.choice(cued))[0], *parts_of(random.choice(own))[1:]

    def spliced_before_cue() -> Parts:
        return *parts_of(random.choice(own))[:2], parts_of(random.choice(cued))[2]

    def cue_before() -> Parts:
        left, mention, right = parts_of(random.choice(own))
        at = random.choice([0, *(space.end() for space in re.finditer(" ", left))][-6:])
        return f"{left[:at]}{cue()} {left[at:]}", mention, right

    def cue_after() -> Parts:
        left, mention, right = parts_of(random.choice(own))
        ending = f" {random.choice(('is', 'was', 'were'))} {random.choice(trailing)}"
        return left, mention, ending + random.choice((".", right))

    def cue_swapped() -> Parts:
        left, mention, right = parts_of(random.choice(cued))
        start, end = random.choice(rules.cues(left) or [(0, 0)])
        return f"{left[:start]}{cue()} {left[end:].lstrip()}", mention, right

    def joined() -> Parts:
        first = "".join(parts_of(random.choice(cued))).rstrip(". ")
        left, mention, right = parts_of(random.choice(own))
        link = random.choice((", ", "; ", ". ", ", but ", " and ", ", and "))
        return first[-MARGIN:] + link + left[:1].lower() + left[1:], mention, right

    makers = (other_mention, spliced_after_cue, spliced_before_cue, cue_before, cue_after)
    while True:
        yield from mention_pairs(random.choices(own, k=20), "train", 2, random)
        for make in (*makers, other_mention, spliced_after_cue, cue_swapped, joined):
            left, mention, right = make()
            yield Instance(left + mention + right, ((len(left), len(left + mention)),))


def _asked_anew(item: Instance, random: Random) -> Instance:
    return Instance(item.context, (random.choice(askable(item.context) or item.focus),))
