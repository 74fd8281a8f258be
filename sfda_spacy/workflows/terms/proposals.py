"""Rows to add to a term list, and the choice among those that overlap."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import sqrt
from typing import NamedTuple

from sfda_spacy.core.records import Term
from sfda_spacy.terms.matching import TermMatcher

from .phrases import Site, Use
from .words import stem, words_of

# The score from which a proposal is kept unread.
SURE = 0.45
# How many others are shown for a concept, and the score below which none is.
MOST_UNSURE, _LEAST_SCORE = 10, 0.01


class Proposal(NamedTuple):
    text: str
    concept: str
    score: float
    reason: str
    uses: list[Use]
    unless: tuple[str, ...] = ()

    @property
    def is_sure(self) -> bool:
        return self.score >= SURE

    @property
    def notes(self) -> set[int]:
        return {use.note for use in self.uses}


def doubted(score: float) -> float:
    """A score below `SURE`, in the same order as the scores that it replaces."""
    return score * SURE * 0.95


def chosen(proposals: Iterable[Proposal], site: Site, refused: Sequence[Term]) -> list[Proposal]:
    """The sure proposals by concept, and then the others, those that would add most first.

    `refused` are the user's rows with `keep` set to no. They are not proposed again.
    """
    seen = {(_key(term.text), term.concept or term.text) for term in refused}
    excluded = TermMatcher(Term(term.text) for term in site.matcher.terms if term.excluded)
    listed = {tuple(words_of(term.text.lower())) for term in site.matcher.terms}
    # A refused row that names no concept is its own, and refuses its words for every concept.
    ranked = [
        one
        for one in sorted(proposals, key=lambda one: (-one.score, one.text, one.concept))
        if one.score >= _LEAST_SCORE
        and tuple(words_of(one.text.lower())) not in listed
        and not excluded.find(one.text)
        and seen.isdisjoint([(_key(one.text), one.concept), (_key(one.text), one.text)])
    ]
    sure = _distinct(_shortest([one for one in ranked if one.is_sure]), [])
    matcher = TermMatcher(Term(one.text, one.concept) for one in sure)

    def worth(one: Proposal) -> float:
        new = one.notes - site.notes_of_concept.get(one.concept, set())
        return one.score * sqrt(len(new) + 0.1)

    others = _distinct([one for one in ranked if not one.is_sure], sure)
    counts: Counter[str] = Counter()
    unsure = []
    for one in sorted(others, key=worth, reverse=True):
        if counts[one.concept] < MOST_UNSURE and not _is_found(one, matcher):
            counts[one.concept] += 1
            unsure.append(one)
    return sorted(sure, key=lambda one: one.concept) + unsure


def _key(text: str) -> tuple[str, ...]:
    return tuple(map(stem, words_of(text)))


def _is_found(proposal: Proposal, matcher: TermMatcher) -> bool:
    return any(match.term.concept == proposal.concept for match in matcher.find(proposal.text))


def _shortest(proposals: Sequence[Proposal]) -> list[Proposal]:
    """Without "mild joint pain" where "joint pain" is there for the same concept."""
    keys = {(_key(one.text), one.concept) for one in proposals}

    def holds_another(one: Proposal) -> bool:
        key = _key(one.text)
        parts = (key[at : at + size] for size in range(1, len(key)) for at in range(len(key)))
        return any((part, one.concept) in keys for part in parts)

    return [one for one in proposals if not holds_another(one)]


def _distinct(ranked: Sequence[Proposal], before: Sequence[Proposal]) -> list[Proposal]:
    """Those that mostly stand where no better one does. A phrase goes to one concept only."""
    taken: dict[int, list[Use]] = defaultdict(list)
    texts, kept = set(), []

    def take(one: Proposal) -> None:
        texts.add(_key(one.text))
        for use in one.uses:
            taken[use.note].append(use)

    def is_free(use: Use) -> bool:
        return all(use.end <= old.start or old.end <= use.start for old in taken[use.note])

    for one in before:
        take(one)
    for one in ranked:
        if _key(one.text) not in texts and sum(map(is_free, one.uses)) * 2 > len(one.uses):
            take(one)
            kept.append(one)
    return kept
