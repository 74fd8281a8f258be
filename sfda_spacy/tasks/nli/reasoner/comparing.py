"""How one quantity of a premise bears on one of a hypothesis."""

from __future__ import annotations

import math
from dataclasses import replace

from sfda_spacy.quantities import Interval, NumSet
from sfda_spacy.quantities.lexicon import Lexicon
from sfda_spacy.quantities.numset import convert, same

from ..verdict import CONTRADICTION, ENTAILMENT, NEUTRAL, Verdict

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
