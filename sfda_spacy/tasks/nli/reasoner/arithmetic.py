"""Working out a hypothesis's number from the premise's.

Not every true equation is a justification: 142 + 31 = 173 does not show that 173 are left after 31
were given away. Units choose the operators, and verbs the signs.
"""

from __future__ import annotations

from collections.abc import Iterator

from sfda_spacy.quantities import NumSet
from sfda_spacy.quantities.lexicon import Lexicon

from .products import products
from .statement import Statement
from .sums import sums
from .terms import Equation, terms_of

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
