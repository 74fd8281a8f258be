"""The phrases that lie near each name of a concept. Only these are worth encoding."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from .encoder import Encoder, Vectors, unit
from .phrases import Site, Use, spread
from .words import Words, stem, words_of

# How many phrases are encoded in all, and the fewest and most for one name.
_ENCODED, _FEWEST, _MOST = 30_000, 40, 400
# Long phrases outnumber short ones, so each length has its own share of the places.
_SHARE_OF_LENGTH = {1: 0.2, 2: 0.35, 3: 0.25, 4: 0.12, 5: 0.08}
_MOST_WORDS = 40_000
_BLOCK = 4096
_CONTEXTS, _MARGIN = 40, 40
# Of two phrases that are about as near, the commoner is worth more.
_BONUS_FOR_COUNT = 0.02
_LEAST_COSINE = 0.4


class Name(NamedTuple):
    text: str
    concept: str


class Pair(NamedTuple):
    """`plain_cosine` is the best one when compounds may also be spelt out."""

    phrase: Words
    name: Name
    uses: list[Use]
    cosine: float
    plain_cosine: float


class WordSpace:
    """A vector for each word of the notes and names, and for each meaning of their roots."""

    def __init__(self, site: Site, names: Sequence[Name], encoder: Encoder) -> None:
        self.lexicon = lexicon = site.lexicon
        counts: Counter[str] = Counter()
        for phrase, count in site.counts.items():
            counts[phrase[0]] += count
            counts[phrase[-1]] += count
        words = [word for word, _ in counts.most_common(_MOST_WORDS)]
        words += [word for name in names for word in words_of(name.text)]
        words += [part for word in words for part in lexicon.parts(word)]
        self._rows = {word: row for row, word in enumerate(dict.fromkeys(words))}
        self._vectors = encoder(list(self._rows))
        self.site = site
        shares = np.array([counts[word] for word in self._rows], dtype=np.float32)
        self._centre = shares @ self._vectors / shares.sum()
        parts = self._bags([lexicon.parts(word) for word in self._rows])
        self._with_roots = self._vectors + parts @ self._vectors
        self._rescaled = encoder.rescaled
        self._likeness = cache(self._cosine)

    def rough(self, phrases: Sequence[Words]) -> Vectors:
        """The sum of each phrase's word vectors, which costs far less than encoding it."""
        return unit(self._bags(list(map(self.lexicon.content, phrases))) @ self._with_roots)

    def company(self, uses: Sequence[Use]) -> Vectors:
        """How the words around these uses differ from the notes' words in general."""
        sides = (self.site.in_sentence(use, _MARGIN) for use in spread(uses, _CONTEXTS))
        words = [word for two in sides for word in words_of(" ".join(two))]
        rows = [self._rows[word] for word in words if word in self._rows]
        return unit((self._vectors[rows] - self._centre).sum(axis=0))

    def coverage(self, words: Words, others: Words) -> list[float]:
        """How well each word, or all of its roots, is matched by some word of the others."""
        parts = self.lexicon.parts
        offered = {*others, *(part for word in others for part in parts(word))}

        def best(word: str) -> float:
            return max((self._likeness(word, other) for other in offered), default=0.0)

        return [max(best(word), min(map(best, parts(word)))) for word in words]

    def _cosine(self, one: str, other: str) -> float:
        if stem(one) == stem(other):
            return 1.0
        if one not in self._rows or other not in self._rows:
            return 0.0
        return self._rescaled(
            float(self._vectors[self._rows[one]] @ self._vectors[self._rows[other]])
        )

    def _bags(self, phrases: Sequence[Words]) -> csr_array:
        rows = [[self._rows[word] for word in phrase if word in self._rows] for phrase in phrases]
        columns = [row for phrase in rows for row in phrase]
        edges = np.cumsum([0, *map(len, rows)])
        ones = np.ones(len(columns), dtype=np.float32)
        return csr_array((ones, columns, edges), shape=(len(phrases), len(self._rows)))


def near_pairs(site: Site, names: Sequence[Name], space: WordSpace, encoder: Encoder) -> list[Pair]:
    lexicon = site.lexicon
    shortlist = list(_shortlist(site, names, space))
    uses = site.uses({phrase for phrase, _ in shortlist})

    def readings(text: str, words: Words) -> tuple[str, str]:
        plain = lexicon.plain(words)
        return text, text if plain == " ".join(words_of(text)) else plain

    of_phrase = {one: readings(site.written(at[0]).lower(), one) for one, at in uses.items()}
    of_name = {
        one: readings(one.text.lower(), lexicon.content(words_of(one.text))) for one in names
    }
    # All at once, which is far quicker than pair by pair.
    encoder([text for texts in (*of_phrase.values(), *of_name.values()) for text in texts])
    pairs = []
    for phrase, name in shortlist:
        cosines = encoder(of_phrase[phrase]) @ encoder(of_name[name]).T
        cosine, best = (encoder.rescaled(float(x)) for x in (cosines[0, 0], cosines.max()))
        if best >= _LEAST_COSINE:
            pairs.append(Pair(phrase, name, uses[phrase], cosine, best))

    def shorter(phrase: Words) -> list[str]:
        words = lexicon.content(phrase)
        parts = (words[1:], words[:-1]) if len(words) > 1 else ()
        return [text for part in parts for text in readings(" ".join(part), part)]

    def needs_both_ends(pair: Pair) -> bool:
        """Unlike "tissue from the fracture", which is near "hip fracture" through one word."""
        if not (texts := shorter(pair.phrase)):
            return True
        nearest = float((encoder(texts) @ encoder(of_name[pair.name]).T).max())
        return pair.plain_cosine >= encoder.rescaled(nearest)

    encoder([text for pair in pairs for text in shorter(pair.phrase)])
    return list(filter(needs_both_ends, pairs))


def _shortlist(site: Site, names: Sequence[Name], space: WordSpace) -> Iterator[tuple[Words, Name]]:
    """For each name, the nearest phrases of each length by their rough vectors."""
    targets = space.rough([words_of(name.text) for name in names])
    each = np.clip(_ENCODED / len(names), _FEWEST, _MOST)
    rows_of = defaultdict(list)
    for row, name in enumerate(names):
        rows_of[name.concept].append(row)
    for length, share in _SHARE_OF_LENGTH.items():
        phrases = [phrase for phrase in site.counts if len(phrase) == length]
        kept = round(each * share)
        scores = np.zeros((len(names), 0), dtype=np.float32)
        places = np.zeros((len(names), 0), dtype=np.int64)
        for start in range(0, len(phrases), _BLOCK):
            block = phrases[start : start + _BLOCK]
            near = targets @ space.rough(block).T
            near += _BONUS_FOR_COUNT * np.log([site.counts[one] for one in block], dtype=np.float32)
            for column, phrase in enumerate(block):
                # The concept is found there already.
                for concept in site.holds.get(phrase, ()):
                    near[rows_of[concept], column] = -np.inf
            scores = np.hstack([scores, near])
            places = np.hstack([places, np.broadcast_to(np.arange(len(block)) + start, near.shape)])
            best = np.argpartition(-scores, min(kept, scores.shape[1]) - 1)[:, :kept]
            scores = np.take_along_axis(scores, best, 1)
            places = np.take_along_axis(places, best, 1)
        for row, column in np.argwhere(np.isfinite(scores)).tolist():
            yield phrases[places[row, column]], names[row]
