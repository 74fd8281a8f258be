"""Finds the places where a rule could start: listed phrases, digit shapes and names."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from .patterns import NAME, Hit, Phrase, Walk
from .rule import Rule
from .shapes import Shape, starts_number
from .tokens import MarkedTokens

Opener = Phrase | str

_CAPITALISED = re.compile(r"[A-Z][a-z]")


class Scanner:
    def __init__(self, rules: Sequence[Rule], shapes: Mapping[str, Shape]) -> None:
        self._shapes = [(name, shape.match) for name, shape in shapes.items()]
        self._users: dict[Opener, list[tuple[int, Walk | None]]] = {}
        for number, rule in enumerate(rules):
            for first, rest in rule.openers:
                openers: list[Opener] = [*first.phrases, *first.names]
                for opener in openers:
                    self._users.setdefault(opener, []).append((number, rest))
        phrases = [opener for opener in self._users if isinstance(opener, tuple)]
        self.listed = {word for phrase in phrases for word in phrase}
        self._lengths: dict[str, set[int]] = {}
        for phrase in phrases:
            self._lengths.setdefault(phrase[0], set()).add(len(phrase))

    def scan(self, tokens: MarkedTokens) -> dict[int, list[tuple[list[Hit], Walk | None]]]:
        """For each rule's number, lists of hits with the steps that must still follow."""
        hits: dict[Opener, list[Hit]] = defaultdict(list)
        words, lengths, users = tokens.words, self._lengths, self._users
        for start in [index for index, word in enumerate(words) if word in lengths]:
            for length in lengths[words[start]]:
                if (phrase := tuple(words[start : start + length])) in users:
                    hits[phrase].append((start, start + length, ""))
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
