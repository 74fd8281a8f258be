"""Finds the places where a rule could start: listed phrases, digit shapes and names."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress, count

from .patterns import NAME, Hit, Phrase, Walk
from .rule import Rule
from .shapes import Shape, sieve, starts_number
from .tokens import MarkedTokens

Opener = Phrase | str

_CAPITALISED = re.compile(r"[A-Z][a-z]")


class Scanner:
    def __init__(self, rules: Sequence[Rule], shapes: Mapping[str, Shape]) -> None:
        self._shapes = [(name, shape.pattern.match) for name, shape in shapes.items()]
        self._sieve = sieve(shapes.values()).match
        self._users: dict[Opener, list[tuple[int, Walk | None]]] = {}
        for number, rule in enumerate(rules):
            for first, rest in rule.openers:
                openers: list[Opener] = [*first.phrases, *first.names]
                for opener in openers:
                    self._users.setdefault(opener, []).append((number, rest))
        phrases = [opener for opener in self._users if isinstance(opener, tuple)]
        self.listed = {word for phrase in phrases for word in phrase}
        self._first_words = {phrase[0] for phrase in phrases}
        self._openings = {phrase[:size] for phrase in phrases for size in range(1, len(phrase))}

    def scan(self, tokens: MarkedTokens) -> dict[int, list[tuple[list[Hit], Walk | None]]]:
        """For each rule's number, lists of hits with the steps that must still follow."""
        hits: dict[Opener, list[Hit]] = defaultdict(list)
        words, openings, users = tokens.words, self._openings, self._users
        for start in compress(count(), map(self._first_words.__contains__, words)):
            phrase: Phrase = ()
            end = start
            while end == start or phrase in openings:
                phrase, end = (*phrase, words[end]), end + 1
                if phrase in users:
                    hits[phrase].append((start, end, ""))
        for start, end, name in self._digit_shapes(tokens):
            tokens.mark(name, start, end)
            hits[name].append((start, end, name))
        if NAME in users:
            hits[NAME] = [(index, index + 1, "") for index in _names(tokens)]
        by_rule: dict[int, list[tuple[list[Hit], Walk | None]]] = defaultdict(list)
        for opener, found in hits.items():
            for number, rest in users.get(opener, ()):
                by_rule[number].append((found, rest))
        return by_rule

    def _digit_shapes(self, tokens: MarkedTokens) -> Iterator[Hit]:
        text, ends = tokens.folded, tokens.ends
        for index in compress(count(), map(str.isdecimal, tokens.words)):
            offset = tokens.starts[index]
            if not (starts_number(text, offset) and (sifted := self._sieve(text, offset))):
                continue
            for name, match in compress(self._shapes, sifted.groups()):
                if found := match(text, offset):
                    last = bisect_left(ends, found.end(), index)
                    if last < len(ends) and ends[last] == found.end():
                        yield index, last + 1, name


def _names(tokens: MarkedTokens) -> Iterator[int]:
    for found in _CAPITALISED.finditer(tokens.text):
        index = bisect_left(tokens.starts, found.start())
        if tokens.starts[index] == found.start() and tokens.is_name(index):
            yield index
