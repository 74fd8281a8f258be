"""A quantity as the NUMSET of Naik (2022), section 5.4.4, and conversion between its units."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any, NamedTuple

APPROXIMATION = 0.02
PERIODS = ("second", "minute", "hour", "day", "week", "month", "year")
LENGTHS = ("um", "mm", "cm", "m", "inch")
# Each has a dimension of its own: no text gives an exchange rate or an ion's charge.
_OWN_DIMENSION = ("USD", "EUR", "GBP", "INR", "JPY", "IU", "Eq")
# The thousands and millions of a cell count. To Pint, K is a kelvin.
_COUNTS = {"K": 1e3, "M": 1e6} | {f"10^{power}": 10.0**power for power in (3, 6, 9, 12)}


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


class Measure(NamedTuple):
    """A value in this unit is `value * scale + offset` in the base units of `dimension`."""

    dimension: str
    scale: float
    offset: float


@cache
def _pint() -> Any:
    import pint

    units: Any = pint.UnitRegistry(on_redefinition="ignore")
    for name in _OWN_DIMENSION:
        units.define(f"{name} = [{name.lower()}]")
    units.define("cent = 0.01 USD")
    units.define("bpm = 1 / minute")
    return units


@lru_cache(maxsize=4096)
def measure_of(unit: str) -> Measure | None:
    """None for a unit that Pint does not know, or cannot convert."""
    count, _, bottom = unit.removesuffix("/1.73m2").partition("/")
    if count in _COUNTS:
        each = measure_of(f"1/{bottom}")
        return each and each._replace(scale=each.scale * _COUNTS[count])
    units, unit = _pint(), unit.removesuffix("/1.73m2")
    try:
        zero, one = (units.Quantity(value, unit).to_base_units() for value in (0.0, 1.0))
    except Exception:  # Pint's parser also raises AssertionError, TypeError and TokenError.
        return None
    # Pint cancels mg/kg to a bare number, which would make a dose equal to a percentage.
    dimension = str(sorted(one.dimensionality.items())) if one.dimensionality else None
    if dimension is None and "/" in unit and (top := measure_of(unit.split("/")[0])):
        dimension = f"ratio of {top.dimension}"
    return Measure(dimension or "ratio", one.magnitude - zero.magnitude, zero.magnitude)


def convert(quantity: NumSet, like: NumSet) -> NumSet | None:
    """`quantity` in the unit of `like`, or None where the two do not measure the same thing."""
    if quantity.measured and (quantity.unit, quantity.frequency) == (like.unit, like.frequency):
        return quantity
    # A daily total says nothing of a schedule, so "1 g a day" does not become "twice a day".
    scheduled = " per " in like.frequency and quantity.frequency != like.frequency
    for with_frequency in (True, False):
        source, target = (_measure(each, with_frequency) for each in (quantity, like))
        if scheduled and with_frequency:
            source = None
        if source and target and source.dimension == target.dimension:
            break
        if quantity.frequency and like.frequency and quantity.frequency != like.frequency:
            return None
    else:
        return None
    scale, shift = source.scale / target.scale, (source.offset - target.offset) / target.scale
    low, high = (float(f"{end * scale + shift:.12g}") for end in quantity.stated[:2])
    return replace(
        quantity,
        stated=quantity.stated._replace(low=low, high=high),
        step=quantity.step * scale,
        unit=like.unit,
        measured=like.measured,
        frequency=like.frequency if with_frequency else quantity.frequency,
    )


def _measure(quantity: NumSet, with_frequency: bool) -> Measure | None:
    if not quantity.measured:
        return Measure("ratio", 1.0, 0.0) if quantity.kind == "fraction" else None
    unit = quantity.unit.removesuffix("/1.73m2")
    if not with_frequency or not quantity.frequency:
        return measure_of(unit)
    times, _, period = quantity.frequency.rpartition(" per ")
    measure = measure_of(f"{unit}/{period}") if period in PERIODS else None
    return measure and measure._replace(scale=measure.scale * int(times or 1))
