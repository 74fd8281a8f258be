"""One rule: what it matches, and the surroundings in which it holds."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from sfda_spacy.core.errors import SfdaError

from .patterns import ANY_WORD, NAME, PAST_VERB, Context, Grammar, Walk
from .schema import CONTEXTS, LABELS, VETO
from .tokens import MarkedTokens

_CASE_TESTS = {"lower": str.islower, "capital": str.istitle, "upper": str.isupper}


class Rule:
    """`openers` holds the first step of each way to match, with a walk over the other steps."""

    def __init__(self, entry: Mapping[str, Any], grammar: Grammar) -> None:
        self.name: str = entry["name"]
        self.sure: bool = entry["sure"]
        self.label: str | None = entry.get("label")
        self.parts: list[list[str]] = entry.get("parts", [])
        self._cases = [_CASE_TESTS[case] for case in entry.get("case", ())]
        self.openers = []
        for pattern in entry["match"]:
            first, *rest = grammar.parse(pattern)
            if first.sign or first.optional or first.names & {ANY_WORD, PAST_VERB, VETO, *LABELS}:
                raise SfdaError('"match" must start with a word, a word list or a shape.')
            if not (self.label or self.parts) and (first.phrases or NAME in first.names):
                raise SfdaError('"label" is missing. Only shapes bring their own labels.')
            self.openers.append((first, Walk(rest) if rest else None))
        self._contexts = []
        for key in CONTEXTS:
            if key in entry:
                left = key.endswith("after")
                context = Context(map(grammar.parse, entry[key]), left=left)
                self._contexts.append((context.holds, left, not key.startswith("not")))

    def holds(self, tokens: MarkedTokens, start: int, end: int) -> bool:
        if self._cases and not any(test(tokens.written(start)) for test in self._cases):
            return False
        for holds, left, wanted in self._contexts:
            if holds(tokens, start if left else end) != wanted:
                return False
        return True
