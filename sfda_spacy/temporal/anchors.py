"""The orders between events that follow from their time cues (Naik 2022, figure 4.4)."""

from __future__ import annotations

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from sfda_spacy.core.records import Relation

from .cues import ASSUMED_DAYS, Cues
from .values import clauses
from .values.expressions import Expression
from .values.interpreting import Meaning
from .values.intervals import CALENDAR, MINUTE
from .values.linking import links
from .values.tokens import Entity, Stretch
from .values.vocabulary import DEFAULT_HINTS, Hints

BASIS = "dates"
Orders = dict[tuple[int, int], str]


@dataclass(frozen=True, slots=True)
class _Bounds:
    """An event lies inside `earliest` to `latest`, and is under way during all of `core`."""

    frame: str
    earliest: dt.datetime
    latest: dt.datetime
    core: tuple[dt.datetime, dt.datetime] | None = None

    def includes(self, other: _Bounds) -> bool:
        return bool(self.core and self.core[0] <= other.earliest and other.latest <= self.core[1])


def dated_relations(
    text: str,
    events: Sequence[Stretch],
    times: Iterable[Entity],
    date: str | dt.date | None,
    day_first: bool = False,
    *,
    doubtful: bool = False,
    hints: Hints = DEFAULT_HINTS,
) -> list[Relation]:
    """The relations between events that follow for certain from their dates, with head < tail.

    With `doubtful`, also those from guessed dates and distant links: all that a timeline shows.
    Two events on one day are not ordered. Without a date, "yesterday" still comes before "today",
    but neither is compared with a day of the calendar.
    """
    if len(events) < 2:
        return []
    cues = Cues(text, times, date, day_first, hints=hints)
    dated = [
        link.dated if doubtful else link.sure if _places_event(cues, item) else ()
        for item, link in zip(
            cues.expressions, links(cues.tokens, cues.expressions, events), strict=True
        )
    ]
    orders = _orders(cues, cues.meanings, dated, doubtful)
    ends = (end for meaning in cues.meanings for end in (meaning.opening, meaning.closing) if end)
    if any(end.frame != CALENDAR for end in ends):
        for assumed in ASSUMED_DAYS[1:]:
            others = _orders(cues, cues.resolve(assumed), dated, doubtful)
            orders = dict(orders.items() & others.items())
    return [Relation(*pair, label, 1.0, BASIS) for pair, label in sorted(orders.items())]


def _places_event(cues: Cues, item: Expression) -> bool:
    """False for such as "not until May" and "results for May", which place nothing in May."""
    if item.function in ("until", "by", "before"):
        return not clauses.is_negative(cues.tokens, item.first)
    if item.kind == "point" and item.function in ("for", "from"):
        return item.function == "for" and item.tense == "future"
    return cues.tokens.word(item.first - 1) not in ("of", "than", "to", "with")


def _orders(
    cues: Cues, meanings: list[Meaning], dated: list[tuple[int, ...]], doubtful: bool
) -> Orders:
    found: dict[int, list[_Bounds]] = defaultdict(list)
    for item, meaning, events in zip(cues.expressions, meanings, dated, strict=True):
        if events and (bounds := _bounds(item, meaning, doubtful)):
            for event in events:
                found[event].append(bounds)
    frames: dict[str, list[tuple[int, _Bounds]]] = defaultdict(list)
    for event, several in sorted(found.items()):
        if bounds := _intersection(several):
            frames[bounds.frame].append((event, bounds))
    return {
        (head, tail): label
        for members in frames.values()
        for (head, one), (tail, other) in combinations(members, 2)
        if (label := _order(one, other))
    }


def _bounds(item: Expression, meaning: Meaning, doubtful: bool) -> _Bounds | None:
    opening, closing = meaning.opening, meaning.closing
    ends = [end for end in (opening, closing) if end]
    if len({end.frame for end in ends}) != 1 or not (doubtful or all(end.sure for end in ends)):
        return None
    # What has lasted up to the day of writing may go on after it.
    ongoing = item.function == "since" or (meaning.lasts and item.kind == "length")
    try:
        earliest = opening.start - opening.margin if opening else dt.datetime.min
        latest = closing.end + closing.margin if closing and not ongoing else dt.datetime.max
        core = None
        if (meaning.lasts or (doubtful and ongoing)) and opening and closing:
            core = (opening.end + opening.margin, closing.start - closing.margin)
            core = (opening.start, opening.end) if opening is closing else core
    except OverflowError:
        return None
    return _Bounds(ends[0].frame, earliest, latest, core)


def _intersection(several: list[_Bounds]) -> _Bounds | None:
    """The time that all of an event's cues allow. If they disagree, it may have happened twice."""
    if len(several) == 1:
        return several[0]
    earliest = max(bounds.earliest for bounds in several)
    latest = min(bounds.latest for bounds in several)
    if earliest >= latest or len({bounds.frame for bounds in several}) > 1:
        return None
    return _Bounds(several[0].frame, earliest, latest)


def _order(one: _Bounds, other: _Bounds) -> str:
    if one.latest <= other.earliest:
        return "before"
    if other.latest <= one.earliest:
        return "after"
    if one == other:
        return "simultaneous" if one.latest - one.earliest == MINUTE else ""
    if one.includes(other):
        return "includes"
    return "is_included" if other.includes(one) else ""
