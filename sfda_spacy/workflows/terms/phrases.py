"""The phrases of a site's notes that the term list does not find."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from math import ceil
from sys import intern
from typing import NamedTuple

from sfda_spacy.core.console import progress
from sfda_spacy.core.records import Term
from sfda_spacy.rules.tokens import fold
from sfda_spacy.terms.matching import TermMatch, TermMatcher
from sfda_spacy.terms.names import abbreviates

from .words import WORD, Lexicon, Words

LONGEST_PHRASE = 5
_LONGEST_WORD = 40
_EXAMPLE_MARGIN = 60
_JOINS_WORDS = re.compile(r" {0,2}|-")
_DEFINED = re.compile(r" ?[(\[]([A-Z][A-Za-z]?[A-Z\d][A-Za-z\d]{0,4})[)\]]")
_SENTENCE_END = re.compile(r"[.!?](?=\s)|[\n\u3002]")
_NO_WORD = re.compile(r"[\u3041-\u309f]+|\d{3,}|\w+n't")


class Use(NamedTuple):
    note: int
    start: int
    end: int


def spread(uses: Sequence[Use], most: int) -> Sequence[Use]:
    """At most this many, evenly spaced."""
    return uses[:: max(1, ceil(len(uses) / most))]


def concept_of(term: Term) -> str:
    return term.concept or term.text


class Site:
    """A sample of notes, what the term list finds in them, and the phrases that are left."""

    def __init__(self, texts: Sequence[str], terms: Sequence[Term], lexicon: Lexicon) -> None:
        self.texts, self.lexicon = texts, lexicon
        self.matcher = TermMatcher(terms)
        self.hits: list[list[TermMatch]] = []
        self.uses_of_term: dict[Term, list[Use]] = defaultdict(list)
        self.uses_of_concept: dict[str, list[Use]] = defaultdict(list)
        # The abbreviations that some note defines, as in "obstructive sleep apnea (OSA)".
        self.definitions: dict[tuple[str, Term], None] = {}
        self.notes_of_concept: dict[str, set[int]] = defaultdict(set)
        self.counts: Counter[Words] = Counter()
        # The concepts whose matches a phrase holds, and those whose matches it is a part of.
        self.holds: dict[Words, set[str]] = defaultdict(set)
        self.inside: dict[Words, Counter[str]] = defaultdict(Counter)
        with progress("Reading", len(texts)) as advance:
            for note in range(len(texts)):
                self._read(note)
                advance(1)

    def uses(self, phrases: Collection[Words]) -> dict[Words, list[Use]]:
        """Where each phrase would be a new match."""
        found = defaultdict(list)
        for note in range(len(self.texts)):
            for words, use, touched in self._phrases(note):
                if words in phrases and _outruns(use, touched):
                    found[words].append(use)
        return found

    def new_uses(self, terms: Sequence[Term]) -> dict[Term, list[Use]]:
        """Where the matcher would find these terms, and finds nothing as long now."""
        matcher, found = TermMatcher(terms), defaultdict(list)
        for note, text in enumerate(self.texts if terms else ()):
            for start, end, term, _ in matcher.find(text):
                use = Use(note, start, end)
                touched = [hit for hit in self.hits[note] if hit.start < end and start < hit.end]
                is_known = any(concept_of(hit.term) == term.concept for hit in touched)
                if _outruns(use, touched) and not is_known:
                    found[term].append(use)
        return found

    def written(self, use: Use) -> str:
        return " ".join(self.texts[use.note][use.start : use.end].split())

    def around(self, use: Use, margin: int = _EXAMPLE_MARGIN) -> tuple[str, str]:
        """The whole words before and after a use."""
        text = self.texts[use.note]
        before, after = (
            text[max(0, use.start - margin) : use.start],
            text[use.end : use.end + margin],
        )
        if use.start > margin:
            before = before.split(" ", 1)[-1]
        if use.end + margin < len(text):
            after = after.rsplit(" ", 1)[0]
        return before, after

    def in_sentence(self, use: Use, margin: int) -> tuple[str, str]:
        before, after = self.around(use, margin)
        return _SENTENCE_END.split(before)[-1], _SENTENCE_END.split(after)[0]

    def example(self, use: Use) -> str:
        before, after = self.around(use)
        return " ".join(f"{before}[{self.written(use)}]{after}".split())

    def _read(self, note: int) -> None:
        text = self.texts[note]
        hits = self.matcher.find(text)
        self.hits.append(hits)
        for start, end, term, _ in hits:
            self.uses_of_term[term].append(Use(note, start, end))
            self.uses_of_concept[concept_of(term)].append(Use(note, start, end))
            if (short := _DEFINED.match(text, end)) and abbreviates(short[1], text[start:end]):
                self.definitions[short[1], term] = None
            self.notes_of_concept[concept_of(term)].add(note)
        for words, use, touched in self._phrases(note):
            if not touched:
                self.counts[words] += 1
            elif _outruns(use, touched):
                self.counts[words] += 1
                self.holds[words].update(concept_of(hit.term) for hit in touched)
            else:
                around = (hit for hit in touched if hit.start <= use.start and use.end <= hit.end)
                self.inside[words].update({concept_of(hit.term) for hit in around})

    def _phrases(self, note: int) -> Iterator[tuple[Words, Use, list[TermMatch]]]:
        """Each run of a few words within a clause, with the matches that it touches."""
        links = self.lexicon.links
        hits_at = defaultdict(list)
        for hit in self.hits[note]:
            for offset in range(hit.start, hit.end):
                hits_at[offset].append(hit)
        for clause in self._clauses(fold(self.texts[note])):
            words = tuple(intern(token[0]) for token in clause)
            for first, opening in enumerate(clause):
                if words[first] in links:
                    continue
                touched: list[TermMatch] = []
                for last in range(first, min(first + LONGEST_PHRASE, len(words))):
                    touched = touched + hits_at.get(clause[last].start(), [])
                    if words[last] not in links:
                        use = Use(note, opening.start(), clause[last].end())
                        yield words[first : last + 1], use, touched

    def _clauses(self, text: str) -> Iterator[list[re.Match[str]]]:
        clause: list[re.Match[str]] = []
        for token in WORD.finditer(text):
            word = token[0]
            breaks = (
                word in self.lexicon.breaks or len(word) > _LONGEST_WORD or _NO_WORD.match(word)
            )
            if clause and (
                breaks or not _JOINS_WORDS.fullmatch(text, clause[-1].end(), token.start())
            ):
                yield clause
                clause = []
            if not breaks:
                clause.append(token)
        yield clause


def _outruns(use: Use, hits: Sequence[TermMatch]) -> bool:
    """Whether a phrase is longer than each match that it touches, and so would be taken."""
    return all(
        use.start <= start and end <= use.end and end - start < use.end - use.start
        for start, end, *_ in hits
    )
