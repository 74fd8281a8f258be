"""Finds the time expressions of a text: the longest readings around its time entities."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise

from . import clauses
from .chart import Item
from .composing import borrow
from .context import function_of, reread
from .grammar import parser
from .lexemes import lexemes, phrases
from .numerals import writes_day_first
from .operators import (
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
from .tokens import EVIDENT, Tokens
from .vocabulary import words_of

_KINDS = {Period: "length", Reach: "length", Every: "frequency", Age: "age", Vague: "vague"}
# Labels that say nothing of when, so that they may be left beside an expression.
_LOOSE_LABELS = ("", EVIDENT, "Between", "Before", "After", "This", "Frequency", "Time-Zone")
_WHOLES = ("TIME", "PERIOD", "STRETCH", "SET", "AGE", "NUMBER", "DIAL", "THE_UNIT", "NUMBERED")
_LIST_WORDS = (",", "and", "or", "&", ", and", ", or")
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")
_NESTED = ("CUE", "RANGE", "SPAN", "HOURS", "START", "AT_TIME", "BOUND", "STATED_AGE")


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
        found += [_expression(tokens, item) for item in chosen if _stands(tokens, item)]
    _share_in_lists(tokens, found)
    _mark_leftovers(tokens, found)
    return found


@cache
def _vocabulary() -> frozenset[str]:
    listed = (word for entries in phrases().values() for words, _, _ in entries for word in words)
    return frozenset([*listed, *parser().words, *_ORDINAL_ENDINGS])


def _runs(tokens: Tokens) -> Iterator[range]:
    """The runs of words that the grammar knows, where they hold an entity."""
    known, words, sentences = _vocabulary(), tokens.words, tokens.sentences

    def joins(index: int, seed: int) -> bool:
        return sentences[index] == sentences[seed] and (
            words[index] in known or words[index].isdecimal()
        )

    stop = 0
    for seed in tokens.seeds:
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
    """The readings that leave fewest entities over, and of those the fewest and longest."""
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
    """Whether it holds an entity other than its function word, and cuts no count from its noun."""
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


def _stands(tokens: Tokens, item: Item) -> bool:
    """A plural unit or a part of the day says when only with a word that leads into it."""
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
    # Whether a length runs up to now rests on a verb, which may belong to something else.
    runs = isinstance(node, Period) and (function, tense) == ("for", "perfect")
    doubtful = runs and not clauses.follows_perfect(tokens, item.first)
    if function == "for" and tense in ("", "present") and clauses.is_complaint(tokens, item.first):
        tense = "perfect"
    if function == "within" and tokens.word(item.stop) == "of":
        tense = ""  # "Within 3 days of discharge" does not count from today.
    node = reread(tokens, item, tense) or node
    return Expression(item.first, item.stop, function, node, tense, item, doubtful)


def _share_in_lists(tokens: Tokens, found: list[Expression]) -> None:
    for last, item in pairwise(reversed(found)):
        if isinstance(item.node, Named) and not last.function and last.first - item.stop <= 2:
            listed = " ".join(tokens.words[item.stop : last.first]) in _LIST_WORDS
            if listed and isinstance(last.node, Named | Intersection):
                item.node = borrow(item.node, last.node)


def _mark_leftovers(tokens: Tokens, found: list[Expression]) -> None:
    """A date is in doubt if a piece of time touches it and does not fit into it."""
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
                number = number or words_of("ordinal").has(tokens.words[index])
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
        apart = isinstance(node, Shift) and not is_one_date(node) and parts[0].symbol in _WHOLES
        if part.symbol in _NESTED or (apart and parts[-1].symbol in ("TIME", "FROM_EVENT")):
            yield from _cores(part)
        elif isinstance(node, Nth) and node.count > 1 and len(parts) > 3:
            yield from (part._replace(stop=parts[-3].stop), parts[-1])
        elif part.symbol in _WHOLES:
            yield part


def is_one_date(shift: Shift) -> bool:
    """TimeML marks "the day before yesterday" whole, and "two days before surgery" in parts."""
    if is_event(shift.anchor):
        return shift.period.count == 0
    return isinstance(shift.anchor, str) or shift.anchor in [Step(n, "day") for n in (-1, 0, 1)]
