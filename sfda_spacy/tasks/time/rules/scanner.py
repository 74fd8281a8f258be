"""Finds the places where a rule could start: listed phrases, digit shapes and names."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from spacy.matcher import PhraseMatcher
from spacy.tokens import Doc
from spacy.vocab import Vocab

from .patterns import NAME, Phrase, Walk
from .rule import Rule
from .shapes import Shape, starts_number
from .tokens import MarkedTokens

# The start and end of a first step, and the shape that it is, if any.
Hit = tuple[int, int, str]

_OTHER = " "
_CAPITALISED = re.compile(r"[A-Z][a-z]")


class Scanner:
    def __init__(self, rules: Sequence[Rule], shapes: Mapping[str, Shape]) -> None:
        self._shapes = [(name, shape.match) for name, shape in shapes.items()]
        self._users: dict[Phrase | str, list[tuple[int, Walk | None]]] = defaultdict(list)
        for number, rule in enumerate(rules):
            for first, rest in rule.openers:
                openers: list[Phrase | str] = [*first.phrases, *first.names]
                for opener in openers:
                    self._users[opener].append((number, rest))
        phrases = [opener for opener in self._users if isinstance(opener, tuple)]
        self.listed = {word for phrase in phrases for word in phrase}
        self.vocab = Vocab()
        self._matcher = PhraseMatcher(self.vocab)
        self._matcher.add("entry", [Doc(self.vocab, words=list(phrase)) for phrase in phrases])

    def scan(self, tokens: MarkedTokens) -> dict[int, list[tuple[Hit, Walk | None]]]:
        """For each rule's number, its hits with the steps that must still follow."""
        hits: dict[Phrase | str, list[Hit]] = defaultdict(list)
        for start, end in self._phrases(tokens.words):
            hits[tuple(tokens.words[start:end])].append((start, end, ""))
        for start, end, name in self._digit_shapes(tokens):
            tokens.mark(name, start, end)
            hits[name].append((start, end, name))
        if NAME in self._users:
            hits[NAME] = [(index, index + 1, "") for index in _names(tokens)]
        by_rule: dict[int, list[tuple[Hit, Walk | None]]] = defaultdict(list)
        words = tokens.words
        for opener, found in hits.items():
            for number, rest in self._users.get(opener, ()):
                if rest is None or rest.open_ended or rest.first_names:
                    by_rule[number] += [(hit, rest) for hit in found]
                else:
                    by_rule[number] += [(h, rest) for h in found if words[h[1]] in rest.first_words]
        return by_rule

    def _phrases(self, words: Sequence[str]) -> list[tuple[int, int]]:
        # A run of unlisted words becomes one filler: the vocabulary never grows, and the matcher
        # skips what can hold nothing.
        kept: list[str] = []
        origins: list[int] = []
        listed = self.listed
        for index in [index for index, word in enumerate(words) if word in listed]:
            if origins and origins[-1] != index - 1:
                kept.append(_OTHER)
                origins.append(-1)
            kept.append(words[index])
            origins.append(index)
        if not kept:
            return []
        matches = self._matcher(Doc(self.vocab, words=kept))
        return [(origins[start], origins[end - 1] + 1) for _, start, end in matches]

    def _digit_shapes(self, tokens: MarkedTokens) -> Iterator[Hit]:
        text, ends = tokens.folded, tokens.ends
        for index in [index for index, word in enumerate(tokens.words) if word.isdecimal()]:
            offset = tokens.starts[index]
            if not starts_number(text, offset):
                continue
            for name, match in self._shapes:
                if found := match(text, offset):
                    last = bisect_left(ends, found.end(), index)
                    if last < len(ends) and ends[last] == found.end():
                        yield index, last + 1, name


def _names(tokens: MarkedTokens) -> Iterator[int]:
    for found in _CAPITALISED.finditer(tokens.text):
        index = bisect_left(tokens.starts, found.start())
        if tokens.starts[index] == found.start() and tokens.is_name(index):
            yield index
