"""When an event or a mention was, from the time cues that are linked to it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import pairwise
from operator import itemgetter
from typing import Any

from sfda_spacy.core.records import Annotation, Offsets, Record
from sfda_spacy.core.text import plain, sentences_at, touches

from .cues import Cues
from .lexicon import TimeLexicon
from .values import clauses
from .values.intervals import CALENDAR, MINUTE
from .values.lexemes import may_name_time
from .values.linking import links
from .values.numerals import may_write_day_first
from .values.tokens import Stretch, Tokens
from .values.vocabulary import DEFAULT_HINTS, Hints

Cue = Mapping[str, Any]

# Some exports write a line break as a comma. No time is linked across one.
_ENTRY = re.compile(r"\.,(?=[A-Z])")
# A long sentence may have been cut short.
_AFTER_LAST_SENTENCE = 200
# The characters on each side of a sentence that the lexicon's patterns may look at.
_CONTEXT = 40
# The characters on each side of a mention that can tell its tense.
_CLAUSE = 250


@dataclass(frozen=True, slots=True)
class Dated:
    """A date in a text. `start` and `end` count characters, and take in its `function` word.

    `first` and `last` are its days, or None where it is open or counts from an unknown day.
    `side` is "past" if it ended before the day of writing, "future" if it starts after that day,
    and otherwise "current". It is empty where the two cannot be compared. `grain` is the unit
    that it is given in, such as "year", and `mentions` holds the indexes of those that it dates.
    """

    start: int
    end: int
    function: str
    first: date | None
    last: date | None
    grain: str
    side: str
    mentions: tuple[int, ...]


def find_dates(
    text: str, written: str | None, day_first: bool = False, mentions: Sequence[Stretch] = ()
) -> list[Dated]:
    """The dates of a sentence or a passage, and how each lies to the day of writing."""
    cues = Cues(text, _lexicon().find(text).entities, written, day_first)
    tokens, today = cues.tokens, cues.written and cues.written.date()
    found = []
    for item, meaning, link in zip(
        cues.expressions, cues.meanings, links(tokens, cues.expressions, mentions), strict=True
    ):
        opening, closing = meaning.opening, meaning.closing
        if not (time := opening or closing):
            continue
        first = opening.start.date() if opening and opening.frame == CALENDAR else None
        last = (closing.end - MINUTE).date() if closing and closing.frame == CALENDAR else None
        side = _side(first, last, today) if today and (first or last) else ""
        start, end = tokens.starts[item.first], tokens.ends[item.stop - 1]
        found.append(Dated(start, end, item.function, first, last, time.grain, side, link.dated))
    return found


def is_told_as_past(text: str, start: int, end: int) -> bool:
    """Whether the clause of these characters is in the past tense, as "she had a biopsy" is."""
    left = max(0, start - _CLAUSE)
    own = Annotation(start - left, end - left)
    tokens = Tokens(text[left : end + _CLAUSE], [own], None, DEFAULT_HINTS)
    places = tokens.between(own.start, own.end)
    if not places:
        return False
    is_verb = clauses.tense_at(tokens, places[-1]) == "past"
    return is_verb or clauses.tense(tokens, places.start, places.stop) == "past"


def _side(first: date | None, last: date | None, today: date) -> str:
    if last and last < today:
        return "past"
    return "future" if first and first > today else "current"


def linked(cues: Sequence[Cue], count: int) -> list[list[Cue]]:
    """The cues of each of a record's events."""
    found: list[list[Cue]] = [[] for _ in range(count)]
    for cue in cues:
        for event in cue["events"]:
            found[event].append(cue)
    return found


def dates_of(cues: Sequence[Cue]) -> dict[str, Any]:
    """What an event's cues say together. The one that says most gives the start and the end."""
    # "Now" and "45-year-old" say nothing of when.
    cues = [cue for cue in cues if cue["start"] or cue["end"] or not _is_timeless(cue)]
    best: Cue = max(cues, key=_detail, default={})
    lengths = (
        cue["length"]
        for cue in cues
        if cue["type"] == "DURATION" or cue["function"] in ("from-to", "since")
    )
    backwards = any(
        cue["function"] == "from-to" and "X" not in (cue["value"] or "X") and not cue["start"]
        for cue in cues
    )
    return {key: best.get(key) for key in ("start", "end", "value", "offset", "anchor")} | {
        "length": next(filter(None, lengths), None),
        "approximate": best.get("approximate", False),
        "conflict": backwards or _disagree(cues),
        "when": "; ".join(dict.fromkeys(cue["text"] for cue in cues)) or None,
    }


def mention_dates(
    record: Record, sentences: Sequence[Offsets], hints: Hints = DEFAULT_HINTS
) -> list[dict[str, Any]]:
    """`dates_of` each mention. If none of their `sentences` names a time, none has a date.

    `hints` go with the record's own time entities. Without those, the built-in lexicon is run on
    the mentions' sentences, and on the rest of the note only if a date there depends on it.
    """
    spans = record.spans or ()
    if record.times is not None:
        return _dates(_all_cues(Cues.of(record, hints=hints), spans), spans)
    stretches = _merged(sentences)
    timely = [(start, end) for start, end in stretches if may_name_time(record.text[start:end])]
    if not timely:
        return _dates((), spans)
    # A value can count from an earlier time, but never from a later one.
    read = record.text[: stretches[-1][1] + _AFTER_LAST_SENTENCE]
    if record.day_first or not may_write_day_first(plain(record.text)):
        found = _own_cues(record, read, stretches, timely)
        if found is not None:
            return _dates(found, spans)
    cues = Cues.of(record.with_layer("times", _lexicon().find(read).entities))
    return _dates(_all_cues(cues, spans) if _has_time(cues, stretches) else (), spans)


def _own_cues(
    record: Record, read: str, stretches: Sequence[Offsets], timely: Sequence[Offsets]
) -> list[Cue] | None:
    """The mentions' cues from their sentences alone, or None if one counts from an earlier time."""
    own = sentences_at(record.text, stretches, record.sentences)
    own = own if record.sentences else list(_entries(record.text, own, stretches))
    first = _cues_in(record, read, [one for one in own if touches(timely, *one)])
    if not _has_time(first, stretches):
        return []
    # These can hold a vague time, such as "recently".
    rest = [one for one in own if not touches(timely, *one)]
    found = []
    for cues in (first, _cues_in(record, read, rest)) if rest else (first,):
        dated = links(cues.tokens, cues.expressions, record.spans or ())
        for item, link in zip(cues.expressions, dated, strict=True):
            if not link.dated:
                continue
            if (meaning := cues.meaning_alone(item)) is None:
                return None
            found.append(cues.to_dict(item, meaning) | {"events": link.dated})
    return sorted(found, key=itemgetter("start_char"))


def _entries(text: str, own: Sequence[Offsets], stretches: Sequence[Offsets]) -> Iterator[Offsets]:
    """The sentences without the entries, at their start and end, that hold no stretch."""
    for start, end in own:
        cuts = [start, *(cut.end() for cut in _ENTRY.finditer(text, start, end)), end]
        kept = [entry for entry in pairwise(cuts) if touches(stretches, *entry)]
        yield kept[0][0], kept[-1][1]


def _cues_in(record: Record, read: str, own: Sequence[Offsets]) -> Cues:
    margins = _merged([(max(0, start - _CONTEXT), end + _CONTEXT) for start, end in own])
    found = _lexicon().find(read, stretches=margins).entities
    times = [time for time in found if touches(own, time.start, time.end)]
    return Cues(record.text, times, record.written, record.day_first, record.sentences, only=own)


def _has_time(cues: Cues, stretches: Sequence[Offsets]) -> bool:
    """Whether a date, a clock time or a length ends in any of the stretches."""
    timed = {item.stop - 1 for item in cues.expressions if item.kind in ("point", "length")}
    return any(not timed.isdisjoint(cues.tokens.between(*stretch)) for stretch in stretches)


def _all_cues(cues: Cues, spans: Sequence[Annotation]) -> list[Cue]:
    """Those that date a mention."""
    found = links(cues.tokens, cues.expressions, spans)
    return [
        cues.to_dict(item, meaning) | {"events": link.dated}
        for item, meaning, link in zip(cues.expressions, cues.meanings, found, strict=True)
        if link.dated
    ]


def _dates(cues: Sequence[Cue], spans: Sequence[Annotation]) -> list[dict[str, Any]]:
    return [dates_of(own) if own else _undated() for own in linked(cues, len(spans))]


@cache
def _undated() -> dict[str, Any]:
    return dates_of(())


def _merged(stretches: Sequence[Offsets]) -> list[Offsets]:
    """The mentions of a long sentence each have their own part of it, and these overlap."""
    merged: list[Offsets] = []
    for start, end in sorted(stretches):
        if merged and start <= merged[-1][1]:
            start, previous_end = merged.pop()
            end = max(end, previous_end)
        merged.append((start, end))
    return merged


@cache
def _lexicon() -> TimeLexicon:
    return TimeLexicon.built_in()


def _is_timeless(cue: Cue) -> bool:
    return cue["value"] == "PRESENT_REF" or (cue["type"] == "AGE" and not cue["function"])


def _detail(cue: Cue) -> tuple[int, bool]:
    return len(cue["start"] or "") + len(cue["end"] or ""), cue["anchor"] is not None


def _disagree(cues: Sequence[Cue]) -> bool:
    """Whether one cue ends before another starts."""
    latest = max((cue["start"] or "" for cue in cues), default="")
    return any(cue["end"] and cue["end"] < latest[: len(cue["end"])] for cue in cues)
