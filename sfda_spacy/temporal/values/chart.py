"""A bottom-up chart parser whose rules build values.

A pattern is a row of steps: a CATEGORY or a word, `a|b` for either, and `?` after one that may be
missing. A rule's function gets the value of each step that names a category, or None for a missing
one, and returns the new value or None to refuse.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

# No item is longer, which keeps the work linear in a text that is all dates.
LONGEST = 32


class Item(NamedTuple):
    """The tokens from `first` up to `stop`, read as `symbol`. The cheaper of two readings wins."""

    symbol: str
    first: int
    stop: int
    value: Any = True
    cost: float = 0
    parts: tuple[Item, ...] = ()


class Rule(NamedTuple):
    symbol: str
    pattern: str
    build: Callable[..., Any]
    cost: float = 1


@dataclass(slots=True)
class _State:
    following: dict[str, _State] = field(default_factory=dict)
    # With each rule that ends here, the part that gives each of its arguments.
    finished: list[tuple[Rule, tuple[int | None, ...]]] = field(default_factory=list)


class Parser:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self._start = _State()
        self.words: set[str] = set()
        for rule in rules:
            self._add(rule)

    def _add(self, rule: Rule) -> None:
        steps = rule.pattern.split()
        choices = [step.removesuffix("?").split("|") + [""] * step.endswith("?") for step in steps]
        passed = [options[0].isupper() for options in choices]
        self.words.update(word for options in choices for word in options if not word.isupper())
        for path in product(*choices):
            state, size = self._start, 0
            arguments: list[int | None] = []
            for symbol, is_argument in zip(path, passed, strict=True):
                if is_argument:
                    arguments.append(size if symbol else None)
                if symbol:
                    state, size = state.following.setdefault(symbol, _State()), size + 1
            state.finished.append((rule, tuple(arguments)))

    def parse(self, places: range, lexemes: Callable[[int], list[Item]]) -> list[Item]:
        """Every item that starts in `places`, with one reading for each symbol and stretch."""
        chart: dict[int, list[Item]] = {}
        # From the right, so that all that can follow an item is known when the item is found.
        for first in reversed(places):
            best: dict[tuple[str, int], Item] = {}
            agenda = lexemes(first)
            for item in agenda:
                known = best.get((item.symbol, item.stop))
                if known is None or item.cost < known.cost:
                    best[item.symbol, item.stop] = item
                    if state := self._start.following.get(item.symbol):
                        _extend(state, (item,), item.cost, chart, agenda)
            chart[first] = list(best.values())
        return [item for items in chart.values() for item in items]


def _extend(
    state: _State,
    parts: tuple[Item, ...],
    cost: float,
    chart: dict[int, list[Item]],
    agenda: list[Item],
) -> None:
    first, stop = parts[0].first, parts[-1].stop
    if stop - first > LONGEST:
        return
    for rule, arguments in state.finished:
        value = rule.build(*[None if at is None else parts[at].value for at in arguments])
        if value is not None:
            agenda.append(Item(rule.symbol, first, stop, value, cost + rule.cost, parts))
    if following := state.following:
        for item in chart.get(stop, ()):
            if item.symbol in following:
                _extend(following[item.symbol], (*parts, item), cost + item.cost, chart, agenda)
