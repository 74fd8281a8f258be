"""Read one sentence, and let each cue and each past date mark its scope with a flag."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from sfda_spacy.core.records import Offsets
from sfda_spacy.core.text import PADDING

from ..layout import arrange
from ..matching import DASH, Note, PhraseFinder, Unit
from ..sentence import Sentence
from . import treatments
from .people import continuation, people, pronoun_for
from .reach import GAPPED, KINDS, around, gapped, items, statement_before

# Cues of these kinds stand next to their finding, and seldom mislead.
_SURE = frozenset({"phrase", "subject", "predicate", "name", "between", "list", "people"})
_HOLDS_WORD = frozenset({"clause", "subject"})
_REACH = KINDS | treatments.KINDS | {"people": people}
_GRANTED = ("from", "to", "for")
_CLAUSE_EDGE = frozenset({"stop", "comma", "scope_ends"})

# A quick test that spares most sentences the time engine.
_YEAR = re.compile(r"(?:19|2[01]|'|\d[-/.]\d\d?[-/.]|in\s+\d\d?/)\d\d")
_DAY_OR_MONTH = re.compile(
    r"(?i)\b(?:in|on|last|early|late|mid)[\s-]+(?:\d\d?[/ ]\w|jan|feb|ma[ry]|apr|ju[nl]|aug"
    r"|sep|oct|nov|dec)"
)
_DIGIT_OR_MONTH = re.compile(r"[\s-](?:\d|jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)")
# A finding of a day this shortly before the note belongs to the illness that the note is about.
RECENT = timedelta(days=30)
_DATED = "historical.dated"
# De-identification leaves dates in brackets.
_OPENING, _CLOSING = re.compile(r"(?i)(?:\*\*date\[|\[\*\*)\Z"), re.compile(r"\*{0,2}\]")
_STATUS_POST = ("s / p", "status post")
_OPERATIONS = ("ectomy", "otomy", "ostomy", "plasty", "oscopy", "pexy", "rrhaphy", "desis")
_ITEM_ENDS = frozenset({"stop", "comma", "close"})
_LONGEST_ITEM = 8

PastDate = tuple[int, int, frozenset[str]]


class Mark(NamedTuple):
    """The cue that sets a flag on a unit."""

    cue: Offsets
    kind: str
    sure: bool


class Reading:
    """The marks on a sentence's units, by flag."""

    def __init__(
        self, finder: PhraseFinder, note: Note, start: int, end: int, dates: Iterable[PastDate] = ()
    ) -> None:
        units = _join_dates(arrange(note.text, finder.units(note, start, end)), dates)
        self._sentence = sentence = Sentence(note.text, units, end)
        self._marks: dict[str, dict[int, Mark]] = {}
        self._person: tuple[str, str, Mark] | None = None
        for cue, flag, kind, scope in _cues(sentence, finder):
            mark = Mark(cue, kind, kind in _SURE)
            marks = self._marks.setdefault(flag, {})
            # In "due for a flu shot", "shot" is no cue for the mention "flu shot", but "due" is.
            marks.update({at: mark for at in scope if kind != "name" or at not in marks})
            is_person = kind == "people" and scope
            if is_person and (pronoun := pronoun_for(sentence, sentence.between(*cue)[0], flag)):
                self._person = pronoun, flag, mark._replace(sure=False)

    def follow(self, earlier: Reading) -> None:
        """Carry on what the sentence before said of another person."""
        if earlier._person:
            pronoun, flag, mark = earlier._person
            scope = continuation(self._sentence, pronoun, flag)
            self._marks.setdefault(flag, {}).update(dict.fromkeys(scope, mark))

    def marks(self, start: int, end: int) -> dict[str, Mark]:
        """The flags that cues set on the mention at these characters."""
        first, last = self._sentence.between(start, end)
        found = {}
        for flag, marks in self._marks.items():
            mark = marks.get(first) or marks.get(last)
            # A cue in the middle or at the end is part of the name, as in "flu vaccine".
            if mark and not start < mark.cue[0] < end:
                found[flag] = mark
        return found

    def lists(self, only: str, start: int, end: int) -> bool:
        """Whether the mention is one of the treatments or procedures that its section lists."""
        return treatments.is_listed(self._sentence, *self._sentence.between(start, end), only)

    def overruling(self, flag: str, start: int, end: int) -> Offsets | None:
        """A word in the mention's clause that speaks against its section's flag."""
        sentence = self._sentence
        first, last = self._sentence.between(start, end)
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


def past_dates(
    text: str, start: int, end: int, written: str | None, day_first: bool
) -> Iterator[PastDate]:
    """The dates in one sentence that lie before the note, which was `written` on that day.

    A note without a date is taken to be older than today. A full date in it may well be of this
    stay, as in "admitted on 3/4/2019 with pneumonia", so it counts only for an operation.
    """
    sentence = text[start:end].replace(PADDING, " ")
    if not (_YEAR.search(sentence) or (written and _may_name_day(sentence))):
        return
    from sfda_spacy.temporal.cues import moment_of
    from sfda_spacy.temporal.dating import find_dates

    for found in find_dates(sentence, written, day_first):
        words, left, right = sentence[found.start : found.end], found.start, found.end
        has_year = _YEAR.search(words)
        if not found.last or found.function not in ("", "at", "from-to", "until"):
            continue
        is_past = (
            found.side == "past" if found.side else (found.first or found.last) <= date.today()
        )
        if not is_past or not (has_year or _DAY_OR_MONTH.search(words)):
            continue
        roles = {"date", _DATED} if found.function or words[:5].lower() == "last " else {"date"}
        if not has_year:
            roles.add("yearless")
        if found.grain in ("day", "hour", "minute"):
            day = moment_of(written)
            if day and day.date() - found.last <= RECENT:
                continue
            roles.add("day" if day else "this_stay")
        opening = _OPENING.search(sentence, max(0, left - 7), left)
        if opening and (closing := _CLOSING.match(sentence, right)):
            left, right = opening.start(), closing.end()
        yield start + left, start + right, frozenset(roles)


def _may_name_day(sentence: str) -> bool:
    return bool(_DIGIT_OR_MONTH.search(sentence.lower()) and _DAY_OR_MONTH.search(sentence))


def _cues(
    sentence: Sentence, finder: PhraseFinder
) -> Iterator[tuple[Offsets, str, str, list[int]]]:
    """The characters, the flag, the kind and the scope of each cue."""
    for index, unit in enumerate(sentence.units[: sentence.size]):
        if not unit.roles:
            continue
        if "date" in unit.roles:
            scope: Iterable[int] = _date_scope(sentence, index, "historical")
            yield sentence.span(index), "historical", "dated", list(scope)
        for flag, kind in _kinds(unit.roles):
            if _is_month(sentence, index):
                break
            if kind in GAPPED:
                scope = gapped(sentence, index, flag, kind, finder.closers[unit.text])
            else:
                scope = _REACH[kind](sentence, index, flag)
            # A hedge can hold the very word that it hedges, as "may occur" does.
            own = [index] if flag == "uncertain" and kind in _HOLDS_WORD else []
            scope = (
                scope
                if kind == "name" or kind in treatments.KINDS
                else _without_known(sentence, scope, flag)
            )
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


def _without_known(sentence: Sentence, scope: Iterable[int], flag: str) -> Iterator[int]:
    """Leave out of a scope what the writer takes for granted, such as "his diabetes"."""
    units, spares = sentence.units, f"{flag}.spares"
    spared = False
    for index in scope:
        names = units[index].roles
        # "Possible spread from the tumor" takes the tumor for granted.
        if units[index].text == "the" and flag == "uncertain":
            spared = spared or units[index - 1].text in _GRANTED
        spared = spares in names or (spared and "function" not in names)
        if not spared:
            yield index


def _join_dates(units: list[Unit], dates: Iterable[PastDate]) -> list[Unit]:
    """Each date becomes one unit, with its preposition and the roles that `_date_scope` reads."""
    joined, index = [], 0
    for start, end, roles in dates:
        first = max(index, bisect_right(units, start, key=lambda unit: unit.end))
        stop = bisect_left(units, end, key=lambda unit: unit.start)
        if first < stop:
            first -= first > index and _DATED in units[first - 1].roles
            roles |= {_DATED} & units[first].roles
            joined += [*units[index:first], Unit("0", units[first].start, end, roles)]
            index = stop
    return joined + units[index:]


def _date_scope(sentence: Sentence, at: int, flag: str) -> list[int]:
    """What a past date puts in the past."""
    units = sentence.units
    roles = units[at].roles
    if "yearless" in roles and not any(map(_is_past_tense, units)):
        return []  # "Recheck in March" means the next March.
    if "stop" in units[at - 1].roles and "colon" in units[at + 1].roles:
        # "2004: appendectomy". In front of anything else, it may be four minutes past eight.
        listed = items(sentence, at + 1, flag)
        return list(listed if "day" in roles else _operations(sentence, listed, flag))
    scope = list(around(sentence, at, flag))
    if at and units[at + 1].text == "," and not any(map(_is_past_tense, units[at : at + 8])):
        scope = [index for index in scope if index < at]  # "Last seen in 2019, he has a cough."
    is_cue = _DATED in roles or _ends_item(sentence, at, flag)
    if "this_stay" in roles or (not is_cue and "day" in roles):
        return list(_operations(sentence, scope, flag))
    if not is_cue:
        return []
    after = next((index for index in scope if units[index].text in _STATUS_POST), None)
    if after is None and scope and units[min(scope) - 1].text in _STATUS_POST:
        after = min(scope) - 1
    if after is not None and any(_operations(sentence, scope, flag)):
        scope += statement_before(sentence, after)  # As in "CAD s/p CABG in 2007".
    return scope


def _is_past_tense(unit: Unit) -> bool:
    word = unit.text.partition(" ")[0]
    return word in ("had", "was", "were", "underwent", "fell") or word.endswith("ed")


def _ends_item(sentence: Sentence, at: int, flag: str) -> bool:
    units, after = sentence.units, sentence.units[at + 1]
    word = at - 1 - (units[at - 1].text in ("(", DASH))
    word -= units[word].text.isdigit() and units[word - 1].text == "x"
    return (
        sentence.is_content(word)
        and units[word].text.isalpha()
        and f"{flag}.pseudo" not in units[word].roles
        and (after.text in ("with", "w", "w /", "on") or not _ITEM_ENDS.isdisjoint(after.roles))
        and not any("finite" in unit.roles for unit in units[max(0, at - _LONGEST_ITEM) : at])
    )


def _operations(sentence: Sentence, scope: Iterable[int], flag: str) -> Iterator[int]:
    """The phrases that name an operation, or that someone "underwent", or that "was placed"."""
    units = sentence.units
    for index in filter(sentence.is_content, scope):
        first = sentence.find(index, {"function"}, -1)
        stop = sentence.find(index, {"function"})
        verb = units[sentence.skip(stop, {"be", "have"})] if "finite" in units[stop].roles else None
        words = [*units[max(first, 0) : stop], *filter(None, [verb])]
        if any(f"{flag}.operations" in w.roles or w.text.endswith(_OPERATIONS) for w in words):
            yield index
