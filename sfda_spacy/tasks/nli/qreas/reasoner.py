"""The quantity pruner, and the global reasoner of Algorithm 1."""

from __future__ import annotations

from collections.abc import Sequence

from sfda_spacy.quantities import NumSet, find_quantities
from sfda_spacy.quantities.lexicon import Lexicon

from ..verdict import (
    CONTRADICTION,
    ENTAILMENT,
    MAX_CHARACTERS,
    MAX_QUANTITIES,
    NEUTRAL,
    TOO_LONG,
    TOO_MANY,
    Verdict,
)
from .composition import justify


def judge(premise: str, hypothesis: str, lexicon: Lexicon) -> Verdict:
    """Entailment when every quantity of the hypothesis is justified."""
    if len(premise) + len(hypothesis) > MAX_CHARACTERS:
        return TOO_LONG
    given, claimed = find_quantities(premise, lexicon), find_quantities(hypothesis, lexicon)
    if len(given) + len(claimed) > MAX_QUANTITIES:
        return TOO_MANY
    if not claimed:
        return Verdict(NEUTRAL, "the hypothesis has no quantity")
    pairs = [[each for each in given if compatible(each, claim, lexicon)] for claim in claimed]
    for claim, matches in zip(claimed, pairs, strict=True):
        if not matches:
            return Verdict(NEUTRAL, f"no quantity of the premise has the unit of {claim}")
    steps = [_step(c, matches, given, lexicon) for c, matches in zip(claimed, pairs, strict=True)]
    for label in (CONTRADICTION, NEUTRAL):
        if failed := next((step for step in steps if step.label == label), None):
            return failed
    return Verdict(ENTAILMENT, "; ".join(step.reason for step in steps), sure=True)


def compatible(given: NumSet, claim: NumSet, lexicon: Lexicon) -> bool:
    """The same unit, a synonym or a hypernym. Jobs and nationalities are kinds of person."""
    return lexicon.is_a(given.unit, claim.unit) or lexicon.is_a(claim.unit, given.unit)


def _step(
    claim: NumSet, matches: Sequence[NumSet], given: Sequence[NumSet], lexicon: Lexicon
) -> Verdict:
    equal = [each for each in matches if each.values.within(claim.values)]
    for each in equal:
        if not _opposed(each, claim, lexicon):
            return Verdict(
                ENTAILMENT, f"{each} {'=' if each.values == claim.values else 'is'} {claim}"
            )
    # A rate brings in the quantity that it is counted by: 8 slices a pizza, and 21 pizzas.
    rates = {lexicon.concept(each.frequency) for each in matches if each.frequency}
    factors = [
        each for each in given if each not in matches and lexicon.concept(each.unit) in rates
    ]
    if equation := justify(claim, matches, factors):
        return Verdict(ENTAILMENT, equation)
    if equal:
        return Verdict(CONTRADICTION, f"{claim} is said of the opposite", sure=True)
    return Verdict(NEUTRAL, f"no equation gives {claim}")


def _opposed(given: NumSet, claim: NumSet, lexicon: Lexicon) -> bool:
    """MaxSimilarityClass gives contradiction: the flux, verbs or adjectives are opposites."""
    return (
        {given.flux[:2], claim.flux[:2]} == {"in", "de"}
        or lexicon.antonyms.get(given.verb) == claim.verb
        or lexicon.antonyms.get(given.adjective.lower()) == claim.adjective.lower()
    )
