"""A term list's matches as mentions."""

from __future__ import annotations

from sfda_spacy.core.records import Annotation, Term

from .matching import TermMatcher

TERM_LABEL = "TERM"


def term_mentions(matcher: TermMatcher, text: str, *, named: bool = True) -> tuple[Annotation, ...]:
    """With `named`, a term that has no concept is its own."""
    return tuple(
        Annotation(start, end, term.concept or TERM_LABEL, extra=_concept(term, named))
        for start, end, term in matcher.find(text)
    )


def _concept(term: Term, named: bool) -> dict[str, str]:
    keys = {"concept": term.concept or (term.text if named else ""), "concept_id": term.concept_id}
    return {key: value for key, value in keys.items() if value}
