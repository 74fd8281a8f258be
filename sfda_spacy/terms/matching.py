"""Find a list's terms in text, however they are written.

Each term is indexed by its rarest word. An automaton picks from the raw text the words that may be
one of those, and what each can stand for is remembered. Only the passages around a hit are
tokenised and read.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from sfda_spacy.core.records import Offsets, Term

from . import edges
from .edges import LONGEST_ABBREVIATION
from .names import initials, other_wordings
from .overlaps import KINDS, Candidate, TermMatch, resolved, with_definitions
from .phrases import REACH, Passage, Phrase, Placed, needed_words, words_in
from .senses import means_something_else
from .tokens import composed, cut, fold, words_of
from .traces import Traces
from .words import NEGATING, Reading, Vocabulary

__all__ = ["KINDS", "LONGEST_ABBREVIATION", "TermMatch", "TermMatcher"]

# The characters that are read on each side of a hit, beyond the length of its term.
_MARGIN, _MARGIN_FOR_PIECES = 12, 90
# The words of a term this short are all within reach of each other, with a dash or two between.
_NEIGHBOURS = REACH - 2
# With more distinct hits than this, reading the whole note is quicker than looking for each.
_MOST_SEARCHES = 40
# In a whole vocabulary, almost any four letters are the initials of something.
_MOST_FOR_INITIALS = 2000
_MOST_REMEMBERED, _LONGEST_REMEMBERED = 200_000, 60


class Wording(NamedTuple):
    term: Term
    text: str
    kind: str

    @property
    def may_come_apart(self) -> bool:
        return not (self.term.exact or self.term.excluded or self.kind == "spacing")


class Word(NamedTuple):
    """What a word of a note can stand for, after `prefix` characters. `reach` is 0 for no hit."""

    readings: Mapping[str, Reading]
    prefix: int
    reach: int


_NO_WORD = Word({}, 0, 0)


class TermMatcher:
    """Takes the longest match where several overlap. A term with two concepts matches twice.

    >>> [match] = TermMatcher([Term("lung cancer")]).find("No cancer of the lung.")
    >>> match.start, match.end, match.kind
    (3, 21, 'word_order')
    """

    def __init__(self, terms: Iterable[Term]) -> None:
        self.terms = list(dict.fromkeys(terms))
        # A list that was typed wholly in capitals does not mark its abbreviations by them.
        texts = [term.text for term in self.terms]
        is_shouted = all(map(str.isupper, texts)) and any(len(text) > 5 for text in texts)
        self._longest_abbreviation = LONGEST_ABBREVIATION - is_shouted
        # By the rarest word, and then by the next rarest, which is "" for one word or many.
        self._index: dict[str, dict[str, list[Wording]]] = {}
        self._reach: dict[str, int] = {}
        spelt = [(wording, words_in(wording.text)) for wording in _wordings(self.terms)]
        counts = Counter(chain.from_iterable(words for _, words in spelt))
        # Among words that are as rare in the list, a long one is rarer in notes than a number.
        rarity = {word: (word.isdigit(), n, -len(word)) for word, n in counts.items()}
        for wording, words in spelt:
            needed = sorted(needed_words(words), key=rarity.__getitem__)
            if needed:
                self._add(wording, len(words), *needed[: 2 if len(words) <= _NEIGHBOURS else 1])
        self._vocabulary = Vocabulary(counts)
        self._traces = Traces(self._vocabulary, self._index)
        self._forget()

    def __reduce__(self) -> tuple[Any, ...]:
        """The terms alone are saved, as what is remembered holds the words of notes."""
        return type(self), (self.terms,)

    def find(self, text: str) -> list[TermMatch]:
        """The matches in the order of the text."""
        hits = self._hits(text)
        if not hits:
            return []
        folded = fold(text)
        found = [
            candidate
            for start, end in _passages(folded, hits)
            for candidate in self._candidates(text, self._passage(folded, start, end))
        ]
        return with_definitions(resolved(found), text, folded)

    def may_match(self, text: str) -> bool:
        """A quick test that is false only for a text without a match."""
        if not self._traces.are_selective:
            return True
        return any(map(self._hits_of, self._traces.chunks(text)))

    def _add(self, wording: Wording, size: int, word: str, other: str = "") -> None:
        self._index.setdefault(word, {}).setdefault(other, []).append(wording)
        reach = len(wording.text) + (_MARGIN_FOR_PIECES if size > 1 else _MARGIN)
        if reach > self._reach.get(word, 0):
            self._reach[word] = reach

    def _forget(self) -> None:
        self._idle: set[bytes] = set()
        self._busy: dict[bytes, dict[str, int]] = {}
        self._words: dict[str, Word] = {}
        self._phrases: dict[str, Phrase] = {}

    def _bound_memory(self) -> None:
        if len(self._idle) + len(self._busy) + len(self._words) > _MOST_REMEMBERED:
            self._forget()

    def _hits(self, text: str) -> dict[str, int]:
        """The note's words that a term is indexed by, each with how far that term may reach."""
        hits: dict[str, int] = {}
        for chunk in set(self._traces.chunks(text)) - self._idle:
            hits |= self._hits_of(chunk)
        return hits

    def _hits_of(self, chunk: bytes) -> Mapping[str, int]:
        if chunk in self._idle:
            return {}
        if (own := self._busy.get(chunk)) is None:
            self._bound_memory()
            own = self._hits_in(chunk.decode())
            if len(chunk) <= _LONGEST_REMEMBERED and own:
                self._busy[chunk] = own
            elif len(chunk) <= _LONGEST_REMEMBERED:
                self._idle.add(chunk)
        return own

    def _hits_in(self, run: str) -> dict[str, int]:
        if run.isascii() and run.isalpha():
            return {run: reach} if (reach := self._word(run).reach) else {}
        return {word: reach for word in words_of(fold(run)) if (reach := self._word(word).reach)}

    def _word(self, written: str) -> Word:
        if (known := self._words.get(written)) is not None:
            return known
        self._bound_memory()
        word, prefix = composed(written), 0
        readings = self._vocabulary.readings(word)
        if not readings and (word in NEGATING or (word.startswith("non") and len(word) > 6)):
            prefix = NEGATING.get(word, len("non"))
            readings = self._vocabulary.readings(word[prefix:])
        known = _NO_WORD
        if readings:
            known = Word(readings, prefix, max(self._reach.get(own, 0) for own in readings))
        if len(written) <= _LONGEST_REMEMBERED:
            self._words[written] = known
        return known

    def _passage(self, folded: str, start: int, end: int) -> Passage:
        tokens = cut(folded, start, end)
        known = self._words
        words = [known[word] if word in known else self._word(word) for word in tokens.words]
        for at, word in enumerate(words):
            if word.prefix:
                tokens.starts[at] += word.prefix
        return Passage(tokens, [word.readings for word in words])

    def _candidates(self, text: str, passage: Passage) -> Iterator[Candidate]:
        for at, readings in enumerate(passage.readings):
            for word in readings:
                for wording in self._indexed(passage, word, at):
                    if (phrase := self._phrases.get(wording.text)) is None:
                        phrase = self._phrases[wording.text] = Phrase.of(wording.text)
                    placed = passage.side_by_side(phrase, word, at)
                    if not placed and wording.may_come_apart:
                        placed = passage.in_pieces(phrase, word, at)
                    is_own = wording.kind != "word_parts"
                    if not placed or passage.describes_something_else(
                        phrase, placed, is_own=is_own
                    ):
                        continue
                    if candidate := self._checked(wording, placed, text, passage):
                        yield candidate

    def _indexed(self, passage: Passage, word: str, at: int) -> Iterator[Wording]:
        """The wordings that are indexed by this word and another one nearby."""
        if not (by_other := self._index.get(word)):
            return
        yield from by_other.get("", ())
        if len(by_other) > 1 or "" not in by_other:
            for other in sorted(by_other.keys() & passage.words_near(at)):
                yield from by_other[other]

    def _checked(
        self, wording: Wording, placed: Placed, text: str, passage: Passage
    ) -> Candidate | None:
        """The match, unless its edges, its letter case or its context speak against it."""
        term, tokens, folded = wording.term, passage.tokens, passage.tokens.text
        pieces = [(tokens.starts[at], tokens.ends[at]) for at in placed.tokens]
        start = tokens.starts[placed.first]
        end = edges.end_of_word(wording.text, folded, tokens.ends[placed.last])
        kinds = [
            wording.kind,
            *placed.kinds,
            edges.kind_of(wording.text, folded, pieces[0][0], end),
        ]
        if self._is_abbreviation(wording.text):
            kinds.append(edges.letter_case(wording.text, text, folded, start, end))
        if wording.kind == "short_name" and edges.is_possessive(wording.text, folded, end):
            return None
        if wording.kind == "initials" and not edges.are_initials(wording.text, text[start:end]):
            return None
        if None in kinds:
            return None
        kind = max(filter(None, kinds), key=KINDS.index)
        if term.exact and kind != "exact":
            return None
        if not term.excluded and means_something_else(term, text, folded, start, end):
            return None
        if placed.kinds[-1] == "ending" and not placed.is_in_pieces:
            end = edges.before_long_ending(wording.text, folded, pieces[-1])
        start, end = edges.completed(folded, start, end)
        return Candidate(TermMatch(start, end, term, kind), pieces, placed.is_in_pieces)

    def _is_abbreviation(self, text: str) -> bool:
        return len(text) <= self._longest_abbreviation and text.isupper() and text.isalpha()


def _wordings(terms: Sequence[Term]) -> Iterator[Wording]:
    for term in terms:
        yield Wording(term, term.text, "exact")
        if not term.exact:
            for text, kind in other_wordings(term.text):
                yield Wording(term, text, kind)
            if len(terms) <= _MOST_FOR_INITIALS and (letters := initials(term.text)):
                yield Wording(term, letters, "initials")


def _passages(folded: str, hits: Mapping[str, int]) -> Iterator[Offsets]:
    """The stretches around the hits, joined where they touch."""
    if len(hits) > _MOST_SEARCHES:
        yield 0, len(folded)
        return
    stretches = []
    for word, reach in hits.items():
        at, is_plain = folded.find(word), word.isascii() and word.isalpha()
        while at >= 0:
            end = at + len(word)
            # Most places of a short word lie inside longer ones.
            beside = (folded[at - 1 : at], folded[end : end + 1]) if is_plain else ()
            if not any("a" <= letter <= "z" for letter in beside):
                stretches.append((max(0, at - reach), min(len(folded), end + reach)))
            at = folded.find(word, end)
    start = stop = 0
    for first, last in sorted(stretches):
        if first > stop:
            yield from [(start, stop)][:stop]
            start = first
        stop = max(stop, last)
    yield from [(start, stop)][:stop]
