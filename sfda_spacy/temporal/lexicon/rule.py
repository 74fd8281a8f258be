"""One rule: what it matches, and the surroundings in which it holds."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from sfda_spacy.core.errors import SfdaError

from .patterns import ANY_WORD, NAME, PAST_VERB, Context, Grammar, Hit, Walk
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
        self._required: list[Context] = []
        for key in CONTEXTS:
            if key in entry:
                left = key.endswith("after")
                context = Context(map(grammar.parse, entry[key]), left=left)
                self._contexts.append((context.holds, left, not key.startswith("not")))
                # What a rule labels can be the left context of its own next match.
                if not (key.startswith("not") or (left and context.has_names)):
                    self._required.append(context)

    def candidates(
        self,
        tokens: MarkedTokens,
        hits: Iterable[tuple[list[Hit], Walk | None]],
        claimed: bytearray,
    ) -> list[Hit]:
        """Whole matches that are not yet `claimed`, from left to right and the longest first.

        Most are ruled out here, a list at a time, by the word on either side.
        """
        found: list[Hit] = []
        for some, rest in hits:
            if rest is None:
                found += some
            else:
                found += [
                    (start, stop, shape)
                    for start, end, shape in rest.viable(tokens, some)
                    if not claimed[start]
                    for stop in rest.ends(tokens, end)
                ]
        for context in self._required if found else ():
            found = context.viable(tokens, found)
        if len(found) > 1:
            found.sort(key=lambda hit: (hit[0], -hit[1]))
        return found

    def holds(self, tokens: MarkedTokens, start: int, end: int) -> bool:
        if self._cases and not any(test(tokens.written(start)) for test in self._cases):
            return False
        for holds, left, wanted in self._contexts:
            if holds(tokens, start if left else end) != wanted:
                return False
        return True
