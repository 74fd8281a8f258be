"""A quantity as the NUMSET of Naik (2022), section 5.4.4."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

APPROXIMATION = 0.02
PERIODS = ("second", "minute", "hour", "day", "week", "month", "year")


def same(left: float, right: float) -> bool:
    return math.isclose(left, right, rel_tol=1e-9, abs_tol=1e-15)


def show(value: float) -> str:
    return f"{value:.12g}"


class Interval(NamedTuple):
    low: float
    high: float
    low_open: bool = False
    high_open: bool = False

    @property
    def is_point(self) -> bool:
        return self.low == self.high

    def within(self, other: Interval) -> bool:
        above = (
            self.low_open or not other.low_open
            if same(self.low, other.low)
            else self.low > other.low
        )
        below = (
            self.high_open or not other.high_open
            if same(self.high, other.high)
            else self.high < other.high
        )
        return above and below

    def overlaps(self, other: Interval) -> bool:
        return not self._precedes(other) and not other._precedes(self)

    def _precedes(self, other: Interval) -> bool:
        if same(self.high, other.low):
            return self.high_open or other.low_open
        return self.high < other.low

    def __str__(self) -> str:
        if self.is_point:
            return show(self.low)
        if self.low == -math.inf:
            return f"{'<' if self.high_open else '<='} {show(self.high)}"
        if self.high == math.inf:
            return f"{'>' if self.low_open else '>='} {show(self.low)}"
        return f"{show(self.low)} to {show(self.high)}"


@dataclass(frozen=True, slots=True)
class NumSet:
    """`start` and `end` count characters, and `numeral` is the part that holds digits or words.

    `stated` is the value as written, before an approximator widens it, and `step` the place of its
    last digit: 0.1 for "3.5", 100000 for "1.4 million". `unit` is Pint's name where `measured`,
    else the counted noun. `kind` is "amount", "fraction", "ordinal", "date" or "score".
    """

    start: int
    end: int
    numeral: tuple[int, int]
    stated: Interval
    step: float = 1.0
    approximate: bool = False
    kind: str = "amount"
    unit: str = ""
    measured: bool = False
    entity: str = ""
    adjective: str = ""
    location: str = ""
    verb: str = ""
    frequency: str = ""
    flux: str = ""

    @property
    def values(self) -> Interval:
        """The values that the quantity allows."""
        if not self.approximate:
            return self.stated
        low, high = self.stated[:2]
        return Interval(low - abs(low) * APPROXIMATION, high + abs(high) * APPROXIMATION)

    def __str__(self) -> str:
        unit = "%" if self.unit == "percent" else f" {self.unit}" * self.measured
        if self.measured and self.frequency.rpartition(" ")[2] in PERIODS:
            unit += f"/{self.frequency}" if self.frequency in PERIODS else f" x {self.frequency}"
        return f"{'about ' * self.approximate}{self.stated}{unit}"

    def to_json(self) -> dict[str, Any]:
        """Plain values. A missing field, like the end of an unbounded range, is None."""
        low, high, low_open, high_open = self.values
        words = ("unit", "entity", "adjective", "location", "verb", "frequency", "flux")
        return {
            "value": self.stated.low if self.stated.is_point else None,
            "low": float(show(low)) if math.isfinite(low) else None,
            "high": float(show(high)) if math.isfinite(high) else None,
            "low_inclusive": math.isfinite(low) and not low_open,
            "high_inclusive": math.isfinite(high) and not high_open,
            "approximate": self.approximate,
            "kind": self.kind,
        } | {name: getattr(self, name) or None for name in words}
