"""Working out a hypothesis's number from the premise's.

Not every true equation is a justification: 142 + 31 = 173 does not show that 173 are left after 31
were given away. Units choose the operators, and verbs the signs.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise, permutations, product
from typing import NamedTuple

from sfda_spacy.quantities import Interval, NumSet
from sfda_spacy.quantities.lexicon import Lexicon
from sfda_spacy.quantities.numset import convert, show

from .comparing import allowed, counts_alike
from .statement import SLOT, Statement

MAX_TERMS = 6


def equations(
    premise: Statement, hypothesis: Statement, claim: NumSet, lexicon: Lexicon
) -> Iterator[Equation]:
    """The calculations that the words allow, the most likely first.

    The hypothesis's other numbers may take part, as in "5 bars have 15 calories".
    """
    terms = terms_of(premise, claim, lexicon)
    assumed = [term._replace(assumed=True) for term in terms_of(hypothesis, claim, lexicon)][:2]
    if claim.kind not in ("amount", "fraction") or not 0 < len(terms) <= MAX_TERMS:
        return
    rated = not lexicon.rate_words.isdisjoint([*premise.words, *hypothesis.words])
    scaled = products([*terms, *assumed], claim, rated, lexicon)
    added = sums(terms + assumed if len(terms) == 1 else terms, hypothesis, claim, lexicon)
    yield from (scaled if rated else added)
    yield from (added if rated else scaled)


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


def sums(
    terms: Sequence[Term], hypothesis: Statement, claim: NumSet, lexicon: Lexicon
) -> Iterator[Equation]:
    named = {lexicon.concept(word) for word in hypothesis.frame}
    margin = any(a == SLOT and b in lexicon.margins for a, b in pairwise(hypothesis.frame))
    asked = "difference" if margin or lexicon.differences.occur_in(hypothesis.frame) else ""
    alike = _alike(terms, claim, named, bool(asked), margin, lexicon)
    # Two readings of one measurement have a difference, and no sum.
    if any(term.quantity.flux.endswith(("from", "to")) for term in alike):
        if not asked and not claim.flux.endswith("by"):
            return
        asked = "difference"
    if not asked and lexicon.remainders.occur_in(hypothesis.words):
        asked = "remainder"
    if not asked and lexicon.totals.occur_in(hypothesis.words):
        asked = "total"
    # Nor do measurements add up unless something was done: "ran 3 miles", but not "EF 35%".
    if claim.measured and not asked and not any(t.change or t.quantity.verb for t in alike):
        return
    for size in range(len(alike), 1, -1):
        for chosen in combinations(alike, size):
            # A gain or loss is left out only of a total whose verb picks the others.
            picked = any(lexicon.concept(term.quantity.verb) in named for term in chosen)
            skips = any(term.change and term not in chosen for term in alike[1:])
            if not skips or not (asked == "remainder" or asked == "total" and not picked):
                yield from _signed(chosen, asked, size == len(alike))


def _alike(
    terms: Sequence[Term],
    claim: NumSet,
    named: set[str],
    compares: bool,
    margin: bool,
    lexicon: Lexicon,
) -> list[Term]:
    """The terms that count what the claim counts."""
    alike = [term for term in terms if adds_to(term.quantity, claim, lexicon)]
    sort = claim.adjective.lower()
    if sort and sum(sort in (t.quantity.adjective.lower(), t.quantity.unit) for t in alike) > 1:
        alike = [term for term in alike if term.quantity.adjective.lower() in (sort, "")]
    known = any(t.quantity.unit and counts_alike(t.quantity, claim, lexicon) for t in terms)
    if not compares and (claim.measured or known and len(alike) > 1):
        return alike
    # The claim's noun may cover the others ("pets"), or be one part of them ("rubies").
    return [
        term
        for term in terms
        if term in alike
        or not term.quantity.measured
        and (margin or not known or lexicon.concept(term.quantity.unit) in named)
    ]


def _signed(terms: tuple[Term, ...], asked: str, complete: bool) -> Iterator[Equation]:
    first, *rest = terms
    options = [_signs(term, first, asked) for term in rest]
    for signs in product(*options):
        # With free signs, a long list of numbers could be made to give almost anything.
        guessed = {sign for sign, free in zip(signs, options, strict=True) if len(free) > 1}
        if len(guessed) > 1 and len(terms) > 3:
            continue
        steps = list(zip(signs, rest, strict=True))
        value = first.value + sum(sign * term.value for sign, term in steps)
        text = "".join(f" {'+' if sign > 0 else '-'} {show(term.value)}" for sign, term in steps)
        if value >= 0:
            yield Equation(value, show(first.value) + text, terms, complete)
        elif len(terms) == 2 and not (asked == "remainder" and rest[0].change):
            yield Equation(-value, f"{show(rest[0].value)} - {show(first.value)}", terms, complete)


def _signs(term: Term, first: Term, asked: str) -> Sequence[int]:
    if asked == "difference":
        return (-1,)
    if asked == "remainder":
        return (term.change,) if term.change else (-1, 1)
    if term.change and term.change == first.change or asked == "total" and term.change >= 0:
        return (1,)
    return (-1,) if term.change < 0 and not asked else (1, -1)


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
