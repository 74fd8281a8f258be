"""Quantity composition: evaluating the equations that the ILP allows."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence

from sfda_spacy.quantities import Interval, NumSet

from .ilp import Operand, equations

_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def justify(claim: NumSet, matches: Sequence[NumSet], factors: Sequence[NumSet]) -> str | None:
    """The first true equation over the premise's quantities that gives the claim."""
    typed = [(Operand(0, not each.values.is_point), each) for each in matches]
    typed += [(Operand(1, not each.values.is_point), each) for each in factors]
    # Sorted, so that pairs of one shape share the ILP's solutions.
    typed.sort(key=lambda pair: pair[0])
    values = [quantity.values for _, quantity in typed]
    for postfix in equations(tuple(operand for operand, _ in typed), not claim.values.is_point):
        result = _evaluate(postfix, values)
        if result and result[0].within(claim.values):
            relation = "=" if claim.values.is_point else "⊆"
            return f"{result[1][1:-1]} {relation} {claim.values}"
    return None


def _evaluate(
    postfix: Sequence[int | str], values: Sequence[Interval]
) -> tuple[Interval, str] | None:
    stack: list[tuple[Interval, str]] = []
    for symbol in postfix:
        if isinstance(symbol, int):
            value = values[symbol]
            stack.append((value, str(value) if value.is_point else f"[{value}]"))
            continue
        (right, right_text), (left, left_text) = stack.pop(), stack.pop()
        result = _apply(symbol, left, right)
        if result is None:
            return None
        stack.append((result, f"({left_text} {symbol} {right_text})"))
    return stack[0]


def _apply(symbol: str, left: Interval, right: Interval) -> Interval | None:
    """None for a division by 0, a needless factor of 1, and a result that is no one interval."""
    if symbol in _ARITHMETIC:
        if symbol == "/" and right.low in (0, 1) or symbol == "*" and 1 in (left.low, right.low):
            return None
        value = _ARITHMETIC[symbol](left.low, right.low)
        return Interval(value, value) if math.isfinite(value) else None
    if not left.overlaps(right):
        return None
    if symbol == "∩":
        return Interval(max(left.low, right.low), min(left.high, right.high))
    if symbol == "∪":
        return Interval(min(left.low, right.low), max(left.high, right.high))
    below, above = left.low < right.low, right.high < left.high
    if below == above:
        return None
    return Interval(left.low, right.low) if below else Interval(right.high, left.high)
