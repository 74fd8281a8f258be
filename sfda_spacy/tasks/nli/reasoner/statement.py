"""A premise and a hypothesis as their quantities and the words around them."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sfda_spacy.quantities import NumSet, find_quantities
from sfda_spacy.quantities.lexicon import Lexicon, Token, tokenize

SLOT = "#"
_BREAKS = frozenset([",", ";", "!", "?", "and", "but", "while", "then", "including", "whereas"])


@dataclass(frozen=True)
class Statement:
    """`frame` is the words with one SLOT for each quantity, and `concepts` its content words.

    For each quantity, `clauses` holds the words of its clause, and `topics` the concepts there that
    are nearer to it than to another quantity.
    """

    quantities: Sequence[NumSet]
    words: Sequence[str]
    frame: Sequence[str]
    concepts: Sequence[str]
    clauses: Sequence[Sequence[str]]
    topics: Sequence[frozenset[str]]
    negated: bool
    hedges: frozenset[str]


def read_pair(premise: str, hypothesis: str, lexicon: Lexicon) -> tuple[Statement, Statement]:
    first, second = tokenize(premise), tokenize(hypothesis)
    return (
        _read(premise, first, _initialisms(premise, first, second, lexicon), lexicon),
        _read(hypothesis, second, _initialisms(hypothesis, second, first, lexicon), lexicon),
    )


def _initialisms(
    text: str, tokens: Sequence[Token], other: Sequence[Token], lexicon: Lexicon
) -> dict[str, list[str]]:
    """What this text's capitals stand for in the other: EF for "ejection fraction"."""
    words = [token.text for token in other]
    initials = "".join(word[0] if lexicon.is_content(word) else " " for word in words)
    found = {}
    for word, start, end in tokens:
        if 1 < len(word) < 7 and text[start:end].isupper() and word not in words:
            for letters in (word, lexicon.concept(word)):
                if lexicon.is_content(word) and (at := initials.find(letters)) >= 0:
                    found[word] = words[at : at + len(letters)]
                    break
    return found


def _read(
    text: str, tokens: Sequence[Token], spelt_out: dict[str, list[str]], lexicon: Lexicon
) -> Statement:
    quantities = find_quantities(text, lexicon, tokens)
    starts = [quantity.start for quantity in quantities]
    clauses: list[list[str]] = [[]]
    previous = 0
    for word, start, end in tokens:
        index = bisect_right(starts, start) - 1
        inside = index >= 0 and start < quantities[index].end
        full_stop = word == "." and text[end : end + 1].isspace() and start - previous > 3
        if "\n" in text[previous:start] and not inside:
            clauses.append([])
        if inside:
            if start == starts[index]:
                implied = quantities[index].adjective if quantities[index].unit == "mmHg" else ""
                clauses += [quantities[index].entity.lower().split()] * (implied == "diastolic")
                clauses[-1] += [implied, SLOT] if implied else [SLOT]
        elif word in _BREAKS or full_stop or (word == "." and clauses[-1][-1:] == [SLOT]):
            clauses.append([word] * word.isalpha())
        elif word[0].isalnum():
            clauses[-1] += spelt_out.get(word, [word])
        previous = start
    frame = [word for clause in clauses for word in clause]
    own = [clause for clause in clauses for word in clause if word == SLOT]
    topics = [topic for clause in clauses for topic in _topics(clause, lexicon)]
    stems = {lexicon.stem(word) for word in frame}
    return Statement(
        quantities,
        [token.text for token in tokens],
        frame,
        _concepts(frame, lexicon),
        own,
        topics,
        is_negated(frame, lexicon),
        frozenset(stems & lexicon.hedges),
    )


def is_negated(words: Sequence[str], lexicon: Lexicon) -> bool:
    return not lexicon.negations.isdisjoint(words)


def _concepts(words: Sequence[str], lexicon: Lexicon) -> list[str]:
    return [
        lexicon.concept(word)
        for word in words
        if word != SLOT
        and word not in lexicon.function_words
        and lexicon.stem(word) not in lexicon.fillers
    ]


def _topics(clause: Sequence[str], lexicon: Lexicon) -> list[frozenset[str]]:
    slots = [at for at, word in enumerate(clause) if word == SLOT]
    # Nothing but "to" between two values: both are of one thing, as in "EF fell from 55 to 35".
    if len(slots) == 2 and list(clause[slots[0] + 1 : slots[1]]) == ["to"]:
        return [frozenset(_concepts(clause, lexicon))] * 2
    edges = [-1, *slots, len(clause)]
    return [
        frozenset(_concepts(clause[edges[n] + 1 : edges[n + 2]], lexicon))
        for n in range(len(slots))
    ]


# Shares of the hypothesis's content words that the premise must hold.
SAME_CLAIM, SAME_EVENT, SAME_TOPIC = 0.7, 0.6, 0.25


@dataclass
class ReadPair:
    premise: Statement
    hypothesis: Statement
    lexicon: Lexicon

    @cached_property
    def new_words(self) -> set[str]:
        known = set(self.premise.concepts)
        return {
            concept
            for concept in set(self.hypothesis.concepts) - known
            if not any(self.lexicon.is_a(word, concept) for word in known)
        }

    @cached_property
    def coverage(self) -> float:
        return 1 - len(self.new_words) / max(1, len(set(self.hypothesis.concepts)))

    @cached_property
    def opposed(self) -> bool:
        """Whether the hypothesis makes the premise's claim, with one word's antonym."""
        dropped = set(self.premise.frame) - set(self.hypothesis.frame)
        added = set(self.hypothesis.frame) - set(self.premise.frame)
        swapped = any(self.lexicon.antonyms.get(word) in dropped for word in added)
        return swapped and (len(self.new_words) <= 1 or self.coverage >= SAME_CLAIM)

    def in_order(self) -> bool:
        """Whether shared words keep their order: Sam paying Tom is not Tom paying Sam."""
        known, rest = set(self.premise.concepts), iter(self.premise.concepts)
        shared = [each for each in self.hypothesis.concepts if each in known]
        return len(shared) < 3 or all(each in rest for each in shared)

    def negation_differs(self) -> bool:
        wanted = set(self.hypothesis.concepts)
        near = [c for c in self.premise.clauses if wanted & set(map(self.lexicon.concept, c))]
        negated = any(is_negated(c, self.lexicon) for c in near) if near else self.premise.negated
        return (
            negated != self.hypothesis.negated and self.premise.negated != self.hypothesis.negated
        )

    def reverses(self, clause: Sequence[str]) -> bool:
        alternatives = "or" in clause and clause.count(SLOT) > 1
        return alternatives or is_negated(clause, self.lexicon)


# Shorter words are too often one letter from another.
_WORD = re.compile(r"[^\W\d_]{5,}")


def respelt(hypothesis: str, premise: str) -> str:
    """Put back each word of the premise that has one letter mistyped, or two swapped."""
    given, claimed = (set(_WORD.findall(text.lower())) for text in (premise, hypothesis))
    dropped = sorted(given - claimed)

    def meant(match: re.Match[str]) -> str:
        word = match[0].lower()
        slips = (old for old in dropped if word not in given and _is_slip(word, old))
        return next(slips, match[0])

    return _WORD.sub(meant, hypothesis)


def _is_slip(word: str, other: str) -> bool:
    if len(word) != len(other):
        return False
    wrong = sum(a != b for a, b in zip(word, other, strict=True))
    return wrong == 1 or wrong == 2 and sorted(word) == sorted(other)
