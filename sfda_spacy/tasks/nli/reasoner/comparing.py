"""Finding the premise's quantity for one of the hypothesis, and comparing the two."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

from sfda_spacy.quantities import Interval, NumSet
from sfda_spacy.quantities.lexicon import Lexicon
from sfda_spacy.quantities.numset import convert, same

from ..verdict import CONTRADICTION, ENTAILMENT, NEUTRAL, Verdict
from .statement import ReadPair

# People round more freely than the 2% of a NUMSET: "nearly 1,000" may be 960.
_LOOSE = 0.05


def comparable(given: NumSet, claim: NumSet, lexicon: Lexicon) -> NumSet | None:
    """`given` in the claim's unit, or None. A missing unit fits any."""
    if given.measured and claim.measured:
        rates = given.frequency and claim.frequency
        return convert(given, claim) or (given if given.unit == claim.unit and not rates else None)
    if given.measured or claim.measured:
        bare = claim if given.measured else given
        plain = not bare.unit and bare.kind == "amount"
        return convert(given, claim) or (given if plain else None)
    if any((given.kind == kind) != (claim.kind == kind) for kind in ("date", "ordinal", "score")):
        return None
    return given if counts_alike(given, claim, lexicon) or not (given.unit and claim.unit) else None


def counts_alike(one: NumSet, other: NumSet, lexicon: Lexicon) -> bool:
    return lexicon.is_a(one.unit, other.unit) or lexicon.is_a(other.unit, one.unit)


def allowed(quantity: NumSet) -> Interval:
    if not quantity.approximate:
        return quantity.stated
    low, high = quantity.stated[:2]
    return Interval(low - abs(low) * _LOOSE, high + abs(high) * _LOOSE)


def shares_number(given: NumSet, claim: NumSet) -> bool:
    """Whether the two name one number, whatever their bounds: "at least 13" and "13"."""
    ends = [end for end in claim.stated[:2] if math.isfinite(end)]
    return any(same(end, other) for end in ends for other in given.stated[:2])


def compare(original: NumSet, given: NumSet, claim: NumSet) -> Verdict:
    """`given` is `original` in the claim's unit."""
    converted = original.stated != given.stated
    low, high = (float(f"{end:.6g}") for end in given.stated[:2])
    short = replace(given, stated=given.stated._replace(low=low, high=high))
    shown = f"{original} = {short}" if converted else str(given)
    wanted = allowed(claim)
    if given.stated == claim.stated:
        return Verdict(ENTAILMENT, shown if converted else f"{given} = {claim}")
    if (given.stated if claim.approximate else given.values).within(wanted):
        relation = "is within" if all(map(math.isfinite, claim.stated[:2])) else "is"
        return Verdict(ENTAILMENT, f"{shown} {'is' if claim.approximate else relation} {claim}")
    if given.stated.is_point and claim.stated.is_point:
        value, stated = given.stated.low, claim.stated.low
        # A conversion, or "1.4 million", is rounded by its nature. "HbA1c 7" for 7.4 is not.
        rounded = converted or (claim.step > 100 and given.step < claim.step)
        if rounded and abs(value - stated) <= min(claim.step / 2, abs(stated) * _LOOSE):
            return Verdict(ENTAILMENT, f"{shown} rounds to {claim}")
    if allowed(given).overlaps(wanted):
        return Verdict(NEUTRAL, f"{shown} may or may not be {claim}")
    return Verdict(CONTRADICTION, f"{shown} is not {claim}")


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
