"""A term list's matches as mentions."""

from __future__ import annotations

from sfda_spacy.core.records import Annotation

from .matching import TermMatch, TermMatcher

TERM_LABEL = "TERM"


def term_mentions(matcher: TermMatcher, text: str, *, named: bool = True) -> tuple[Annotation, ...]:
    """With `named`, a term that has no concept is its own."""
    return tuple(
        Annotation(
            match.start, match.end, match.term.concept or TERM_LABEL, extra=_extra(match, named)
        )
        for match in matcher.find(text)
    )


def _extra(match: TermMatch, named: bool) -> dict[str, str]:
    term = match.term
    keys = {"concept": term.concept or (term.text if named else ""), "concept_id": term.concept_id}
    keys |= {"term": term.text, "match": match.kind}
    return {key: value for key, value in keys.items() if value}
