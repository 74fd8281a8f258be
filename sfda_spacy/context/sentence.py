"""A sentence as a list of units, and the verdict that a cue gives to each unit in its scope."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Set
from operator import attrgetter
from typing import NamedTuple

from sfda_spacy.core.records import Offsets

from .matching import EDGE, Unit

# No search from one cue goes further than this many units, which keeps time linear.
REACH = 60
LONGEST_ASIDE = 6

_START, _END = attrgetter("start"), attrgetter("end")


class Sentence:
    """`units` is padded at its end, so that index -1 and a short look past `size` are safe."""

    def __init__(self, text: str, units: list[Unit], end: int) -> None:
        self.text = text
        self.size = len(units)
        self.units = units + [Unit("", end, end, EDGE)] * 4
        self.verdicts: list[Verdict | None] = [None] * len(self.units)
        self.cues: dict[int, Verdict] = {}
        self._or_ahead: list[bool] = []

    def span(self, first: int, last: int | None = None) -> Offsets:
        return self.units[first].start, self.units[first if last is None else last].end

    def between(self, start: int, end: int) -> tuple[int, int]:
        """The first and the last unit that these characters touch."""
        first = bisect_right(self.units, start, hi=self.size, key=_END)
        return first, max(first, bisect_left(self.units, end, hi=self.size, key=_START) - 1)

    def gap(self, index: int) -> str:
        """The characters between a unit and the one before it."""
        return self.text[self.units[index - 1].end : self.units[index].start] if index > 0 else ""

    def assign(self, first: int, stop: int, verdict: Verdict) -> None:
        self.verdicts[first:stop] = [verdict] * (stop - first)

    def assign_undecided(self, first: int, stop: int, verdict: Verdict) -> None:
        """Give the verdict only to the units that no cue has decided yet."""
        self.verdicts[first:stop] = [old or verdict for old in self.verdicts[first:stop]]

    def skip(self, index: int, names: Set[str], step: int = 1) -> int:
        """The first unit from `index` on that has none of these roles."""
        units, size, limit = self.units, self.size, index + step * REACH
        while 0 <= index < size and index != limit and not names.isdisjoint(units[index].roles):
            index += step
        return index if index >= 0 else -1

    def find(self, index: int, names: Set[str], step: int = 1) -> int:
        """The first unit from `index` on that has one of these roles, or else where search ends."""
        units, size, limit = self.units, self.size, index + step * REACH
        while 0 <= index < size and index != limit and names.isdisjoint(units[index].roles):
            index += step
        return index if index >= 0 else -1

    def is_content(self, index: int) -> bool:
        unit = self.units[index]
        return "function" not in unit.roles and unit.text[0].isalnum()

    def is_verb(self, index: int) -> bool:
        """A listed verb, or a word in "-ed" before a preposition, article or possessive."""
        unit = self.units[index]
        if "finite" in unit.roles:
            return True
        after = self.units[index + 1].roles
        is_past = len(unit.text) > 4 and unit.text.endswith("ed") and unit.text[-3] != "e"
        return is_past and not after.isdisjoint(("preposition", "articles", "possessives"))

    def past_aside(self, index: int) -> int:
        """The unit after an aside like ", when asked," that starts at `index`, if one does."""
        if self.units[index].text != "," or self.is_content(index + 1):
            return index
        end = self.find(index + 1, {"joiner", "cue", "stop"})
        return end + 1 if self.units[end].text == "," and end - index <= LONGEST_ASIDE else index

    def is_or_ahead(self, index: int) -> bool:
        """Whether the list that a unit is in goes on to an "or", which marks it as negated."""
        self._or_ahead = self._or_ahead or self._find_ors()
        return self._or_ahead[index]

    def _find_ors(self) -> list[bool]:
        ahead = [False] * len(self.units)
        found = past_comma = False
        for index in range(self.size - 1, -1, -1):
            unit = self.units[index]
            if unit.text in ("or", "nor"):
                found, past_comma = True, False
            elif not (found and unit.roles):
                pass
            elif "comma" in unit.roles:
                past_comma = True
            elif "boundary" in unit.roles or "finite" in unit.roles:
                found = False
            elif "preposition" in unit.roles and unit.text != "of":
                # The "or" of "pain on walking or standing" belongs to the preposition.
                found = found and past_comma
            ahead[index] = found
        return ahead


KINDS = (
    *("none", "out_of_scope", "before", "after", "around", "form", "affix", "inside"),
    *("pseudo", "double", "uncertain", "resolved"),
)


class Verdict(NamedTuple):
    """A decision, the construction and cue behind it, and whether it leaves little doubt."""

    negated: bool
    kind: str
    cue: Offsets | None
    sure: bool

    def unsure(self) -> Verdict:
        return Verdict(self.negated, self.kind, self.cue, False)

    def of_kind(self, kind: str) -> Verdict:
        """Name the construction, unless the reason for not negating is already the kind."""
        return Verdict(True, kind, self.cue, self.sure) if self.negated else self

    def not_negated(self, sure: bool = False, kind: str = "out_of_scope") -> Verdict:
        """The verdict on words that the same cue does not reach."""
        return Verdict(False, kind, self.cue, sure)


NO_CUE = Verdict(False, "none", None, False)
