"""Sums and differences. Verbs, and words such as "left" and "in all", choose the signs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise, product

from sfda_spacy.quantities import NumSet
from sfda_spacy.quantities.lexicon import Lexicon
from sfda_spacy.quantities.numset import show

from .comparing import counts_alike
from .statement import SLOT, Statement
from .terms import Equation, Term, adds_to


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
