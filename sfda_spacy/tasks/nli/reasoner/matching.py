"""Comparing a quantity of the hypothesis with the premise's quantity for the same thing."""

from __future__ import annotations

from typing import NamedTuple

from sfda_spacy.quantities import NumSet

from ..verdict import CONTRADICTION, ENTAILMENT, NEUTRAL, Verdict
from .comparing import comparable, compare, shares_number
from .pair import ReadPair


class _Option(NamedTuple):
    """A quantity of the premise, the same in the claim's unit, and the words that it is about."""

    original: NumSet
    given: NumSet
    topic: frozenset[str]
    step: Verdict


def match(pair: ReadPair, claim: NumSet, topic: frozenset[str]) -> Verdict:
    """The step is sure where the numbers, and not the words, decide it."""
    premise = pair.premise
    options = [
        _Option(original, given, about, compare(original, given, claim))
        for original, about in zip(premise.quantities, premise.topics, strict=True)
        if (given := comparable(original, claim, pair.lexicon))
    ]
    overlap = max((len(topic & option.topic) for option in options), default=0)
    nearest = [option for option in options if len(topic & option.topic) == overlap]
    fitting = [option for option in nearest if _same_role(option.original, claim)]
    nearest = fitting or nearest
    for option in fitting:
        if option.step.label == ENTAILMENT:
            rivals = any(other.step.label != ENTAILMENT for other in fitting)
            elsewhere = any((topic - option.topic) & about for about in premise.topics)
            worked = option.original.stated != claim.stated
            return option.step._replace(sure=worked and not rivals and not elsewhere)
    for original in premise.quantities:
        # The parser may have taken the wrong noun, so a repeated number is left to the words.
        if original.stated == claim.stated and not (original.measured and claim.measured):
            return Verdict(ENTAILMENT, f"{original} = {claim}")
    # News drops bounds freely ("at least 13", "13"), so in other words that is left to them too.
    for option in options:
        if shares_number(option.given, claim):
            if pair.new_words:
                return option.step._replace(label=ENTAILMENT)
            if option in nearest and option.step.label != CONTRADICTION:
                return option.step
    unmet = f"nothing in the premise gives {claim}"
    if not options or (topic and not overlap):
        # A year, a rank or "one" is often implied by words: "the only", "the winner".
        implied = claim.kind != "amount" or claim.stated.low in (1, 2) and not claim.measured
        return Verdict(NEUTRAL, unmet, not implied)
    if len(fitting) != 1:
        return Verdict(NEUTRAL, unmet, len(nearest) > 1)
    return fitting[0].step._replace(sure=True)


def _same_role(given: NumSet, claim: NumSet) -> bool:
    """A change by 5 is not a level of 5, and the level before is not the level now."""
    roles = [each.flux.partition(" ")[2] or "to" for each in (given, claim)]
    return roles[0] == roles[1] or given.stated == claim.stated and "from" not in roles
