"""A record's events as the rows of a timeline, each with its phrase, the earliest first."""

from __future__ import annotations

import heapq
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Protocol

import yaml

from sfda_spacy.context.flags import UNKNOWN, status_of
from sfda_spacy.core.docs import CAVEATS, TIME_CUES
from sfda_spacy.core.records import CONVERSE_ORDER, Annotation, Offsets, Record
from sfda_spacy.core.text import enclosing, sentences
from sfda_spacy.quantities.mentions import VALUE_COLUMNS
from sfda_spacy.rules.tokens import Tokenizer, Tokens, fold
from sfda_spacy.temporal.dating import Cue, dates_of, linked
from sfda_spacy.temporal.values.operators import DOCUMENT

# For a pair of events, how the first lies to the second, and on what basis.
Orders = dict[tuple[int, int], tuple[str, str | None]]

# These are not known to have happened to the patient, and so have no place in the line.
ASIDE = ("other_person", "hypothetical", UNKNOWN)
DATE_CONFLICT = "date_conflict"
# Sorts after every ISO 8601 date.
_UNDATED = "~"
# Some exports write a line break as a comma, which leaves no space after the stop.
_SAVED_BREAK = re.compile(r"(?<=\w\w)\. *,(?=[A-Z]|\d\d?\.)")
_TOKENIZER = Tokenizer(r"\w+(?:[-'/]\w+)*", r"\n")
_HEADING = re.compile(
    r"(?:^|(?<=[.,:;]))[^\S\n]{0,9}(?:[A-Z][A-Za-z /&'-]{1,50}:|[A-Z][A-Z /&-]{3,50}(?=,|\r?$))",
    re.M,
)
_TERMS = frozenset(["findings", "procedures", "tests", "drugs", "endings"])
_MOST_WORDS = 4
# "Colonoscopy: 2015" is an event with its date.
_VALUE_GAP = 4


@dataclass(frozen=True, slots=True)
class TimelineRow:
    """`order` is how this event lies to the one in the row above, where that is known.

    `position` is None for an event with neither a date nor an order, and for one that is someone
    else's or hypothetical. `event` is an index into the record's events, and `when` the
    words that date it.
    """

    position: int | None
    event: int
    text: str
    start_char: int
    end_char: int
    negated: bool | None
    start: str | None
    end: str | None
    length: str | None
    value: str | None
    offset: str | None
    anchor: str | None
    approximate: bool
    conflict: bool
    when: str | None
    order: str | None
    basis: str | None
    sentence: str
    phrase: str = ""
    concept: str | None = None
    status: str = "present"
    value_low: float | None = None
    value_high: float | None = None
    value_unit: str | None = None
    value_text: str | None = None
    value_start: int | None = None
    value_end: int | None = None


@dataclass(frozen=True, slots=True)
class Timeline:
    record: Record
    rows: list[TimelineRow]
    ordered_by: str
    caveats: list[str]
    patient: str | None = None

    @property
    def cues(self) -> Sequence[Cue]:
        return list(self.record.extra[TIME_CUES])

    @property
    def needs_date(self) -> bool:
        return any(
            cue["anchor"] == DOCUMENT and not (cue["value"] or "").endswith("_REF")
            for cue in self.cues
        )


def timeline_of(record: Record, has_model: bool, patient: str | None = None) -> Timeline:
    """The record has its events, its relations, and its time cues among its other keys."""
    events, stretches = record.events or (), note_sentences(record.text)
    dates = list(map(dates_of, linked(record.extra[TIME_CUES], len(events))))
    statuses = [status_of(event.attributes) for event in events]
    words = phrases(record)
    orders: Orders = {}
    for item in record.relations or ():
        orders[item.head, item.tail] = item.label, item.basis
        orders[item.tail, item.head] = CONVERSE_ORDER[item.label], item.basis
    keys = [found["start"] or found["end"] or _UNDATED for found in dates]
    related = {head for head, _ in orders}
    own = [n for n, status in enumerate(statuses) if status not in ASIDE]
    placed = _in_order([n for n in own if n in related or keys[n] != _UNDATED], keys, orders)
    rows = []
    for rank, index in enumerate([*placed, *sorted(set(range(len(events))) - set(placed))]):
        event = events[index]
        above = placed[rank - 1] if 0 < rank < len(placed) else index
        order, basis = orders.get((index, above), (None, None))
        measured: dict[str, Any] = {name: event.extra.get(name) for name in VALUE_COLUMNS}
        rows.append(
            TimelineRow(
                position=rank + 1 if rank < len(placed) else None,
                event=index,
                text=record.text[event.start : event.end],
                start_char=event.start,
                end_char=event.end,
                negated=None if statuses[index] == UNKNOWN else bool(event.negated),
                order=order,
                basis=basis,
                sentence=record.text[slice(*enclosing(stretches, event.start, event.end))],
                phrase=" ".join(record.text[slice(*words[index])].split()),
                concept=event.extra.get("concept"),
                status=statuses[index],
                **dates[index],
                **measured,
            )
        )
    caveats = list(record.extra.get(CAVEATS, ())) if has_model else []
    caveats += [DATE_CONFLICT] * any(row.conflict for row in rows)
    return Timeline(record, rows, "model" if has_model else "dates", caveats, patient)


def note_sentences(text: str) -> list[Offsets]:
    found = []
    for start, end in sentences(text):
        for gap in _SAVED_BREAK.finditer(text, start, end):
            found.append((start, gap.start() + 1))
            start = gap.end()
        found.append((start, end))
    return found


def _in_order(events: list[int], keys: Sequence[str], orders: Orders) -> list[int]:
    """Each event after all that begin sooner, and otherwise by date and by place in the text."""
    later = defaultdict(list)
    waiting = dict.fromkeys(events, 0)
    for (head, tail), (label, _) in orders.items():
        if label in ("before", "includes") and head in waiting and tail in waiting:
            later[head].append(tail)
            waiting[tail] += 1
    ready = sorted((keys[event], event) for event in events if not waiting[event])
    found = []
    while waiting:
        # Relations that did not come from the solver may run in a circle.
        event = heapq.heappop(ready)[1] if ready else min(waiting, key=waiting.__getitem__)
        found.append(event)
        del waiting[event]
        for tail in later[event]:
            if tail in waiting:
                waiting[tail] -= 1
                if not waiting[tail]:
                    heapq.heappush(ready, (keys[tail], tail))
    return found


@cache
def _words(name: str) -> frozenset[str]:
    text = Path(__file__).with_name("words.yml").read_text("utf-8")
    return frozenset(yaml.load(text, yaml.BaseLoader)[name])


class Lexicon(Protocol):
    def sections(self, word: str) -> Iterable[str]:
        """The word lists of the event rules that hold this word."""


def without_noise(record: Record, lexicon: Lexicon | None = None) -> tuple[Annotation, ...]:
    """The record's events, without headings, empty words, and all but the last of one phrase.

    With `lexicon`, only its clinical terms stay, and steps of a course such as "admitted".
    """
    text, times = record.text, record.times or ()
    headings = list(_headings(text, [time.start for time in times]))
    starts = [start for start, _ in headings]
    kept: list[Annotation] = []
    for event in record.events or ():
        word, place = fold(text[event.start : event.end]), bisect_right(starts, event.start)
        if word in _words("no_event") or (place and event.end <= headings[place - 1][1]):
            continue
        if lexicon and _TERMS.isdisjoint(lexicon.sections(word)) and word not in _words("course"):
            continue
        if kept and text[kept[-1].end : event.start] == " ":
            earlier = fold(text[kept[-1].start : kept[-1].end])
            if not (_is_verb(earlier) or _is_verb(word)):
                kept.pop()
        kept.append(event)
    return tuple(kept)


def _headings(text: str, times: list[int]) -> Iterator[Offsets]:
    for match in _HEADING.finditer(text):
        following = bisect_right(times, match.end() - 1)
        dated = following < len(times) and times[following] - match.end() <= _VALUE_GAP
        listed = not match[0].endswith(":") and _words("heading").isdisjoint(fold(match[0]).split())
        if not (dated or listed):
            yield match.span()


def phrases(record: Record) -> list[Offsets]:
    """Each event with the words that describe it: "right hip fracture" for "fracture"."""
    tokens = Tokens(record.text, *_TOKENIZER.cut(fold(record.text)))
    taken = {
        index
        for item in (*(record.times or ()), *(record.events or ()))
        for index in tokens.between(item.start, item.end)
    }

    def describes(index: int) -> bool:
        word = tokens.word(index)
        known = index in taken or word in _words("outside") or word.endswith("lly")
        return word[:1].isalpha() and not known

    def ahead(index: int) -> int:
        stop = index
        while stop - index < _MOST_WORDS and describes(stop) and not _is_verb(tokens.word(stop)):
            stop += 1
        return stop

    found = []
    for event in record.events or ():
        own = tokens.between(event.start, event.end)
        if not own:
            found.append((event.start, event.end))
            continue
        first, stop, verb = own.start, own.stop, _is_verb(tokens.word(own.stop - 1))
        while not verb and own.start - first < _MOST_WORDS and describes(first - 1):
            opens = tokens.word(first - 2) in _words("before_adjective")
            if _is_verb(tokens.word(first - 1)) and not opens:
                break
            first -= 1
        stop = stop if verb else ahead(stop)
        # As in "fracture of the left hip" and "admitted to the hospital".
        linked = tokens.word(stop) in (_words("after_verb") if verb else ("of",))
        noun = stop + linked + (tokens.word(stop + linked) in _words("determiner"))
        if (linked or verb) and (end := ahead(noun)) > noun and end not in taken:
            stop = end
        found.append(
            (min(tokens.starts[first], event.start), max(tokens.ends[stop - 1], event.end))
        )
    return found


def _is_verb(word: str) -> bool:
    return word in _words("verbs") or (word.endswith("ed") and not word.endswith(("eed", "sided")))
