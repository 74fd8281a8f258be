"""Read one sentence, and let each cue mark its scope with its flag."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from sfda_spacy.core.records import Offsets

from ..negation.layout import arrange
from ..negation.matching import PhraseFinder
from ..negation.sentence import Sentence
from .dates import date_cue, join_dates
from .people import continuation, people, pronoun_for
from .reach import GAPPED, KINDS, gapped

# Cues of these kinds stand next to their finding, and seldom mislead.
_SURE = frozenset({"phrase", "subject", "predicate", "name", "between", "list", "people"})
_HOLDS_WORD = frozenset({"clause", "subject"})
_REACH = KINDS | {"people": people}
_GRANTED = (("from", "the"), ("to", "the"), ("for", "the"))
_CLAUSE_EDGE = frozenset({"stop", "comma", "scope_ends"})


class Mark(NamedTuple):
    """The cue that sets a flag on a unit."""

    cue: Offsets
    kind: str
    sure: bool


class Reading:
    """The marks on a sentence's units, by flag."""

    def __init__(self, finder: PhraseFinder, text: str, start: int, end: int) -> None:
        units = join_dates(text, arrange(text, finder.units(text, start, end)))
        self._sentence = sentence = Sentence(text, units, end)
        self._starts = [unit.start for unit in units]
        self._ends = [unit.end for unit in units]
        self._marks: dict[str, dict[int, Mark]] = {}
        self._person: tuple[str, str, Mark] | None = None
        for cue, flag, kind, scope in _cues(sentence, finder):
            mark = Mark(cue, kind, kind in _SURE)
            self._marks.setdefault(flag, {}).update(dict.fromkeys(scope, mark))
            is_person = kind == "people" and scope
            if is_person and (pronoun := pronoun_for(sentence, self._units(*cue)[0], flag)):
                self._person = pronoun, flag, mark._replace(sure=False)

    def follow(self, earlier: Reading) -> None:
        """Carry on what the sentence before said of another person."""
        if earlier._person:
            pronoun, flag, mark = earlier._person
            scope = continuation(self._sentence, pronoun, flag)
            self._marks.setdefault(flag, {}).update(dict.fromkeys(scope, mark))

    def marks(self, start: int, end: int) -> dict[str, Mark]:
        """The flags that cues set on the mention at these characters."""
        first, last = self._units(start, end)
        found = {}
        for flag, marks in self._marks.items():
            mark = marks.get(first) or marks.get(last)
            # A cue in the middle or at the end is part of the name, as in "flu vaccine".
            if mark and not start < mark.cue[0] < end:
                found[flag] = mark
        return found

    def overruling(self, flag: str, start: int, end: int) -> Offsets | None:
        """A word in the mention's clause that speaks against its section's flag."""
        sentence = self._sentence
        first, last = self._units(start, end)
        opening = sentence.find(first, _CLAUSE_EDGE - {"comma"}, -1)
        for index in range(max(0, opening), sentence.find(last, _CLAUSE_EDGE)):
            names = sentence.units[index].roles
            if f"{flag}.overrules" not in names:
                continue
            if "subjects" in names:
                if index < first and f"{flag}.tells" not in sentence.units[index + 1].roles:
                    return sentence.span(index)
            elif index > sentence.find(first, {"comma"}, -1):
                return sentence.span(index)
        return None

    def _units(self, start: int, end: int) -> tuple[int, int]:
        first = bisect_right(self._ends, start)
        return first, max(first, bisect_left(self._starts, end) - 1)


def _cues(
    sentence: Sentence, finder: PhraseFinder
) -> Iterator[tuple[Offsets, str, str, list[int]]]:
    """The characters, the flag, the kind and the scope of each cue."""
    for index, unit in enumerate(sentence.units[: sentence.size]):
        if "date" in unit.roles and (found := date_cue(sentence, index, "historical")):
            yield sentence.span(found[0], index), "historical", "dated", found[1]
        for flag, kind in _kinds(unit.roles):
            if _is_month(sentence, index):
                break
            if kind in GAPPED:
                scope = gapped(sentence, index, flag, kind, finder.closers[unit.text])
            else:
                scope = _REACH[kind](sentence, index, flag)
            # A hedge can hold the very word that it hedges, as "may occur" does.
            own = [index] if flag == "uncertain" and kind in _HOLDS_WORD else []
            scope = scope if kind == "name" else _unspared(sentence, scope, flag)
            yield sentence.span(index), flag, kind, [*scope, *own]


@cache
def _kinds(roles: frozenset[str]) -> list[tuple[str, str]]:
    named = (role.partition(".") for role in sorted(roles))
    return [
        (flag, kind)
        for flag, _, kind in named
        if (kind in _REACH or kind in GAPPED) and f"{flag}.pseudo" not in roles
    ]


def _is_month(sentence: Sentence, index: int) -> bool:
    """Whether this is the "May" of a date."""
    units = sentence.units
    if units[index].text != "may":
        return False
    is_capital = index > 0 and sentence.text[slice(*sentence.span(index))] == "May"
    return units[index + 1].text[:1].isdigit() or (is_capital and units[index - 1].text.isalnum())


def _unspared(sentence: Sentence, scope: Iterable[int], flag: str) -> Iterator[int]:
    spared = False
    for index in scope:
        names = sentence.units[index].roles
        # "Possible spread from the tumor" takes the tumor for granted.
        words = (sentence.units[index - 1].text, sentence.units[index].text)
        spared = spared or (flag == "uncertain" and words in _GRANTED)
        spared = f"{flag}.spares" in names or (spared and "function" not in names)
        if not spared:
            yield index
