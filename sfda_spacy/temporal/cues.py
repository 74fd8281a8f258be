"""Time cues as in STAGE (Naik 2022, section 4.6.3): each has a start, an end and a length."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Offsets, Record

from .values import clauses
from .values.choosing import EarlierTimeNeeded, Memory, NoMemory
from .values.expressions import Expression, expressions
from .values.interpreting import Meaning, meaning_of
from .values.intervals import CALENDAR, Interval, first_moment, iso, last_moment, rank
from .values.linking import links
from .values.operators import (
    EVENT,
    Between,
    Every,
    Modified,
    Nth,
    Period,
    Shift,
    fields_of,
    is_event,
)
from .values.tokens import Entity, Stretch, Tokens
from .values.vocabulary import DEFAULT_HINTS, Hints

# Days that stand in for an unknown one: the first and the last of a week, month and year, and one
# in the middle. They are never shown, and an order must hold for them all.
ASSUMED_DAYS = (dt.datetime(2001, 1, 1), dt.datetime(2000, 12, 31), dt.datetime(2004, 7, 14))
# "Two days later" counts from a time named at most this many sentences before.
_MOST_SENTENCES_BACK = 3
# As records have it.
_PLAIN_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:T(?!24)\d\d:\d\d)?", re.ASCII)
_TYPES = {"length": "DURATION", "frequency": "SET", "age": "AGE"}


@dataclass(frozen=True, slots=True)
class Timex:
    """An expression without its function word, as TimeML marks it."""

    start: int
    end: int
    value: str | None


class Cues:
    """The time cues of one text. `times` are its SCATE entities, and `date` when it was written.

    `hints` are those of the lexicon that found the entities, if its rule files add any.
    With `only`, which are sentences of the text, no other is read.
    """

    def __init__(
        self,
        text: str,
        times: Iterable[Entity],
        date: str | dt.date | None = None,
        day_first: bool = False,
        sentences: Sequence[Offsets] | None = None,
        hints: Hints = DEFAULT_HINTS,
        only: Sequence[Offsets] | None = None,
    ) -> None:
        self.written = moment_of(date)
        self.tokens = Tokens(text, times, sentences, hints, only)
        self.expressions = expressions(self.tokens, day_first)

    @cached_property
    def meanings(self) -> list[Meaning]:
        return self.resolve(ASSUMED_DAYS[0])

    @classmethod
    def of(cls, record: Record, day_first: bool = False, hints: Hints = DEFAULT_HINTS) -> Cues:
        day_first = day_first or record.day_first
        return cls(
            record.text, record.times or (), record.written, day_first, record.sentences, hints
        )

    def resolve(self, assumed: dt.datetime) -> list[Meaning]:
        memory, sentences = Memory(self.written, assumed), self.tokens.sentences
        found = []
        named_in = 0
        for item in self.expressions:
            if sentences[item.first] - named_in > _MOST_SENTENCES_BACK:
                memory.previous = None
            meaning = meaning_of(item, memory)
            found.append(meaning)
            if meaning.values[0] is None:
                memory.previous = None
            elif meaning.named and self._remember(item, meaning, memory):
                memory.previous, named_in = meaning.named, sentences[item.first]
        return found

    def meaning_alone(self, item: Expression) -> Meaning | None:
        """Its meaning, if that is the same whatever times were named before it."""
        try:
            return meaning_of(item, NoMemory(self.written, ASSUMED_DAYS[0]))
        except EarlierTimeNeeded:
            return None

    def timexes(self) -> list[Timex]:
        found = []
        for item, meaning in zip(self.expressions, self.meanings, strict=True):
            # In "from Monday for a week" too, the first value is the length.
            cores = sorted(item.cores(), key=lambda core: core.symbol != "PERIOD")
            places = [(core.first, core.stop) for core in cores] or [(item.first, item.stop)]
            values = meaning.values
            # TimeML takes the "two days" of "two days later" as a length, if it has no anchor.
            if isinstance(item.node, Shift) and meaning.anchor == EVENT:
                values = (iso(item.node.period),)
            if item.kind != "age":
                found += [
                    Timex(self.tokens.starts[first], self.tokens.ends[stop - 1], value)
                    for (first, stop), value in zip(places, values, strict=False)
                ]
        return sorted(found, key=lambda timex: timex.start)

    def to_dicts(
        self, events: Sequence[Stretch] = (), mentions: Sequence[Stretch] = ()
    ) -> list[dict[str, Any]]:
        """Plain values, with what each cue dates: indexes of events, and offsets of mentions."""
        found = zip(
            self.expressions,
            self.meanings,
            links(self.tokens, self.expressions, events),
            links(self.tokens, self.expressions, mentions),
            strict=True,
        )
        places = [(mention.start, mention.end) for mention in mentions]
        return [
            self.to_dict(item, meaning)
            | {"events": [*one.dated], "mentions": [[*places[index]] for index in other.dated]}
            for item, meaning, one, other in found
        ]

    def to_dict(self, item: Expression, meaning: Meaning) -> dict[str, Any]:
        start, end = self.tokens.starts[item.first], self.tokens.ends[item.stop - 1]
        node, opening, closing = item.node, meaning.opening, meaning.closing
        value = meaning.values[0]
        if value and isinstance(node, Between):
            value = f"{value}/{meaning.values[1]}"
        fields = fields_of(node.start if isinstance(node, Between) else node)
        clock = "hour" in fields or "part" in fields or (opening and opening.grain == "minute")
        period = getattr(node, "period", node)
        loose = isinstance(period, Period) and bool(period.modifier or period.most)
        every = node if isinstance(node, Every) else None
        return {
            "start_char": start,
            "end_char": end,
            "text": self.tokens.text[start:end],
            "type": _TYPES.get(item.kind, "TIME" if clock else "DATE"),
            "function": item.function or None,
            "value": value,
            "start": first_moment(opening) if opening and _is_known(opening) else None,
            "end": last_moment(closing) if closing and _is_known(closing) else None,
            "length": meaning.length,
            "times": int(every.times) if every and every.times else None,
            "every": iso(every.period) if every else None,
            "anchor": meaning.anchor,
            "offset": meaning.offset,
            "approximate": loose
            or any(bool(time.margin) or not time.sure for time in (opening, closing) if time),
        }

    def _remember(self, item: Expression, meaning: Meaning, memory: Memory) -> bool:
        """Store what later times may count from. Returns whether "2 days later" can use this."""
        node, opening = item.node, meaning.opening
        if (
            isinstance(node, Modified)
            and node.modifier == "unsure"
            and "year" not in fields_of(node)
        ):
            return False
        quarter = meaning.named and "-Q" in meaning.named.value and not isinstance(node, Shift)
        if quarter and not (memory.quarter and clauses.compares(self.tokens, item.first)):
            memory.quarter = meaning.named
        origin = self._origin(item)
        if origin and opening and rank(opening.grain) <= rank("day"):
            memory.remember(origin, opening)
        return origin != "birth"

    def _origin(self, item: Expression) -> str:
        """The operation, admission or the like that an expression dates."""
        node = item.node
        counted_from = node.outer if isinstance(node, Nth) else getattr(node, "anchor", None)
        if item.function not in ("", "at", "from-to", "from") or is_event(counted_from):
            return ""
        for edge, step in ((item.first, -1), (item.stop - 1, 1)):
            for index in clauses.outward(self.tokens, edge, step):
                if self.tokens.labels[index]:
                    break
                if origin := clauses.origin_at(self.tokens, index):
                    return origin
        return ""


def _is_known(time: Interval) -> bool:
    return time.frame == CALENDAR


def moment_of(date: str | dt.date | None) -> dt.datetime | None:
    """The minute of writing, by the writer's own clock. Midnight stands for the whole day."""
    if date is None or date == "":
        return None
    try:
        if isinstance(date, str) and _PLAIN_ISO.fullmatch(date):
            date = dt.datetime.fromisoformat(date)
        elif isinstance(date, str) and len(date.strip().replace("-", "")) >= len("20190304"):
            from dateutil.parser import isoparse

            date = isoparse(date.strip())
    except (ValueError, OverflowError):
        pass
    if not isinstance(date, dt.date):
        raise SfdaError(
            "The document's date is not a day of the calendar. "
            "Give a datetime.date, or write it as in 2019-03-04."
        )
    day = dt.datetime(*date.timetuple()[:5])
    # Databases write 9999-12-31 for a date that is not known.
    return None if day.date() == dt.date.max else day
