"""The readings that the words around an expression call for."""

from __future__ import annotations

from dataclasses import replace

from . import clauses
from .chart import Item
from .operators import (
    DOCUMENT,
    EVENT,
    PREVIOUS,
    REPORTED,
    Age,
    Every,
    Modified,
    Named,
    Node,
    Nth,
    Period,
    Reach,
    Shift,
    Step,
)
from .tokens import Tokens
from .vocabulary import words_of

_PEOPLE = ("he", "she", "patient", "who", "i")
_DAILY = Period(1, "day")
_AHEAD = ("future", "intended")


def function_of(tokens: Tokens, item: Item) -> str:
    """A scan "from 4 March" was made that day, and did not start then."""
    function: str = item.value[0]
    dated = tokens.words[item.first] == "from" and words_of("dated").has(
        tokens.word(item.first - 1)
    )
    return "at" if function == "from" and dated else function


def reread(tokens: Tokens, item: Item, tense: str) -> Node | None:
    """Another reading than the grammar's, if there is one."""
    function, node = item.value
    before, first, after = (
        tokens.word(item.first - 1),
        tokens.words[item.first],
        tokens.word(item.stop),
    )
    match node:
        case Named() if node.keys() == {"part"} and tense != "past":
            led = function == "at" or (not function and first in ("at", "before", "after"))
            return _part_of_day(tokens, item, tense) if led else None
        case Period(count, "year") if count and not function and before in ("is", "was"):
            return Age(node) if tokens.word(item.first - 2) in _PEOPLE else None
        case Nth(outer="course") if after == "of":
            return replace(node, outer=EVENT)
        case Modified("unsure", Step(0, "day")) if first == "during":
            return Every(_DAILY, Named(part="DT"))
        case Modified("unsure", Step(0, "year")) if after in ("ended", "ending"):
            return Period(1, "year")
        case Modified("unsure", Step(-1, Named() as night)) if tense in _AHEAD:
            return Modified("unsure", Step(0, night))  # As in "will stay overnight".
        case Step(1, str(unit), "previous") if first in ("over", "within") or unit == "hour":
            return Reach(1, Period(1, unit))
        case Modified("unsure", Step(0, "hour")) if first == "within":
            return Reach(-1 if tense == "past" else 1, Period(1, "hour"))
        case Step(-1 | 1 as sign, "hour", "document"):
            return Reach(sign, Period(1, "hour"))
        case Step(1, what, "document") if first == "next" and tense == "past":
            daily = what == "day" or (isinstance(what, Named) and what.cycle == "day")
            return replace(node, anchor=PREVIOUS) if daily else None
        case Shift(sign, period, "document") if first == "within":
            return Reach(sign, period)
        case Shift(sign, period, anchor) if function in ("for", "within") and anchor != DOCUMENT:
            lasting = tokens.words[item.parts[-1].first] != "the"
            return Reach(sign, period, anchor) if lasting else None
        case Shift(sign, period, anchor) if before == "the" and anchor != DOCUMENT:
            # As in "the 3 days before Christmas".
            return Reach(sign, period, anchor) if (period.count or 0) > 1 else None
        case Shift(sign, Period(1, "week" | "month") as period, Named() as day) if tokens.words[
            item.parts[-1].first
        ] == "the" and function in ("", "at"):
            return Reach(sign, period, day)  # As in "the week before Christmas".
        case Shift(-1, Period(1, "year"), "document" | "previous"):
            return (
                replace(node, anchor=REPORTED)
                if clauses.compares(tokens, item.parts[-1].first)
                else None
            )
    return None


def _part_of_day(tokens: Tokens, item: Item, tense: str) -> Node | None:
    """ "Coughs at night" is a habit, and "recheck in the morning" is tomorrow."""
    part = item.value[1]
    habit = tense in ("present", "perfect") or (not tense and tokens.words[item.first] == "at")
    if habit or clauses.follows_dose(tokens, item.first):
        return Every(_DAILY, part)
    return Modified("unsure", Step(1, part)) if tense in _AHEAD and part["part"] == "MO" else None
