"""Finds the events or mentions that a time expression dates, by their place in its clause."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile

from . import clauses
from .expressions import Expression
from .intervals import rank
from .operators import EVENT, Modified, Named, Shift, Step, fields_of, grain_of
from .tokens import Stretch, Tokens
from .vocabulary import words_of

# An event more than this many tokens from its time is dated, but is not ordered by that date.
_CLOSE = 8
_RELATIVES = ("which", "that")
_LONGEST_PHRASE = 8
_SPILL = _LONGEST_PHRASE + 4


@dataclass(frozen=True, slots=True)
class Link:
    """The indexes of the events that a time dates. Those in `sure` are close enough to order."""

    dated: tuple[int, ...] = ()
    sure: tuple[int, ...] = ()


def links(tokens: Tokens, items: Sequence[Expression], events: Sequence[Stretch]) -> list[Link]:
    if not events:
        return [Link()] * len(items)
    linker = _Linker(tokens, items, events)
    # A link stays within a sentence, but may take a phrase from the next entry of a list.
    near = {tokens.sentences[at] for index in linker.at for at in _around(tokens, index)}
    is_near = [tokens.sentences[item.first] in near for item in items]
    found = [linker.link(item) if is_near[n] else Link() for n, item in enumerate(items)]
    for implied in (described_phrase, findings):
        pairs = list(zip(items, found, strict=True))
        # An event that has its own time does not take one from another clause.
        timed = (link for item, link in pairs if item.kind in ("point", "length"))
        taken = {event for link in timed for event in link.dated}
        for number, (item, link) in enumerate(pairs):
            if is_near[number] and item.kind == "point" and item.function in ("", "at"):
                places = filter(linker.at.__contains__, implied(tokens, item, linker.timed))
                more = {linker.at[index] for index in places} - taken
                found[number] = Link(tuple(sorted(more.union(link.dated))), link.sure)
    return found


def _around(tokens: Tokens, index: int) -> range:
    return range(max(0, index - _SPILL), min(len(tokens), index + _SPILL + 1))


def _counts_from_event(item: Expression) -> bool:
    return EVENT in (getattr(item.node, "anchor", None), getattr(item.node, "outer", None))


class _Linker:
    def __init__(self, tokens: Tokens, items: Sequence[Expression], events: Sequence[Stretch]):
        self.tokens = tokens
        self.events = [tokens.between(event.start, event.end) for event in events]
        self.at = {index: number for number, span in enumerate(self.events) for index in span}
        self.timed = {index: item.kind for item in items for index in range(item.first, item.stop)}

    def link(self, item: Expression) -> Link:
        if described := self._described(item):
            return Link(described, described)
        back, verb = self._walk(item, -1)
        if verb is None:
            back = self._last_of_history(item, back)
        elif not back:
            back = list(self._subjects(verb))
        back = [event for event in back if not self._is_endless(event, item)]
        leads = item.function == "history" and self.tokens.word(item.stop).isalpha()
        if back and not leads and not self._opens_clause(item):
            return self._link(item, back)
        forth = [] if self._closes_statement(item) else self._walk(item, 1)[0]
        if verb is not None and not leads and not self._opens_clause(item):
            # In "admitted on Monday and given heparin" the date has its verb already.
            ahead = clauses.outward(self.tokens, item.stop - 1, 1)
            ends = (at for at in ahead if at not in self.at and self._is_action(at))
            end = next(ends, len(self.tokens))
            forth = [event for event in forth if self.events[event].start < end]
        return self._link(item, forth or back)

    def _closes_statement(self, item: Expression) -> bool:
        """In "appendectomy in 1998, diabetes" the year is the operation's, marked or not."""
        tokens = self.tokens
        after = item.stop + (tokens.word(item.stop) == ")")
        following = tokens.word(after + 1)
        if tokens.word(after) not in (",", "and") or self.timed.get(after + 1) == item.kind:
            return False
        before = [tokens.words[at] for at in clauses.outward(tokens, item.first, -1)]
        if not before or before[0] in (",", "and", ":") or item.first - 1 in self.timed:
            return False
        if tokens.word(after) == "," and following in ("with", "complaining"):
            return False
        # As in "at her visit on Monday, she had a rash".
        leads_in = words_of("after-number").has(before[-1]) or before[-1].endswith(("ly", "ing"))
        has_subject = not {"he", "she", "patient"}.isdisjoint(before)
        return tokens.word(after) == "and" or has_subject or not leads_in

    def _last_of_history(self, item: Expression, back: list[int]) -> list[int]:
        """The year in "diabetes, gout and a stroke in 2015" is that of the stroke alone."""
        node = item.node.time if isinstance(item.node, Modified) else item.node
        counted = isinstance(node, Shift | Step) and rank(grain_of(node)) >= rank("month")
        dated = counted or (isinstance(node, Named) and node.cycle in ("", "year"))
        if not back or not dated or item.function not in ("", "at", "since"):
            return back
        if item.function == "since" and "year" not in fields_of(node):
            return back
        for index in range(item.first - 2, self.events[back[-1]].start, -1):
            if self._separates_items(index) and not self._joins_examinations(index):
                return [event for event in back if self.events[event].stop > index]
        return back

    def _list_item(self, index: int, step: int) -> list[int]:
        """The tokens beyond `index`, up to the next comma or "and"."""
        path = clauses.outward(self.tokens, index, step)
        return list(takewhile(lambda at: self.tokens.words[at] not in (",", "and"), path))

    def _says(self, places: Iterable[int], name: str) -> bool:
        return any(words_of(name).has(self.tokens.words[at]) for at in places)

    def _is_endless(self, event: int, item: Expression) -> bool:
        start = self.events[event].start
        own = [*self._list_item(start, -1), *self._list_item(start, 1)]
        return item.first not in own and self._says(own, "endless") and not self._is_verb(event)

    def _joins_examinations(self, index: int) -> bool:
        sides = (self._list_item(index, step) for step in (-1, 1))
        return self.tokens.word(index) != ":" and all(self._says(s, "examination") for s in sides)

    def _separates_items(self, index: int) -> bool:
        word = self.tokens.word
        if word(index) not in (",", ":", "and") or index in self.at or index + 1 in self.timed:
            return False
        if word(index) == "and" and (word(index - 3), word(index - 2)) == ("of", "the"):
            # As in "cancer of the head and neck".
            return index + 1 in self.at or words_of("determiner").has(word(index + 1))
        return not clauses.opens_qualifier(self.tokens, index)

    def _link(self, item: Expression, found: list[int]) -> Link:
        def close(event: int) -> bool:
            span = self.events[event]
            return max(item.first - span.stop, span.start - item.stop) <= _CLOSE

        verbs = [event for event in found if self._is_verb(event)]
        near = [event for event in found if self._touches(event, verbs)] if verbs else found
        subjects = {event for verb in verbs for event in self._subjects(self.events[verb].start)}
        sure = subjects.union(filter(close, near))
        return Link(tuple(sorted(subjects.union(found))), tuple(sorted(sure)))

    def _subjects(self, start: int) -> Iterator[int]:
        """What the verb at this token dates, as "began" does the fever in "the fever began"."""
        if not words_of("happening").has(self.tokens.words[start]):
            return
        found = False
        for index in clauses.outward(self.tokens, start, -1):
            word = self.tokens.words[index]
            if index in self.at and not self._is_verb(self.at[index]):
                found = True
                yield self.at[index]
            elif word in ("and", ",") and found:
                continue
            elif word in ("was", "were", "had", "will") or words_of("auxiliary").has(word):
                if found:
                    return
            elif (
                found
                or start - index > _CLOSE
                or not word.isalpha()
                or word == "and"
                or word in ("he", "she", "they", "we", "patient")
                or self._is_action(index)
            ):
                return

    def _touches(self, event: int, verbs: list[int]) -> bool:
        """Whether it is one of the verbs, or their direct object."""
        start = self.events[event].start
        return event in verbs or any(0 <= start - self.events[verb].stop <= 2 for verb in verbs)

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

    def _walk(self, item: Expression, step: int) -> tuple[list[int], int | None]:
        """The events on one side of a time, up to the clause's verb and the list after it.

        Also returns the index of that verb, which need not be an event itself.
        """
        found: list[int] = []
        verb = None
        for index in self._path(item, step):
            word, event = self.tokens.words[index], self.at.get(index)
            if event is None:
                if word == "," and found and not self._in_list(index):
                    break
                following = [self.tokens.word(index + n) for n in (1, 2)]
                opens = words_of("statement").has(following[0]) or "will" in following
                if step < 0 and word == "and" and opens:
                    break
                # What follows "with a history of" is older than the date in front of it.
                if words_of("earlier").has(word) and (step > 0 or found):
                    break
                if step < 0 and verb is None and self._is_action(index):
                    return found, index
                if step > 0 and found and word == "and" and self._has_own_time(index):
                    break
                listed = words_of("list").has(word)
                if verb is not None and (step < 0 or not (listed or self._leads_to_thing(index))):
                    break
            elif event not in found:
                if verb is not None and (step < 0 or self._is_verb(event)):
                    if step > 0 and self.tokens.word(index - 1) == "and":
                        found += [] if self._has_own_time(index) else [event]
                    break
                found.append(event)
                if verb is None and self._is_verb(event):
                    verb = self.events[event].start
        return found, verb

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
            if kind is None and self._is_bare_stop(index):
                return
            if kind is None:
                passed = passed or words[index] not in (",", "and", "(")
                yield index
            elif kind == item.kind == "point" and passed:
                return

    def _is_bare_stop(self, index: int) -> bool:
        """A full stop that has lost its space, unlike that of "C.difficile"."""
        word = self.tokens.word
        if word(index) != "." or not self.tokens.joined(index + 1):
            return False
        ends_word = len(word(index - 1)) > 2 or index - 1 in self.timed
        return ends_word and word(index + 1).isalpha()

    def _has_own_time(self, index: int) -> bool:
        return any(at in self.timed for at in clauses.outward(self.tokens, index, 1))

    def _leads_to_thing(self, index: int) -> bool:
        return index + 1 in self.at or index + 2 in self.at

    def _in_list(self, index: int) -> bool:
        return index - 1 in self.at and self._leads_to_thing(index)

    def _is_action(self, index: int) -> bool:
        """Whether a token is a verb that says what happened, unlike "had" or "is"."""
        word = self.tokens.word(index)
        if words_of("stative").has(word):
            return False
        if self.tokens.word(index - 1) in ("of", "with", "for", "-"):
            return False  # As in "with elevated troponin" and "left-sided".
        return words_of("happening").has(word) or _is_finite(self.tokens, index)

    def _is_verb(self, event: int) -> bool:
        start = self.events[event].start
        before, word = self.tokens.word(start - 1), self.tokens.word(start)
        if words_of("determiner").has(before):
            return False
        if before in ("has", "have", "had"):
            return word.endswith(("ed", "en", "wn")) or words_of("tense").has(word)
        return _is_finite(self.tokens, start) or words_of("before-verb").has(before)


def findings(tokens: Tokens, item: Expression, timed: Container[int]) -> Iterator[int]:
    """The tokens of what was found or done then. `timed` holds those of all time expressions."""
    if (lead := _lead(tokens, item, timed)) is not None:
        yield from _complement(tokens, lead, timed)


def described_phrase(tokens: Tokens, item: Expression, timed: Container[int]) -> Iterator[int]:
    """The phrase that the date's own words describe, as in "asthma, diagnosed in 2004"."""
    words, first = tokens.words, item.first
    before = clauses.outward(tokens, first, -1)
    if tokens.word(first - 1) == ",":
        if tokens.word(before.stop) == "which" and tokens.word(before.stop - 1) == ",":
            yield from _phrase_before(tokens, before.stop - 1, timed)  # Across an aside.
        elif tokens.word(item.stop) == "," and _is_verb(tokens, item.stop + 1):
            yield from _phrase_before(tokens, first - 1, timed)  # "MRI, 5/12/97, showed"
        return
    verb = next((at for at in before if at in timed or _is_verb(tokens, at)), None)
    if verb is None or verb in timed:
        return
    if tokens.word(verb - 1) == "and" and _is_verb(tokens, verb - 2):
        yield verb - 2  # "Fell and broke her hip"
    if words_of("happening").has(words[verb]):
        edge = verb - 1
        while words_of("auxiliary").has(tokens.word(edge)) or tokens.word(edge) in ("was", "were"):
            edge -= 1
        if tokens.word(edge) in _RELATIVES or (tokens.word(edge) == "," and edge == verb - 1):
            yield from _phrase_before(tokens, edge - (tokens.word(edge - 1) == ","), timed)


def _phrase_before(tokens: Tokens, edge: int, timed: Container[int]) -> Iterator[int]:
    for index in clauses.outward(tokens, edge, -1)[:_LONGEST_PHRASE]:
        word = tokens.words[index]
        if word == "," and clauses.opens_qualifier(tokens, index):
            continue
        if index in timed or word in (",", "and", "with", "for") or _is_verb(tokens, index):
            return
        yield index


def _lead(tokens: Tokens, item: Expression, timed: Container[int]) -> int | None:
    """The "showed" of a test, or the "with" of a visit, in the statement that has the date."""
    words = tokens.words
    before = clauses.outward(tokens, item.first, -1)
    verb = next((at for at in before if _is_verb(tokens, at)), None)
    is_visit = verb is not None and words_of("visiting").has(words[verb])
    for index in clauses.outward(tokens, item.stop - 1, 1, clause=False):
        word = words[index]
        if words_of("showing").has(word) or (is_visit and word in ("with", "for")):
            return index
        if word == "where":
            return index
        if word in (*_RELATIVES, "and") and any(
            words_of("showing").has(tokens.word(index + step)) for step in (1, 2)
        ):
            continue
        # After a closed statement, "and" or a comma opens one that has another time.
        if index in timed or word == "and" or words_of("clause").has(word):
            return None
        if word == "," and index > item.stop:
            return None
        if _is_verb(tokens, index):
            is_visit = words_of("visiting").has(word) and not before
    return None


def _complement(tokens: Tokens, lead: int, timed: Container[int]) -> Iterator[int]:
    """Up to the next statement, or to what is older or has a time of its own."""
    for index in clauses.outward(tokens, lead + (tokens.word(lead + 1) == "that"), 1):
        word, after = tokens.words[index], tokens.word(index + 1)
        if index in timed or words_of("earlier").has(word) or word in ("old", "status", "chronic"):
            return
        if word in (",", "and") and (
            words_of("statement").has(after) or _is_verb(tokens, index + 1)
        ):
            return
        if word == "and" and _has_passive(tokens, index):
            return
        yield index


def _has_passive(tokens: Tokens, edge: int) -> bool:
    return any(tokens.words[at] in ("was", "were") for at in clauses.outward(tokens, edge, 1))


def _is_verb(tokens: Tokens, index: int) -> bool:
    word = tokens.word(index)
    return word in _verbs() or (word.isalpha() and _is_finite(tokens, index))


@cache
def _verbs() -> frozenset[str]:
    lists = (words_of(name).single for name in ("happening", "visiting", "showing"))
    return frozenset().union(*lists)


def _is_finite(tokens: Tokens, index: int) -> bool:
    return clauses.tense_at(tokens, index, 1) in ("past", "present")
