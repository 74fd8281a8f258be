"""Finds time expressions: the longest parses around the entities, corrected by their context."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import pairwise

from sfda_spacy.rules.numbers import ORDINALS

from . import clauses
from .chart import Item
from .composing import borrow
from .grammar import parser
from .lexemes import lexemes, phrases
from .numerals import NUMBER_WORDS, writes_day_first
from .operators import (
    DOCUMENT,
    EVENT,
    PREVIOUS,
    REPORTED,
    Age,
    Every,
    Intersection,
    Modified,
    Named,
    Node,
    Nth,
    Period,
    Reach,
    Shift,
    Step,
    Vague,
    fields_of,
    is_event,
)
from .tokens import HINT, Tokens
from .vocabulary import Hints, words_of

_KINDS = {Period: "length", Reach: "length", Every: "frequency", Age: "age", Vague: "vague"}
# Labels that say nothing of when, so that they may be left beside an expression.
_LOOSE_LABELS = ("", HINT, "Between", "Before", "After", "This", "Frequency", "Time-Zone")
_CORE_SYMBOLS = (
    "TIME",
    "PERIOD",
    "STRETCH",
    "SET",
    "AGE",
    "NUMBER",
    "DIAL",
    "THE_UNIT",
    "NUMBERED",
)
_LIST_WORDS = (",", "and", "or", "&", ", and", ", or")
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")
_NESTED = ("CUE", "RANGE", "SPAN", "HOURS", "START", "AT_TIME", "BOUND", "STATED_AGE")
_PEOPLE = ("he", "she", "patient", "who", "i")
_DAILY = Period(1, "day")
_AHEAD = ("future", "intended")


@dataclass(slots=True)
class Expression:
    """The tokens from `first` up to `stop`. `doubtful` says that a part of it was left over."""

    first: int
    stop: int
    function: str
    node: Node
    tense: str
    parse: Item
    doubtful: bool = False

    @property
    def kind(self) -> str:
        """One of "point", "length", "frequency", "age" and "vague"."""
        return _KINDS.get(type(self.node), "point")

    def cores(self) -> list[Item]:
        """Its parts without the function words, as TimeML marks them."""
        return list(_cores(self.parse))


def expressions(tokens: Tokens, day_first: bool) -> list[Expression]:
    found: list[Expression] = []
    read = partial(lexemes, tokens, day_first=day_first or writes_day_first(tokens))
    for places in _runs(tokens):
        cues = [item for item in parser().parse(places, read) if item.symbol == "CUE"]
        taken = found[-1].stop if found else 0
        chosen = _best(tokens, [c for c in cues if c.first >= taken and _is_time(tokens, c)])
        found += [_expression(tokens, item) for item in chosen if _is_whole_cue(tokens, item)]
    _share_in_lists(tokens, found)
    _mark_leftovers(tokens, found)
    return found


@lru_cache(maxsize=8)
def _vocabulary(hints: Hints) -> frozenset[str]:
    listed = (word for entries in phrases().values() for words, _, _ in entries for word in words)
    return frozenset([*listed, *hints.words, *NUMBER_WORDS, *parser().words, *_ORDINAL_ENDINGS])


def _runs(tokens: Tokens) -> Iterator[range]:
    """The runs of words that the grammar knows, where they hold an entity."""
    known, words, sentences = _vocabulary(tokens.hints), tokens.words, tokens.sentences

    def joins(index: int, seed: int) -> bool:
        return sentences[index] == sentences[seed] and (
            words[index] in known or words[index].isdecimal()
        )

    stop = 0
    for seed in tokens.labelled:
        if seed < stop or sentences[seed] < 0:
            continue
        first = seed
        while first > stop and joins(first - 1, seed):
            first -= 1
        stop = seed + 1
        while joins(stop, seed):
            stop += 1
        yield range(first, stop)


def _best(tokens: Tokens, cues: list[Item]) -> list[Item]:
    """The parses that cover the most entities. Of equal choices, take fewer and longer parses."""
    if len(cues) < 2:
        return cues
    cues.sort(key=lambda item: item.stop)
    stops = [item.stop for item in cues]
    # For each number of cues, the best score from those, and the last cue that it takes.
    scores: list[tuple[tuple[float, ...], int]] = [((0, 0, 0, 0), -1)]
    for number, item in enumerate(cues):
        (covered, pieces, size, cost), _ = scores[bisect_right(stops, item.first)]
        covered += sum(map(bool, tokens.labels[item.first : item.stop]))
        score = (covered, pieces - 1, size + item.stop - item.first, cost - item.cost)
        scores.append((score, number) if score > scores[-1][0] else scores[-1])
    chosen, number = [], scores[-1][1]
    while number >= 0:
        chosen.append(cues[number])
        number = scores[bisect_right(stops, cues[number].first)][1]
    return chosen[::-1]


def _is_time(tokens: Tokens, item: Item) -> bool:
    """Whether a parse holds an entity besides its function word, and splits no other phrase."""
    if item.value[0] == "until" and isinstance(item.value[1], Vague):
        return any(tokens.labels[item.first : item.stop])
    if isinstance(item.value[1], Period) and tokens.word(item.stop) == "of":
        # In "fever for 2 weeks and 3 days of cough" each has its own length.
        parts = item.parts[-1].parts
        if len(parts) == 3 and parts[1].symbol == "and" and parts[2].symbol == "COUNTED":
            return False
        if item.value[0] == "after":
            return False
    start = item.parts[0].stop if item.parts[0].symbol == "FUNCTION" else item.first
    return any(tokens.labels[start : item.stop])


def _is_whole_cue(tokens: Tokens, item: Item) -> bool:
    """False for a bare "days" or "morning", which is a time only after a word such as "for"."""
    function, node = item.value
    if isinstance(node, Every):
        return node.period != Period(1, "minute") or tokens.words[item.first] in ("every", "each")
    if isinstance(node, Modified) and node.modifier == "unsure":
        # Not "the week 12 visit", nor "the day of the week".
        general = node.time == Step(0, "week") and tokens.word(item.first - 1) == "of"
        return not (tokens.word(item.stop).isdecimal() or general)
    if item.stop - item.first > 1 or function:
        return True
    if isinstance(node, Period) and node.count is None:
        return tokens.word(item.first - 1) in ("take", "takes", "took", "last", "spent")
    return not (isinstance(node, Named) and node.keys() == {"part"})


def _expression(tokens: Tokens, item: Item) -> Expression:
    function, node = function_of(tokens, item), item.value[1]
    timeless = isinstance(node, Every | Age | Vague)
    tense = "" if timeless else clauses.tense(tokens, item.first, item.stop)
    # In "has had X for a week" the verb says that it lasts until now. A distant verb may not.
    runs = isinstance(node, Period) and (function, tense) == ("for", "perfect")
    doubtful = runs and not clauses.follows_perfect(tokens, item.first)
    if function == "for" and tense in ("", "present") and clauses.is_complaint(tokens, item.first):
        tense = "perfect"
    if function == "within" and tokens.word(item.stop) == "of":
        tense = ""  # "Within 3 days of discharge" does not count from today.
    node = reading_in_context(tokens, item, tense) or node
    return Expression(item.first, item.stop, function, node, tense, item, doubtful)


def _share_in_lists(tokens: Tokens, found: list[Expression]) -> None:
    for last, item in pairwise(reversed(found)):
        if isinstance(item.node, Named) and not last.function and last.first - item.stop <= 2:
            listed = " ".join(tokens.words[item.stop : last.first]) in _LIST_WORDS
            if listed and isinstance(last.node, Named | Intersection):
                item.node = borrow(item.node, last.node)


def _mark_leftovers(tokens: Tokens, found: list[Expression]) -> None:
    """Mark a date as doubtful if a time entity next to it could not be parsed with it."""
    owners = {index: item for item in found for index in range(item.first, item.stop)}
    for item in found:
        if item.kind != "point":
            continue
        for edge, step in ((item.first, -1), (item.stop - 1, 1)):
            if step < 0 and item.function not in ("", "from-to"):
                continue
            index = edge + step
            glued = tokens.word(index) in ("-", "/") and tokens.joined(max(index, edge))
            index += step * (glued or tokens.word(index) == "of")
            if not tokens.together(edge, index):
                continue
            if other := owners.get(index):
                item.doubtful |= other.kind == "point" and not (step > 0 and other.function)
            else:
                number = glued and tokens.words[index].isdecimal()
                number = number or tokens.words[index] in ORDINALS
                number = number or tokens.words[index] in _ORDINAL_ENDINGS
                item.doubtful |= number or tokens.labels[index] not in _LOOSE_LABELS
        # The hour of "next week at 3 pm" is on no known day.
        if (other := owners.get(item.first - 1)) and other.kind == "point":
            item.doubtful |= isinstance(item.node, Named) and item.node.cycle == "day"
        # "The 5th of Ramadan" is not the 5th of this month.
        repeats = fields_of(item.node).cycle in ("month", "week") and fields_of(item.node)
        if repeats and tokens.word(item.stop) == "of":
            item.doubtful = True


def _cores(item: Item) -> Iterator[Item]:
    for part in item.parts:
        node, parts = part.value, part.parts
        apart = (
            isinstance(node, Shift) and not is_one_date(node) and parts[0].symbol in _CORE_SYMBOLS
        )
        if part.symbol in _NESTED or (apart and parts[-1].symbol in ("TIME", "FROM_EVENT")):
            yield from _cores(part)
        elif isinstance(node, Nth) and node.count > 1 and len(parts) > 3:
            yield from (part._replace(stop=parts[-3].stop), parts[-1])
        elif part.symbol in _CORE_SYMBOLS:
            yield part


def is_one_date(shift: Shift) -> bool:
    """TimeML marks "the day before yesterday" whole, and "two days before surgery" in parts."""
    if is_event(shift.anchor):
        return shift.period.count == 0
    return isinstance(shift.anchor, str) or shift.anchor in [Step(n, "day") for n in (-1, 0, 1)]


def function_of(tokens: Tokens, item: Item) -> str:
    """A scan "from 4 March" was made that day, and did not start then."""
    function: str = item.value[0]
    dated = tokens.words[item.first] == "from" and words_of("dated").has(
        tokens.word(item.first - 1)
    )
    return "at" if function == "from" and dated else function


def reading_in_context(tokens: Tokens, item: Item, tense: str) -> Node | None:
    """The reading that the surrounding words call for, or None to keep the grammar's."""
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
