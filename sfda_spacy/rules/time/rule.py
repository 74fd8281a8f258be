"""One rule: what it matches, and the surroundings in which it holds."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...errors import SfdaError
from .patterns import ANY_WORD, Context, Grammar, Walk
from .schema import CONTEXTS
from .tokens import Tokens

_CASE_TESTS = {"lower": str.islower, "capital": str.istitle, "upper": str.isupper}


class Rule:
    """`openers` holds the first step of each way to match, with a walk over the other steps."""

    def __init__(self, entry: Mapping[str, Any], grammar: Grammar) -> None:
        self.name: str = entry["name"]
        self.sure: bool = entry["sure"]
        self.label: str | None = entry.get("label")
        self.parts: list[list[str]] = entry.get("parts", [])
        self._case = _CASE_TESTS.get(entry.get("case", ""))
        self.openers = []
        for pattern in entry["match"]:
            first, *rest = grammar.parse(pattern)
            if first.sign or first.optional or ANY_WORD in first.names:
                raise SfdaError('"match" must start with a word, a word list or a shape.')
            self.openers.append((first, Walk(rest) if rest else None))
        self._contexts = []
        for key in CONTEXTS:
            if key in entry:
                left = key.endswith("after")
                context = Context(map(grammar.parse, entry[key]), left=left)
                self._contexts.append((context.holds, left, not key.startswith("not")))

    def holds(self, tokens: Tokens, start: int, end: int) -> bool:
        if self._case and not self._case(tokens.written(start)):
            return False
        for holds, left, wanted in self._contexts:
            if holds(tokens, start if left else end) != wanted:
                return False
        return True
