"""Conversion between units. Pint is asked once for each unit."""

from __future__ import annotations

from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, NamedTuple

from .numset import PERIODS, NumSet

# Each has a dimension of its own: no text gives an exchange rate or an ion's charge.
_OWN_DIMENSION = ("USD", "EUR", "GBP", "INR", "JPY", "IU", "Eq")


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
    units = _pint()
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
