"""Time cues as in STAGE (Naik 2022, section 4.6.3): each has a start, an end and a length."""

from __future__ import annotations

import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from dateutil.parser import isoparse

from sfda_spacy.core.errors import SfdaError

from . import clauses
from .expressions import Expression, expressions
from .intervals import CALENDAR, Interval, first_moment, last_moment, rank
from .linking import links
from .meanings import Meaning, meaning_of
from .resolving import Resolver
from .tokens import Entity, Stretch, Tokens

# Days that stand in for an unknown one: the first and the last of a week, month and year, and one
# in the middle. They are never shown, and an order must hold for them all.
ASSUMED = (dt.datetime(2001, 1, 1), dt.datetime(2000, 12, 31), dt.datetime(2004, 7, 14))
# "Two days later" counts from a time named at most this many sentences before.
_MEMORY = 3
_TYPES = {"length": "DURATION", "frequency": "SET"}


@dataclass(frozen=True, slots=True)
class Timex:
    """An expression without its function word, as TimeML marks it."""

    start: int
    end: int
    value: str | None


class Cues:
    """The time cues of one text. `times` are its SCATE entities, and `date` the day of writing."""

    def __init__(
        self,
        text: str,
        times: Iterable[Entity],
        date: str | dt.date | None = None,
        day_first: bool = False,
    ) -> None:
        self.date = day_of(date)
        self.tokens = Tokens(text, times)
        self.expressions = expressions(self.tokens, day_first)
        self.meanings = self.resolve(ASSUMED[0])

    def resolve(self, assumed: dt.datetime) -> list[Meaning]:
        resolver, tokens = Resolver(self.date, assumed), self.tokens
        found = []
        named_at = 0
        for item in self.expressions:
            if tokens.sentences[item.first] - tokens.sentences[named_at] > _MEMORY:
                resolver.previous = None
            meaning = meaning_of(item, resolver)
            found.append(meaning)
            if meaning.values[0] is None:
                resolver.previous = None
            elif meaning.named and not item.core.reading.unsure:
                origin = self._origin(item)
                if origin != "birth":
                    resolver.previous, named_at = meaning.named, item.first
                if origin and meaning.opening and rank(meaning.opening.grain) <= rank("day"):
                    resolver.remember(origin, meaning.opening)
        return found

    def timexes(self) -> list[Timex]:
        return [
            Timex(self.tokens.starts[core.first], self.tokens.ends[core.stop - 1], value)
            for item, meaning in zip(self.expressions, self.meanings, strict=True)
            for core, value in zip((item.core, item.other), meaning.values, strict=False)
            if core
        ]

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
            self._to_dict(item, meaning)
            | {"events": [*one.dated], "mentions": [[*places[index]] for index in other.dated]}
            for item, meaning, one, other in found
        ]

    def _to_dict(self, item: Expression, meaning: Meaning) -> dict[str, Any]:
        start, end = self.tokens.starts[item.first], self.tokens.ends[item.stop - 1]
        reading, opening, closing = item.core.reading, meaning.opening, meaning.closing
        value = meaning.values[0]
        if value and item.function in ("from-to", "between") and item.other:
            value = f"{value}/{meaning.values[1]}"
        clock = reading.hour is not None or bool(reading.part)
        times = int(reading.times) if reading.times else None
        return {
            "start_char": start,
            "end_char": end,
            "text": self.tokens.text[start:end],
            "type": _TYPES.get(reading.kind, "TIME" if clock else "DATE"),
            "function": item.function or None,
            "value": value,
            "start": first_moment(opening) if opening and _is_known(opening) else None,
            "end": last_moment(closing) if closing and _is_known(closing) else None,
            "length": meaning.length,
            "times": times,
            "anchor": meaning.anchor,
            "offset": meaning.offset,
            "approximate": bool(reading.modifier or reading.most)
            or any(time.slack or not time.sure for time in (opening, closing) if time),
        }

    def _origin(self, item: Expression) -> str:
        """The operation, admission or the like that an expression dates."""
        if item.function not in ("", "at", "from-to", "from") or item.core.reading.origin:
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


def day_of(date: str | dt.date | None) -> dt.datetime | None:
    """Midnight on a date of writing."""
    if date is None or date == "":
        return None
    try:
        if isinstance(date, str) and len(date.strip().replace("-", "")) >= len("20190304"):
            date = isoparse(date.strip())
    except (ValueError, OverflowError):
        pass
    if not isinstance(date, dt.date):
        raise SfdaError(
            "The document's date is not a day of the calendar. "
            "Give a datetime.date, or write it as in 2019-03-04."
        )
    day = dt.datetime(date.year, date.month, date.day)
    # Databases write 9999-12-31 for a date that is not known.
    return None if day.date() == dt.date.max else day
