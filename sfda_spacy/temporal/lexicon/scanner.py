"""Finds where each rule matches: listed phrases, digit shapes and names, in their contexts."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress, count
from typing import Any

from sfda_spacy.core.errors import SfdaError, suggest

from .patterns import (
    ANY_WORD,
    CONTEXTS,
    LABELS,
    NAME,
    PAST_VERB,
    VETO,
    Context,
    Grammar,
    Hit,
    MarkedTokens,
    Phrase,
    Walk,
)

Opener = Phrase | str
_CAPITALISED = re.compile(r"[A-Z][a-z]")
Part = tuple[int, int, str]
_FIELD = re.compile(r"\{([a-z][a-z-]*)\}")
# A shape neither starts nor ends inside a number such as 3.5 or 12,000.
_INSIDE_NUMBER = re.compile(r"(?<=\d\.)|(?<=\d,)\d{3}(?!\d)")
_NUMBER_ENDS = r"(?!(?<=\d)(?:\d|\.\d|,\d{3}(?!\d)))"
_FIELD_GROUP = re.compile(r"\(\?P<part\d+>")
_BACK_REFERENCE = re.compile(r"\\[1-9]|\(\?P=|\(\?\(")
_CASE_TESTS = {"lower": str.islower, "capital": str.istitle, "upper": str.isupper}


def starts_number(text: str, offset: int) -> bool:
    return not _INSIDE_NUMBER.match(text, offset)


class Shape:
    """Ways to write one thing, such as `{month}/{day}`. The first that fits is taken."""

    def __init__(self, forms: Sequence[str], fields: Mapping[str, Mapping[str, str]]) -> None:
        self._fields = fields
        self.labels: dict[str, str] = {}
        choices = "|".join(_FIELD.sub(self._group, form.replace(" ", r"\s{0,3}")) for form in forms)
        try:
            self.pattern = re.compile(f"(?:{choices}){_NUMBER_ENDS}")
        except re.error as error:
            raise SfdaError(f"not a valid regular expression ({error.msg}).") from None

    def parts(self, text: str, offset: int) -> list[Part]:
        """The labelled fields of the shape that starts at `offset`."""
        found = self.pattern.match(text, offset)
        if found is None:
            return []
        return [(*found.span(group), label) for group, label in self.labels.items() if found[group]]

    def _group(self, reference: re.Match[str]) -> str:
        name = reference[1]
        if name not in self._fields:
            raise SfdaError(f"no field {{{name}}}. {suggest(name, self._fields)}")
        group = f"part{len(self.labels)}"
        self.labels[group] = self._fields[name]["label"]
        return f"(?P<{group}>{self._fields[name]['form']})"


def prefilter(shapes: Iterable[Shape]) -> re.Pattern[str]:
    """One pattern that tries all shapes at once. A shape's group is empty if it cannot match.

    A shape with groups of its own cannot be joined to others, so it always passes.
    """
    trials = []
    for shape in shapes:
        form = shape.pattern.pattern
        own_groups = shape.pattern.groups > len(shape.labels) or _BACK_REFERENCE.search(form)
        trials.append("" if own_groups else _FIELD_GROUP.sub("(?:", form))
    return re.compile("".join(f"(?=(?={trial})(.)|)" for trial in trials))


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
        words, marked = tokens.words, tokens.opening
        for some, rest in hits:
            for start, end, shape in some:
                if claimed[start]:
                    continue
                if rest is None:
                    found.append((start, end, shape))
                elif rest.open_ended or words[end] in rest.first_words or end in marked:
                    found += [(start, stop, shape) for stop in rest.ends(tokens, end)]
        for context in self._required:
            found = found and context.viable(tokens, found)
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


class Scanner:
    def __init__(self, rules: Sequence[Rule], shapes: Mapping[str, Shape]) -> None:
        self._shapes = [(name, shape.pattern.match) for name, shape in shapes.items()]
        self._prefilter = prefilter(shapes.values()).match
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
            if not (starts_number(text, offset) and (possible := self._prefilter(text, offset))):
                continue
            for name, match in compress(self._shapes, possible.groups()):
                if found := match(text, offset):
                    last = bisect_left(ends, found.end(), index)
                    if last < len(ends) and ends[last] == found.end():
                        yield index, last + 1, name


def _names(tokens: MarkedTokens) -> Iterator[int]:
    for start, end in tokens.stretches:
        for found in _CAPITALISED.finditer(tokens.text, start, end):
            index = bisect_left(tokens.starts, found.start())
            if tokens.starts[index] == found.start() and tokens.is_name(index):
                yield index
