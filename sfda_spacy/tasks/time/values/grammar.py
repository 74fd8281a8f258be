"""Finds the phrases of phrases.yml, by compiling each to a regular expression over tokens."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

from .tokens import Tokens
from .vocabulary import Words, classes, read

# No phrase has more tokens than this in front of its first entity.
_LONGEST_LEAD = 5
_CHOICE = re.compile(r"/[^/]+/(?=\||$)|[^|]+")
_MEANINGS = {"beside": "from-then", "shift": "from-now", "origin": "origin"}


@dataclass(frozen=True, slots=True)
class Phrase:
    """The tokens from `first` up to `stop`. A slot holds a meaning, or else its words."""

    kind: str
    first: int
    stop: int
    slots: dict[str, Words]


class _Rule:
    def __init__(self, kind: str, pattern: str, given: str, shorthands: dict[str, list[str]]):
        self.kind = kind
        self.given = {name: (value,) for name, value in re.findall(r"(\w+)=(\S+)", given)}
        self.alone = bool(self.given.pop("alone", None))
        self.only = self.given.pop("only", ("",))[0]
        self._shorthands = shorthands
        self._slots: list[tuple[str, list[str]]] = []
        self.regex = re.compile(self._sequence(pattern))

    def slots(self, match: re.Match[str]) -> dict[str, Words]:
        found = dict(self.given)
        for (slot, names), matched in zip(self._slots, match.groups(), strict=True):
            if matched:
                words = tuple(token.split("\t")[0] for token in matched.split(" ")[:-1])
                found[slot] = _meaning(words, [*names, _MEANINGS.get(slot, slot)])
        return found

    def _sequence(self, pattern: str) -> str:
        parts = []
        for item in pattern.split():
            named = re.match(r"(\w+)=", item)
            choices = _CHOICE.findall(item[named.end() if named else 0 :].removesuffix("?"))
            if named:
                self._slots.append((named[1], [choice.strip("<>") for choice in choices]))
            body = "|".join(map(self._choice, choices))
            parts.append(("(" if named else "(?:") + body + ")" + "?" * item.endswith("?"))
        return "".join(parts)

    def _choice(self, choice: str) -> str:
        name = choice[1:-1]
        if not name:
            return _literal((choice,))
        if choice[0] == "[":
            return rf"\S+\t{re.escape(name)} "
        if choice[0] == "/":
            return rf"{name}\t(?!date|clock)\S* "
        if choice[0] != "<":
            return _literal((choice,))
        if name in self._shorthands:
            return "|".join(map(self._sequence, self._shorthands[name]))
        phrases = sorted(classes()[name], key=len, reverse=True)
        longer = [_literal(words) for words in phrases if len(words) > 1]
        single = "|".join(re.escape(words[0]) for words in phrases if len(words) == 1)
        return "|".join([*longer, rf"(?:{single})\t\S* "])


def _literal(words: Words) -> str:
    return "".join(rf"{re.escape(word)}\t\S* " for word in words)


def _meaning(words: Words, names: list[str]) -> Words:
    for name in names:
        if name in classes() and (meaning := classes()[name].get(words)):
            return (meaning,)
    return words


@cache
def _rules() -> list[_Rule]:
    data = read("phrases.yml")
    return [
        _Rule(kind, f"{data['leads'].get(kind, '')} {pattern}", given, data["shorthands"])
        for kind, phrases in data["phrases"].items()
        for pattern, given in phrases.items()
    ]


@cache
def _unlabelled() -> frozenset[str]:
    """Words of phrases that count without an entity."""
    listed = (words[0] for name in ("holiday", "numbered-day") for words in classes()[name])
    return frozenset([*listed, "quarter", "latest"])


def phrases(tokens: Tokens) -> Iterator[Phrase]:
    """Phrases from left to right, none overlapping."""
    pieces = [f"{word}\t{label} " for word, label in zip(tokens.words, tokens.labels, strict=True)]
    line, offsets = "".join(pieces), [0, *accumulate(map(len, pieces))]
    position = 0
    for seed, word in enumerate(tokens.words):
        if not tokens.labels[seed] and word not in _unlabelled():
            continue
        position = max(position, seed - _LONGEST_LEAD)
        while position <= seed:
            phrase = _longest(tokens, line, offsets, position)
            position = phrase.stop if phrase else position + 1
            if phrase and phrase.kind != "ignored":
                yield phrase


def _longest(tokens: Tokens, line: str, offsets: list[int], first: int) -> Phrase | None:
    best = None
    for rule in _rules():
        if match := rule.regex.match(line, offsets[first]):
            stop = bisect_left(offsets, match.end(), first)
            labels = tokens.labels[first:stop]
            counts = rule.only in labels if rule.only else rule.alone or any(labels)
            if counts and (best is None or stop > best.stop):
                best = Phrase(rule.kind, first, stop, rule.slots(match))
    return best
