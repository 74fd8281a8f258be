"""The gate's words, and the sentences that a student of negation learns from."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random
from typing import Any

from sfda_spacy.adaptation.compression.distillation import Parts
from sfda_spacy.adaptation.compression.tuning import agreement_f1
from sfda_spacy.context.matching import CUE_SECTIONS
from sfda_spacy.core.records import Instance
from sfda_spacy.models.gate import Gate, words_in
from sfda_spacy.tasks.kinds.attribute.distillation import (
    AttributeDistillation,
    Recombiner,
    candidate_spans,
    instance_of,
)

from .labeller import negation_scores
from .parts import mention_pairs

_NOT_NEGATING = {"pseudo", "uncertain"}
_DRILLS_FOR_EACH, _MOST_DRILLS = 20, 20_000
# Below this F1 against the teacher, the rules are for another language or kind of text.
_FITTING = 0.75
_LINKS = (", but ", " and ", ", and ")
_COMMON_CUES = ("no", "no", "without", "denies", "denied", "not", "negative for", "no evidence of")


class NegationDistillation(AttributeDistillation):
    _rules_fit = True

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

    def adjust(self, labeller: Any) -> None:
        labeller.skip_model_where_idle()

    def variants(
        self, own: Sequence[Instance], gate: Gate | None, rules: Any, teacher: Any, random: Random
    ) -> Iterator[Instance]:
        verdicts = rules.decide_many([item.key for item in own])
        ruled = [{1} if verdict.negated else set() for verdict, *_ in verdicts]
        taught = [{1} if item.target and item.target.probs.argmax() else set() for item in own]
        self._rules_fit = (agreement_f1(taught, ruled) or 0) >= _FITTING
        if self._rules_fit:
            return negation_variants(own, rules, random)
        return super().variants(own, gate, rules, teacher, random)

    def drills(self, variants: Iterator[Instance], own: int, rules: Any) -> list[Instance]:
        """The rules' verdicts on every possible mention, which teach what scope is."""
        if not self._rules_fit:
            return []
        drills, some = [], islice(variants, min(_DRILLS_FOR_EACH * own, _MOST_DRILLS))
        for text in dict.fromkeys(item.context for item in some):
            spans = candidate_spans(text)
            for span, verdict in zip(spans, rules.decide(text, spans), strict=True):
                question = Instance(text, (span,))
                drills.append(Instance(*question.key, negation_scores(question, verdict.negated)))
        return drills


def negation_variants(own: Sequence[Instance], rules: Any, random: Random) -> Iterator[Instance]:
    """Without end: other mentions, spliced sentences, cues put in or swapped, and templates."""
    mixer = Recombiner(own, random)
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

    def cue_after() -> Parts:
        left, mention, right = mixer.any()
        ending = f" {random.choice(('is', 'was', 'were'))} {random.choice(trailing)}"
        return left, mention, ending + random.choice((".", right))

    def cue_swapped() -> Parts:
        left, mention, right = mixer.cued()
        start, end = random.choice(rules.cues(left) or [(0, 0)])
        return f"{left[:start]}{cue()} {left[end:].lstrip()}", mention, right

    while True:
        yield from mention_pairs(random.choices(own, k=20), "train", 2, random)
        made = [mixer.with_cue(cue()), cue_after(), cue_swapped(), mixer.joined(_LINKS)]
        yield from map(instance_of, [*made, *(make() for make in mixer.makers())])
