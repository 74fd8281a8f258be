"""What an expression says of when an event begins and ends."""

from __future__ import annotations

from dataclasses import dataclass

from .intervals import Interval


@dataclass(frozen=True, slots=True)
class Meaning:
    """An event starts no sooner than `opening` does, and ends no later than `closing`.

    With `fills`, it lasts all the way from one to the other. `values` has one entry for each core,
    and `named` is the time that "two days later" would count from.
    """

    values: tuple[str | None, ...]
    opening: Interval | None = None
    closing: Interval | None = None
    length: str | None = None
    fills: bool = False
    anchor: str | None = None
    offset: str | None = None
    named: Interval | None = None
