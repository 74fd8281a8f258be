"""Products, quotients and percentages. Units and rates choose the operator."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import permutations

from sfda_spacy.quantities import NumSet
from sfda_spacy.quantities.lexicon import Lexicon
from sfda_spacy.quantities.numset import show

from .comparing import counts_alike
from .terms import Equation, Term, adds_to

MAX_FACTORS = 4


def products(
    terms: Sequence[Term], claim: NumSet, rated: bool, lexicon: Lexicon
) -> Iterator[Equation]:
    """`rated` says that a word such as "each" was seen. Without one, only two terms combine."""
    # A factor of 1 changes nothing: "1 of the pickers said".
    usable = [term for term in terms if term.value != 1]
    if len(usable) > (MAX_FACTORS if rated else 2):
        return
    for one, other in permutations(usable, 2):
        # An amount that was changed ("ate 36 of 108") is not used on its own.
        rest = (term.quantity for term in usable if term not in (one, other))
        if not any(counts_alike(quantity, one.quantity, lexicon) for quantity in rest):
            for value, text in _pairs(one, other, claim, rated, lexicon):
                yield Equation(value, text, (one, other), len(usable) == 2)
    for chosen in permutations(usable, 3):
        for value, text in _triples(*chosen, claim, lexicon):
            yield Equation(value, text, chosen, len(usable) == 3)
    for a, b, c, d in permutations(usable, 4):
        if _is_rate_of(b, a.quantity, lexicon) and _is_rate_of(d, c.quantity, lexicon):
            text = f"{show(a.value)} * {show(b.value)} + {show(c.value)} * {show(d.value)}"
            yield Equation(a.value * b.value + c.value * d.value, text, (a, b, c, d))


def _pairs(
    one: Term, other: Term, claim: NumSet, rated: bool, lexicon: Lexicon
) -> list[tuple[float, str]]:
    if one.assumed and other.assumed or one.quantity.unit == "percent":
        return []
    if claim.unit == "percent":
        if one.value > other.value or not adds_to(one.quantity, other.quantity, lexicon):
            return []
        return [(100 * one.value / other.value, f"100 * {show(one.value)} / {show(other.value)}")]
    both = _scaled(one.value, show(one.value), other)
    if _is_rate_of(one, other.quantity, lexicon) or _is_rate_of(other, one.quantity, lexicon):
        return both[:1]
    alike = counts_alike(one.quantity, other.quantity, lexicon)
    if alike and _is_rate_of(one, claim, lexicon):
        return []
    if alike and _is_rate_of(other, claim, lexicon):
        return both[1:]
    named = bool(one.quantity.unit and other.quantity.unit)
    new_unit = not alike or not counts_alike(one.quantity, claim, lexicon)
    return both if rated or named and new_unit else []


def _triples(a: Term, b: Term, c: Term, claim: NumSet, lexicon: Lexicon) -> list[tuple[float, str]]:
    x, y, z = (show(term.value) for term in (a, b, c))
    steps = [(a.value / b.value * c.value, f"{x} / {y} * {z}")]
    steps += [(a.value * b.value * c.value, f"{x} * {y} * {z}")]
    if adds_to(a.quantity, b.quantity, lexicon) or not a.quantity.measured:
        steps += _scaled(a.value - b.value, f"({x} - {y})", c)
        steps += _scaled(a.value + b.value, f"({x} + {y})", c)
    if adds_to(c.quantity, claim, lexicon) and not c.assumed:
        steps += [(a.value * b.value + c.value, f"{x} * {y} + {z}")]
    return steps


def _scaled(value: float, text: str, factor: Term) -> list[tuple[float, str]]:
    if factor.quantity.unit == "percent":
        share = factor.quantity.stated.low
        return [(value * share / 100, f"{text} * {show(share)}%")]
    number = show(factor.value)
    return [
        (value * factor.value, f"{text} * {number}"),
        (value / factor.value, f"{text} / {number}"),
    ]


def _is_rate_of(rate: Term, count: NumSet, lexicon: Lexicon) -> bool:
    return bool(rate.quantity.frequency) and lexicon.is_a(count.unit, rate.quantity.frequency)
