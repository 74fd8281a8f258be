"""What the words of a pair say, apart from its numbers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sfda_spacy.quantities.lexicon import Lexicon

from .statement import SLOT, Statement, is_negated

# Shares of the hypothesis's content words that the premise must hold.
SAME_CLAIM, SAME_EVENT, SAME_TOPIC = 0.7, 0.6, 0.25


@dataclass
class ReadPair:
    premise: Statement
    hypothesis: Statement
    lexicon: Lexicon

    @cached_property
    def new_words(self) -> set[str]:
        known = set(self.premise.concepts)
        return {
            concept
            for concept in set(self.hypothesis.concepts) - known
            if not any(self.lexicon.is_a(word, concept) for word in known)
        }

    @cached_property
    def coverage(self) -> float:
        return 1 - len(self.new_words) / max(1, len(set(self.hypothesis.concepts)))

    @cached_property
    def opposed(self) -> bool:
        """Whether the hypothesis makes the premise's claim, with one word's antonym."""
        dropped = set(self.premise.frame) - set(self.hypothesis.frame)
        added = set(self.hypothesis.frame) - set(self.premise.frame)
        swapped = any(self.lexicon.antonyms.get(word) in dropped for word in added)
        return swapped and (len(self.new_words) <= 1 or self.coverage >= SAME_CLAIM)

    def in_order(self) -> bool:
        """Whether shared words keep their order: Sam paying Tom is not Tom paying Sam."""
        known, rest = set(self.premise.concepts), iter(self.premise.concepts)
        shared = [each for each in self.hypothesis.concepts if each in known]
        return len(shared) < 3 or all(each in rest for each in shared)

    def negation_differs(self) -> bool:
        wanted = set(self.hypothesis.concepts)
        near = [c for c in self.premise.clauses if wanted & set(map(self.lexicon.concept, c))]
        negated = any(is_negated(c, self.lexicon) for c in near) if near else self.premise.negated
        return (
            negated != self.hypothesis.negated and self.premise.negated != self.hypothesis.negated
        )

    def reverses(self, clause: Sequence[str]) -> bool:
        alternatives = "or" in clause and clause.count(SLOT) > 1
        return alternatives or is_negated(clause, self.lexicon)
