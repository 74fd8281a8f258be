"""Where the words of one term stand in a passage: side by side, or in pieces."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from sfda_spacy.rules.tokens import Tokens

from . import gaps
from .english import is_foreign
from .tokens import DASHES, MINUS, composed, fold, is_unspaced, words_of
from .words import Reading

# How many tokens from the word that it is indexed by a piece of a term may stand.
REACH = 10
_MOST_PIECES = 6
_SIGNS = ("+", MINUS)
# "Fracture of femur" and "Fracture, femur" are both a femur fracture.
_INVERTING = frozenset({"of", "in", "on", ",", "-", "(", "affecting", "involving"})
_LEFT_OUT = frozenset({"the", ")"})


class Phrase(NamedTuple):
    """A wording's tokens. `pieces` are those that carry its sense, with the modifiers first."""

    words: tuple[str, ...]
    pieces: tuple[str, ...]

    @classmethod
    def of(cls, wording: str) -> Phrase:
        words = words_in(wording)
        parts: list[list[str]] = [[]]
        for word, last in zip(words, ["", *words], strict=False):
            if word == "," and gaps.is_adjective(last):
                continue
            if word in _INVERTING:
                parts.append([])
            elif word not in _LEFT_OUT:
                parts[-1].append(word)
        pieces = tuple(word for part in reversed(parts) for word in part)
        is_plain = all((w.isalnum() or w in _SIGNS) and not is_unspaced(w) for w in pieces)
        return cls(tuple(words), pieces if is_plain and 1 < len(pieces) <= _MOST_PIECES else ())


def words_in(wording: str) -> list[str]:
    folded = fold(wording[:-2] + "-" if wording.endswith(" -") else wording)
    words = words_of(folded)
    return words if folded.isascii() and "'" not in folded else list(map(composed, words))


def needed_words(words: Sequence[str]) -> list[str]:
    """Those that every variant has, and that a first look at a note can find."""
    needed = [word for word in words if word not in _UNNEEDED and word[0].isalnum()]
    return needed or [word for word in words if word[0].isalnum()]


_UNNEEDED = _INVERTING | _LEFT_OUT | {"positive", "negative", "pos", "neg"}


class Placed(NamedTuple):
    """A term's tokens in the order of the text, and the kinds of variant that it takes."""

    tokens: Sequence[int]
    kinds: Sequence[str]
    # The mention's own tokens. It begins after any cue between the pieces.
    first: int
    last: int
    is_in_pieces: bool = False


class Passage:
    """Tokens around a hit, each with the words of the term list that it can stand for."""

    def __init__(self, tokens: Tokens, readings: Sequence[Mapping[str, Reading]]) -> None:
        self.tokens, self.readings = tokens, readings

    def words_near(self, at: int) -> set[str]:
        return set().union(*self.readings[max(0, at - REACH) : at + REACH + 1])

    def side_by_side(self, phrase: Phrase, word: str, at: int) -> Placed | None:
        """The whole phrase in order, where the token `at` is its `word`."""
        words, index = phrase.words, phrase.words.index(word)
        before = self._walk(words[:index][::-1], at, -1)
        after = self._walk(words[index + 1 :], at, 1)
        if before is None or after is None:
            return None
        places = [*reversed(before), at, *after]
        kinds = self._kinds(words, places)
        return None if kinds is None else Placed(places, kinds, places[0], places[-1])

    def in_pieces(self, phrase: Phrase, word: str, at: int) -> Placed | None:
        """The closest arrangement of the phrase's pieces that grammar allows."""
        if word not in phrase.pieces:
            return None
        near = range(max(0, at - REACH), min(len(self.readings), at + REACH + 1))
        choices = []
        for piece in phrase.pieces:
            places = [n for n in near if piece in self.readings[n]]
            if not places:
                return None
            choices.append(sorted(places, key=lambda n: abs(n - at))[:2])
        choices[phrase.pieces.index(word)] = [at]
        for chosen in sorted(product(*choices), key=lambda places: max(places) - min(places)):
            kinds = self._kinds(phrase.pieces, chosen) if len(set(chosen)) == len(chosen) else None
            if kinds is not None and (placed := self._arranged(chosen, kinds)):
                return placed
        return None

    def describes_something_else(self, phrase: Phrase, placed: Placed, *, is_own: bool) -> bool:
        """Whether the part that ends a phrase only modifies the next word: "large renal cyst".

        The words that the user listed (`is_own`) are taken wherever they stand.
        """
        part, at = phrase.words[-1], placed.tokens[-1]
        if not (gaps.is_part(part) and len(phrase.words) > 1 and part in self.readings[at]):
            return False
        if is_own and self.readings[at][part].english != "word_form":
            return False
        return not gaps.Gap(self.tokens, placed.tokens, at, at, False).ends_phrase()

    def _arranged(self, places: Sequence[int], kinds: list[str]) -> Placed | None:
        order = sorted(range(len(places)), key=places.__getitem__)
        tokens = sorted(places)
        if "\n" in self.tokens.text[self.tokens.starts[tokens[0]] : self.tokens.ends[tokens[-1]]]:
            return None
        first, joins = tokens[0], []
        for left, right in pairwise(order):
            is_derived = "word_form" in (kinds[left], kinds[right])
            gap = gaps.Gap(self.tokens, tokens, places[left], places[right], is_derived)
            join = gap.turned() if right < left else gap.onward()
            if join is None:
                return None
            joins.append(join)
            first = places[right] if gap.has_cue else first
        if sum(join != gaps.ADJACENT for join in joins) > 2:
            return None
        # Pieces with nothing between them are a variant where the term has them in another order.
        joins = [join for join in joins if join != gaps.ADJACENT] or ["word_order"]
        return Placed(tokens, kinds + joins, first, tokens[-1] + gap.site_goes_on(), True)

    def _walk(self, words: Sequence[str], at: int, step: int) -> list[int] | None:
        places = []
        for word in words:
            at += step
            if not self._reads(at, word) and self._is_passed_over(at, word):
                at += step
            if not self._reads(at, word):
                return None
            places.append(at)
        return places

    def _reads(self, at: int, word: str) -> bool:
        return 0 <= at < len(self.readings) and word in self.readings[at]

    def _is_passed_over(self, at: int, wanted: str) -> bool:
        tokens, word = self.tokens, self.tokens.word(at)
        if word not in DASHES or not at:
            return word == "(" and wanted in _SIGNS
        # A dash that begins a line is a bullet.
        return "\n" not in tokens.text[tokens.ends[at - 1] : tokens.starts[at]]

    def _kinds(self, words: Sequence[str], places: Sequence[int]) -> list[str] | None:
        kinds, tokens = [], self.tokens
        for word, at in zip(words, places, strict=True):
            english, foreign, is_weak = self.readings[at][word]
            if is_weak and len(words) == 1:
                english, foreign = None, foreign if foreign == "ending" else None
            if english != foreign and is_foreign(tokens.text, tokens.starts[at], tokens.ends[at]):
                english = foreign
            if english is None:
                return None
            kinds.append(english)
        return kinds if kinds.count("misspelt") <= 1 + len(words) // 3 else None
