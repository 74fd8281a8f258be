"""Which of a note's matches stand: the longest, and the abbreviations that the note defines."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from sfda_spacy.core.records import Offsets, Term

from .names import abbreviates
from .senses import means_something_else

# From the nearest to the furthest. A match that varies in several ways is named for the furthest.
KINDS = (
    *("exact", "lower_case", "accents", "british", "plural", "numeral", "sign", "glued", "spacing"),
    *("short_name", "ending", "word_form", "compound", "word_between", "word_order"),
    *("shared_head", "word_parts", "initials", "defined_here", "misspelt"),
)

_SHORT = r"[^\W_]{2,8}"
_SHORT_AFTER = re.compile(rf"\s?[(\[\uff08]\"?({_SHORT})\"?[)\]\uff09,;]")
_SHORT_BEFORE = re.compile(rf"\b({_SHORT}) ?[(\[\uff08]\Z")
_LONG_BEFORE = re.compile(r"((?:[^\W\d_]+[ -]){1,6})[(\[]\Z")
_LONG_AFTER = re.compile(r" ?[(\[]([^\W\d_]+(?:[ -][^\W\d_]+){1,5})[)\]]")
_WORD = re.compile(r"[A-Za-z\u00c0-\u052f\d]+")


class TermMatch(NamedTuple):
    """`kind` is one of `KINDS`."""

    start: int
    end: int
    term: Term
    kind: str = "exact"


class Candidate(NamedTuple):
    """`pieces` are the offsets of the term's own words."""

    match: TermMatch
    pieces: Sequence[Offsets]
    is_in_pieces: bool


def resolved(candidates: list[Candidate]) -> list[TermMatch]:
    """The longer match hides those that it overlaps, but a term in pieces can share its words.

    So "breast and ovarian cancer" holds two cancers.
    """
    if len(candidates) > 1:
        candidates = list(_unhidden(candidates))
    matches = (one.match for one in candidates if not one.match.term.excluded)
    return sorted(matches, key=lambda match: match[:2])


def _unhidden(candidates: list[Candidate]) -> Iterator[Candidate]:
    # By the end of a word, the matches that hold it.
    holders: dict[int, list[Candidate]] = {}
    for _, group in groupby(sorted(candidates, key=_precedence), _precedence):
        equals = list(group)
        ends = [end for _, end in equals[0].pieces]
        rivals = [other for end in ends for other in holders.get(end, ())]
        is_excluded = any(one.match.term.excluded for one in equals)
        concepts = set()
        for one in equals:
            concept = one.match.term[1:4]
            if concept not in concepts and not any(_hides(other, one) for other in rivals):
                concepts.add(concept)
                for end in ends:
                    holders.setdefault(end, []).append(one)
                yield from [] if is_excluded else [one]


def _precedence(one: Candidate) -> tuple[int, Sequence[Offsets], bool, int]:
    length = sum(end - start + 1 for start, end in one.pieces)
    return -length, one.pieces, one.is_in_pieces, KINDS.index(one.match.kind)


def _hides(longer: Candidate, one: Candidate) -> bool:
    if not (longer.is_in_pieces or one.is_in_pieces) or longer.match.term.excluded:
        return True
    is_repeat = _concept(longer.match.term) == _concept(one.match.term)
    # In "muscle pain and fatigue", the fatigue need not be the muscles'.
    is_sure = longer.match.kind != "shared_head"
    return is_repeat or (is_sure and set(one.pieces) <= set(longer.pieces))


def _concept(term: Term) -> tuple[str, str | None]:
    return term.concept or term.text, term.concept_id


def with_definitions(matches: list[TermMatch], text: str, folded: str) -> list[TermMatch]:
    """Follow the note where it says what letters stand for: "obstructive sleep apnea (OSA)"."""
    if "(" not in folded and "[" not in folded:
        return matches
    defined: dict[str, dict[Term, None]] = {}
    definitions, others = set(), set()
    for match in matches:
        written = text[match.start : match.end]
        if (found := _short_form(match, text)) and abbreviates(found[1], written):
            defined.setdefault(found[1], {})[match.term] = None
            definitions.add(found.start(1))
        elif written.isupper() and _is_defined_otherwise(match, folded):
            others.add((written, match.term))
    # A long form in the list shows that the letters are that concept after all.
    others = {
        (short, term)
        for short, term in others
        if _concept(term) not in map(_concept, defined.get(short, ()))
    }
    kept = [m for m in matches if (text[m.start : m.end], m.term) not in others]
    if not defined:
        return kept
    uses = [
        TermMatch(*word.span(), term, "defined_here")
        for word in _outside(kept, _WORD.finditer(text))
        for term in defined.get(word[0] if word[0] in defined else word[0].removesuffix("s"), ())
        if word.start() not in definitions
        and not (term.exact or means_something_else(term, text, folded, *word.span()))
    ]
    return sorted(kept + uses, key=lambda match: match[:2])


def _short_form(match: TermMatch, text: str) -> re.Match[str] | None:
    found = _SHORT_AFTER.match(text, match.end)
    if not found and text.startswith((")", "]", "\uff09"), match.end):
        found = _SHORT_BEFORE.search(text, max(0, match.start - 11), match.start)
    return found if found and sum(map(str.isupper, found[1])) > 1 else None


def _is_defined_otherwise(match: TermMatch, folded: str) -> bool:
    """As MS is by "mitral stenosis (MS)", where the concept's name has the same initials."""
    letters, concept = folded[match.start : match.end], match.term.concept.lower()
    if not abbreviates(letters, concept):
        return False
    before = _LONG_BEFORE.search(folded, max(0, match.start - 80), match.start)
    found = before or _LONG_AFTER.match(folded, match.end)
    words = re.split("[ -]", found[1].strip(" -"))[-len(letters) :] if found else []
    # Half of the words in common make it another wording of the same thing.
    shared = sum(word[:4] in concept for word in words)
    return "".join(word[0] for word in words) == letters and shared <= (len(words) - 1) // 2


def _outside(matches: list[TermMatch], words: Iterator[re.Match[str]]) -> Iterator[re.Match[str]]:
    starts = [match.start for match in matches]
    reached = [0, *accumulate((match.end for match in matches), max)]
    return (word for word in words if reached[bisect_right(starts, word.start())] <= word.start())
