"""Finds the events or mentions that a time expression dates, by their place in its clause."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from . import clauses
from .expressions import Expression
from .operators import EVENT, fields_of
from .tokens import Stretch, Tokens
from .vocabulary import words_of

# An event further from its time than this many tokens is linked, but orders nothing.
_CLOSE = 8


@dataclass(frozen=True, slots=True)
class Link:
    """Indexes of the things that are dated, and of those among them that leave little doubt."""

    dated: tuple[int, ...] = ()
    sure: tuple[int, ...] = ()


def links(tokens: Tokens, items: Sequence[Expression], things: Sequence[Stretch]) -> list[Link]:
    if not things:
        return [Link()] * len(items)
    linker = _Linker(tokens, items, things)
    return [linker.link(item) for item in items]


def _counts_from_event(item: Expression) -> bool:
    return EVENT in (getattr(item.node, "anchor", None), getattr(item.node, "outer", None))


class _Linker:
    def __init__(self, tokens: Tokens, items: Sequence[Expression], things: Sequence[Stretch]):
        self.tokens = tokens
        self.things = [tokens.between(thing.start, thing.end) for thing in things]
        self.at = {index: number for number, span in enumerate(self.things) for index in span}
        self.timed = {
            index: item.kind
            for item in items
            for index in range(item.first, item.stop)
        }

    def link(self, item: Expression) -> Link:
        if described := self._described(item):
            return Link(described, described)
        back = self._last_of_history(item, self._walk(item, -1))
        leads = item.function == "history" and self.tokens.word(item.stop) == "of"
        if back and not leads and not self._opens_clause(item):
            return self._link(item, back)
        forth = self._walk(item, 1)
        return self._link(item, forth or back)

    def _last_of_history(self, item: Expression, back: list[int]) -> list[int]:
        """The year in "diabetes, gout and a stroke in 2015" is that of the stroke alone."""
        fields = fields_of(item.node)
        coarse = "year" in fields and "day" not in fields and item.function in ("", "at")
        if not back or not coarse or any(map(self._is_verb, back)):
            return back
        for index in range(self.things[back[0]].start, self.things[back[-1]].start, -1):
            if self.tokens.words[index] in (",", ":", "and"):
                return [thing for thing in back if self.things[thing].stop > index]
        return back

    def _link(self, item: Expression, found: list[int]) -> Link:
        def close(thing: int) -> bool:
            span = self.things[thing]
            return max(item.first - span.stop, span.start - item.stop) <= _CLOSE

        verbs = [thing for thing in found if self._is_verb(thing)]
        near = [thing for thing in found if self._touches(thing, verbs)] if verbs else found
        subjects = {thing for verb in verbs for thing in self._subjects(verb)}
        sure = subjects.union(filter(close, near))
        return Link(tuple(sorted(subjects.union(found))), tuple(sorted(sure)))

    def _subjects(self, verb: int) -> Iterator[int]:
        start = self.things[verb].start
        if not words_of("happening").has(self.tokens.words[start]):
            return
        for index in clauses.outward(self.tokens, start, -1):
            word = self.tokens.words[index]
            if index in self.at and not self._is_verb(self.at[index]):
                yield self.at[index]
            elif word == "and" and index + 1 < start:
                continue
            elif word not in ("was", "were", "had", "will") and not words_of("auxiliary").has(word):
                return

    def _touches(self, thing: int, verbs: list[int]) -> bool:
        """Whether it is one of the verbs, or their direct object."""
        start = self.things[thing].start
        return thing in verbs or any(0 <= start - self.things[verb].stop <= 2 for verb in verbs)

    def _described(self, item: Expression) -> tuple[int, ...]:
        """The noun in "the March scan" or "Monday's scan"."""
        tokens, stop = self.tokens, item.stop
        owns = tokens.word(stop) == "'" and tokens.word(stop + 1) == "s"
        before = tokens.word(item.first - 1)
        if _counts_from_event(item) or not (owns or words_of("determiner").has(before)):
            return ()
        if item.function:
            return ()
        for index in range(stop + 2 * owns, stop + 2 * owns + 3):
            if not tokens.together(item.first, index) or not tokens.words[index].isalpha():
                break
            if index in self.at:
                return (self.at[index],)
        return ()

    def _opens_clause(self, item: Expression) -> bool:
        before, after = self.tokens.word(item.first - 1), self.tokens.word(item.stop)
        return before == "and" or (before == "," and after not in ("and", ".", ";", ""))

    def _walk(self, item: Expression, step: int) -> list[int]:
        """The things on one side, as far as the verb of the clause and the list it leads into."""
        found: list[int] = []
        verb = False
        for index in self._path(item, step):
            word, thing = self.tokens.words[index], self.at.get(index)
            if thing is None:
                listed = words_of("list").has(word)
                if word == "," and found and not self._in_list(index):
                    break
                if verb and (step < 0 or not (listed or self._leads_to_thing(index))):
                    break
            elif thing not in found:
                if verb and (step < 0 or self._is_verb(thing)):
                    if step > 0 and self.tokens.word(index - 1) == "and":
                        found += [] if self._has_own_time(index) else [thing]
                    break
                found.append(thing)
                verb = verb or self._is_verb(thing)
        return found

    def _path(self, item: Expression, step: int) -> Iterator[int]:
        edge = item.first if step < 0 else item.stop - 1
        words = self.tokens.words
        path = list(clauses.outward(self.tokens, edge, step))
        if step > 0 and _counts_from_event(item):
            # In "two days after the biopsy, she fell", the biopsy is only counted from.
            ends = (n for n, at in enumerate(path) if words[at] == "," or at in self.at)
            commas = [n for n, at in enumerate(path[:_CLOSE]) if words[at] == ","]
            path = path[(commas[0] if commas else next(ends, len(path))) + 1 :]
        passed = False
        for index in path:
            kind = self.timed.get(index)
            if kind is None:
                passed = passed or words[index] not in (",", "and", "(")
                yield index
            elif kind == item.kind == "point" and passed:
                return

    def _has_own_time(self, index: int) -> bool:
        return any(at in self.timed for at in clauses.outward(self.tokens, index, 1))

    def _leads_to_thing(self, index: int) -> bool:
        return index + 1 in self.at or index + 2 in self.at

    def _in_list(self, index: int) -> bool:
        return index - 1 in self.at and self._leads_to_thing(index)

    def _is_verb(self, thing: int) -> bool:
        start = self.things[thing].start
        if words_of("determiner").has(self.tokens.word(start - 1)):
            return False
        finite = clauses.tense_at(self.tokens, start, 1) in ("past", "present")
        return finite or words_of("before-verb").has(self.tokens.word(start - 1))
