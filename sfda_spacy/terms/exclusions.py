"""From mentions that a person marked as the wrong concept to words that rule a term's match out."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import comb
from typing import NamedTuple

from sfda_spacy.core.records import Term
from sfda_spacy.core.text import sentences

from .english import listed
from .matching import TermMatcher
from .senses import CONTEXT, means_something_else
from .tokens import fold

# The key in a pipeline's meta for what it has learnt of them.
EXCLUSIONS = "sfda_exclusions"
# A word that fewer patients' notes have may identify somebody, and is not saved.
FEWEST_PATIENTS = 3
# How seldom chance alone may give a term a word that stands near several of its marks.
_CHANCE = 0.05
_SEVERAL_NOTES = 3
_LONGEST_PHRASE = 3
_WORD = re.compile(r"[^\W\d_]+")
_NEXT_WORDS = re.compile(r"(?:[ -][^\W\d_]+)*")
_TITLES = ("mr", "mrs", "ms", "dr")
_GRAMMAR = ("links", "determiners", "conjunctions", "copulas", "cues", "degrees", "phrase_enders")


class Exclusion(NamedTuple):
    """A term is no mention of its concept near the words `unless`."""

    term: str
    concept: str
    unless: str


class Mark(NamedTuple):
    """A person said whether these characters mean the concept. An empty one stands for any."""

    text: str
    start: int
    end: int
    concept: str
    is_wrong: bool


def with_exclusions(terms: Iterable[Term], exclusions: Iterable[Sequence[str]]) -> list[Term]:
    words = defaultdict(list)
    for text, concept, unless in exclusions:
        words[text, concept].append(unless)
    return [
        term._replace(unless=tuple(dict.fromkeys([*term.unless, *more])))
        if (more := words.get((term.text, term.concept)))
        else term
        for term in terms
    ]


@dataclass(frozen=True, eq=False)
class Use:
    """A match of a term, with no more of its note than can rule it out."""

    term: Term
    text: str
    start: int
    end: int
    note: int

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    @cached_property
    def words(self) -> set[str]:
        return set(_WORD.findall(f"{self.folded[: self.start]} {self.folded[self.end :]}"))

    def is_near(self, phrase: str) -> bool:
        term = self.term._replace(unless=(phrase,))
        return self.words.issuperset(phrase.split()) and means_something_else(
            term, self.text, self.folded, self.start, self.end
        )

    def runs(self) -> tuple[list[str], list[str]]:
        """The words straight after the match, and those before it, from the nearest outwards."""
        after = _NEXT_WORDS.match(self.folded, self.end)
        before = _NEXT_WORDS.match(self.folded[: self.start][::-1])
        backwards = [word[::-1] for word in _WORD.findall(before[0] if before else "")]
        return _WORD.findall(after[0] if after else ""), backwards

    def names(self) -> set[str]:
        """The words that stand beside it as in "John Parkinson". A title names nobody."""
        if not self.text[self.start : self.end].istitle():
            return set()
        before, after = self.text[: self.start].split()[-1:], self.text[self.end :].split()[:1]
        beside = " ".join(word for word in before + after if word.istitle())
        return set(_WORD.findall(fold(beside))).difference(_TITLES)


def learn_exclusions(
    matcher: TermMatcher, marks: Sequence[Mark], notes: Sequence[tuple[Hashable, str]]
) -> tuple[dict[Exclusion, tuple[int, int]], int]:
    """What is learnt, with how many marks and mentions in `notes` each rules out, and marks left.

    Each note comes with its patient. No word is taken that stands near a mention which the person
    left with its concept.
    """
    uses = [use for number, (_, text) in enumerate(notes) for use in _uses(matcher, text, number)]
    site = Site(notes, uses)
    wrong: dict[Term, list[Use]] = defaultdict(list)
    right: dict[Term, list[Use]] = defaultdict(list)
    numbers: dict[str, int] = {}
    for mark in marks:
        number = numbers.setdefault(mark.text, len(numbers))
        for use in _uses(matcher, mark.text, number, mark):
            (wrong if mark.is_wrong else right)[use.term].append(use)
    learnt, left = {}, 0
    for term, marked in wrong.items():
        own = [use for use in uses if use.term == term]
        names = set().union(*(use.names() for use in marked))
        waiting = marked
        for phrase in site.candidates(marked, own):
            words = phrase.split()
            is_private = not names.isdisjoint(words) or not site.is_shared(words)
            if is_private or any(use.is_near(phrase) for use in right[term]):
                continue
            if covered := [use for use in waiting if use.is_near(phrase)]:
                counts = len(covered), sum(use.is_near(phrase) for use in own)
                learnt[Exclusion(term.text, term.concept, phrase)] = counts
                waiting = [use for use in waiting if use not in covered]
        left += len(waiting)
    return learnt, left


def is_excluded(exclusions: Sequence[Exclusion], mark: Mark) -> bool:
    terms = [Term(one.term, one.concept) for one in exclusions]
    found = _uses(TermMatcher(terms), mark.text, 0, mark) if terms else ()
    return any(
        (one.term, one.concept) == use.term[:2] and use.is_near(one.unless)
        for use in found
        for one in exclusions
    )


def _uses(matcher: TermMatcher, text: str, note: int, mark: Mark | None = None) -> Iterator[Use]:
    for start, end, term, _ in matcher.find(text):
        if mark is None or (
            (start, end) == (mark.start, mark.end)
            and mark.concept in ("", term.concept or term.text)
        ):
            left = max(0, start - CONTEXT - 1)
            yield Use(term, text[left : end + CONTEXT + 1], start - left, end - left, note)


class Site:
    """How the notes use words: whose notes have them, and in how many sentences."""

    def __init__(self, notes: Sequence[tuple[Hashable, str]], uses: Sequence[Use]) -> None:
        self.uses, self.sentences = uses, 0
        self.counts = Counter[str]()
        self.patients: dict[str, set[Hashable]] = defaultdict(set)
        for patient, text in notes:
            for start, end in sentences(text):
                words = set(_WORD.findall(fold(text[start:end])))
                self.sentences += 1
                self.counts.update(words)
                for word in words:
                    if len(self.patients[word]) < FEWEST_PATIENTS:
                        self.patients[word].add(patient)

    def is_shared(self, words: Iterable[str]) -> bool:
        return all(len(self.patients[word]) >= FEWEST_PATIENTS for word in words)

    def candidates(self, marked: Sequence[Use], own: Sequence[Use]) -> Iterator[str]:
        """Phrases that may tell the other sense, the most general first."""
        yield from self._companions(marked, own)
        yield from self._shared_by_marks(marked, own)
        for use in marked:
            yield from self._wordings(use, own)

    def _companions(self, marked: Sequence[Use], own: Sequence[Use]) -> list[str]:
        """A word next to a mark that mostly occurs with this term, as in "cold compress".

        A common word will do if it follows several marks, as in "discharge medications".
        """
        after = {(run[0], use.note) for use in marked for run in use.runs()[:1] if run}
        follows = Counter(word for word, _ in after)
        beside = Counter(run[0] for use in marked for run in use.runs() if run)
        with_term = Counter(run[0] for use in own for run in use.runs() if run)
        return [
            word
            for word, _ in beside.most_common()
            if _has_content(word)
            and (with_term[word] * 2 > self.counts[word] or follows[word] >= _SEVERAL_NOTES)
        ]

    def _shared_by_marks(self, marked: Sequence[Use], own: Sequence[Use]) -> list[str]:
        """Words near marks in more notes than their frequency elsewhere explains, as in "MS 2 mg".

        Elsewhere is any sentence without the term, or the other terms' mentions, which have the
        same cues.
        """
        others = [use for use in self.uses if use.term != marked[0].term]
        words = sorted(filter(_has_content, set().union(*(use.words for use in marked))))
        notes, chances = len({use.note for use in marked}), {}
        for word in words:
            near = len({use.note for use in marked if use.is_near(word)})
            if near < 2:
                continue
            elsewhere = max(0, self.counts[word] - sum(word in use.words for use in own))
            rate = max(
                (elsewhere + 1) / (max(elsewhere, self.sentences - len(own)) + 2),
                sum(word in use.words for use in others) / (len(others) + 1),
            )
            # A bound on the binomial's tail.
            chances[word] = comb(min(notes, 500), min(near, 500)) * rate**near
        return sorted(
            (w for w in chances if chances[w] * len(words) < _CHANCE), key=chances.__getitem__
        )

    def _wordings(self, use: Use, own: Sequence[Use]) -> Iterator[str]:
        """The mark's own next words, if the term has them nowhere but in the same wording."""
        after, before = (run[:_LONGEST_PHRASE] for run in use.runs())
        for words, side in ((after, 0), (before[::-1], 1)):
            phrase = " ".join(words)
            if len(words) > 1 and any(map(_has_content, words)):
                hit = [other.runs() for other in own if other.is_near(phrase)]
                if all(runs[1 - side][:1] == use.runs()[1 - side][:1] for runs in hit):
                    yield phrase


def _has_content(word: str) -> bool:
    return len(word) > 1 and not any(word in listed("grammar", kind) for kind in _GRAMMAR)
