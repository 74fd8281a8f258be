"""The operands of a calculation, and the calculation itself."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from sfda_spacy.quantities import Interval, NumSet
from sfda_spacy.quantities.lexicon import Lexicon
from sfda_spacy.quantities.numset import convert, show

from .comparing import allowed, counts_alike
from .statement import SLOT, Statement

_RECEIVERS = frozenset(["him", "her", "them", "me", "us", "you"])


class Term(NamedTuple):
    """`change` is +1 for a gain, -1 for a loss, and 0 where the words do not say."""

    value: float
    quantity: NumSet
    change: int = 0
    assumed: bool = False


class Equation(NamedTuple):
    """`complete` says that no quantity of the premise that could have counted was left out."""

    value: float
    text: str
    terms: tuple[Term, ...]
    complete: bool = True

    def gives(self, claim: NumSet) -> bool:
        if claim.stated.is_point and not claim.approximate and claim.step < 1:
            whole = claim.stated.low.is_integer()
            return abs(self.value - claim.stated.low) <= (0 if whole else claim.step / 2) + 1e-9
        return Interval(self.value, self.value).within(allowed(claim))

    def __str__(self) -> str:
        return f"{self.text} = {show(self.value)}"


def terms_of(statement: Statement, claim: NumSet, lexicon: Lexicon) -> list[Term]:
    """The single, non-zero amounts other than the claim, in its unit where they convert to it."""
    return [
        Term(_value(quantity, claim), quantity, _change(clause, quantity, lexicon))
        for quantity, clause in zip(statement.quantities, statement.clauses, strict=True)
        if quantity is not claim
        and quantity.kind in ("amount", "fraction")
        and quantity.stated.is_point
        and quantity.stated.low != 0
    ]


def adds_to(quantity: NumSet, claim: NumSet, lexicon: Lexicon) -> bool:
    if quantity.measured and claim.measured:
        return convert(quantity, claim) is not None
    if not quantity.unit or not claim.unit:
        return quantity.unit != "percent" != claim.unit
    return counts_alike(quantity, claim, lexicon) or any(
        lexicon.concept(one.unit) in map(lexicon.concept, other.entity.lower().split())
        for one, other in ((quantity, claim), (claim, quantity))
    )


def _value(quantity: NumSet, claim: NumSet) -> float:
    converted = convert(quantity, claim) if quantity.measured and claim.measured else None
    return (converted or quantity).stated.low


def _change(clause: Sequence[str], quantity: NumSet, lexicon: Lexicon) -> int:
    if quantity.flux.endswith(" by"):
        return 1 if quantity.flux.startswith("increase") else -1
    stems = [lexicon.stem(word) for word in clause]
    if (give := lexicon.stem("give")) in stems and "away" not in clause:
        after = list(clause[stems.index(give) + 1 :][:2])
        if after and after[0] in _RECEIVERS and after[1:] == [SLOT]:
            return 1
        # "Gave Joan 6" is a loss or a gain, by who is asked about.
        return -1 if after[:1] == [SLOT] else 0
    # Money moves against the goods, and "134 left" is what remains.
    if quantity.measured and {"sell", "buy"} & set(stems):
        return 0
    if "left" in clause and {"had", "has", "have", "were", "are", "was", "is"} & set(clause):
        return 0
    if "off" in clause or "out" in clause or lexicon.losses.intersection(stems):
        return -1
    return 1 if lexicon.gains.intersection(stems) else 0
