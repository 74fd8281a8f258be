"""Q-REAS, the symbolic baseline of Naik (2022), section 5.4.4 and Algorithm 1.

The integer linear program of Tables 5.13 to 5.15 lists well-typed postfix equations. An equation
ends with the hypothesis quantity and = or ⊆, and its tree is at most three deep. The syntactic and
stack constraints then leave four layouts for the rest, and each layout fixes op1() and op2(). The
program puts a symbol in each position of a layout. It sees types and no values, so its solutions
are kept for the next pair with the same types.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

from sfda_spacy.quantities import Interval, NumSet, find_quantities
from sfda_spacy.quantities.lexicon import Lexicon

from .verdict import (
    CONTRADICTION,
    ENTAILMENT,
    MAX_CHARACTERS,
    MAX_QUANTITIES,
    NEUTRAL,
    TOO_LONG,
    TOO_MANY,
    Verdict,
)

MAX_SOLUTIONS = 50

_RANGE = ("∩", "∪", "\\")
_COMMUTATIVE = ("+", "*", "∩", "∪")
# q is a quantity and o an operator.
_LAYOUTS = ("qqo", "qqoqo", "qqqoo", "qqoqqoo")

Postfix = tuple[int | str, ...]


class Operand(NamedTuple):
    """Type 0 is that of the hypothesis quantity, and 1 any other."""

    type: int
    is_range: bool


@lru_cache(maxsize=1024)
def equations(operands: tuple[Operand, ...], claim_is_range: bool) -> tuple[Postfix, ...]:
    """Left-hand sides, shortest first. An integer is an index into `operands`."""
    layouts = [layout for layout in _LAYOUTS if layout.count("q") <= len(operands)]
    found = chain.from_iterable(_solve(layout, operands, claim_is_range) for layout in layouts)
    return tuple(islice(found, MAX_SOLUTIONS))


def _solve(layout: str, operands: Sequence[Operand], claim_is_range: bool) -> Iterator[Postfix]:
    import highspy

    solver: Any = highspy.Highs()
    solver.silent()
    # With nothing to optimise, this heuristic costs several times what the search does.
    solver.setOptionValue("mip_heuristic_run_feasibility_jump", False)
    x = _formulate(solver, layout, operands, claim_is_range)
    while True:
        solver.run()
        if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return
        values = solver.getSolution().col_value
        postfix = tuple(next(s for s, v in place.items() if values[v.index] > 0.5) for place in x)
        yield postfix
        solver.addConstr(sum(place[s] for place, s in zip(x, postfix, strict=True)) <= len(x) - 1)


def _formulate(
    solver: Any, layout: str, operands: Sequence[Operand], claim_is_range: bool
) -> list[dict[Any, Any]]:
    """x[i][s] is 1 when position i holds symbol s. r[i] marks a range, and t[i] is the type."""
    add, indexes = solver.addConstr, range(len(operands))
    x: list[dict[Any, Any]] = [
        {s: solver.addBinary() for s in (indexes if kind == "q" else (*_ARITHMETIC, *_RANGE))}
        for kind in layout
    ]
    r, t = ([solver.addBinary() for _ in layout] for _ in range(2))
    stack: list[int] = []
    for i, kind in enumerate(layout):
        add(sum(x[i].values()) == 1)  # Uniqueness
        if kind == "q":  # Range restriction, type assignment
            add(r[i] == sum(int(operands[s].is_range) * x[i][s] for s in indexes))
            add(t[i] == sum(operands[s].type * x[i][s] for s in indexes))
        else:
            b, a = stack.pop(), stack.pop()  # Operand access
            for node in (i, a, b):  # Operator consistency
                add(r[node] == sum(x[i][s] for s in _RANGE))
            # Types may differ only under * and /. A quotient has the type of its dividend.
            add(t[a] - t[b] <= x[i]["*"] + x[i]["/"])
            add(t[b] - t[a] <= x[i]["*"] + x[i]["/"])
            add(t[i] - t[a] <= x[i]["*"])
            add(t[a] - t[i] <= x[i]["*"])
            add(t[i] <= t[a] + t[b])
            add(t[i] >= t[a] + t[b] - 1)
            if layout[a] == layout[b] == "q":  # Of a + b and b + a, one is enough.
                order = sum(s * x[a][s] - s * x[b][s] for s in indexes)
                add(order <= len(operands) * (1 - sum(x[i][s] for s in _COMMUTATIVE)))
        stack.append(i)
    for s in indexes:  # Premise usage
        add(sum(place[s] for place in x if s in place) <= 1)
    add(t[-1] == 0)
    add(r[-1] <= int(claim_is_range))  # = takes single values, and ⊆ a range on its right.
    return x


def judge(premise: str, hypothesis: str, lexicon: Lexicon) -> Verdict:
    """Entailment when every quantity of the hypothesis is justified."""
    if len(premise) + len(hypothesis) > MAX_CHARACTERS:
        return TOO_LONG
    given, claimed = find_quantities(premise, lexicon), find_quantities(hypothesis, lexicon)
    if len(given) + len(claimed) > MAX_QUANTITIES:
        return TOO_MANY
    if not claimed:
        return Verdict(NEUTRAL, "the hypothesis has no quantity")
    pairs = [[each for each in given if compatible(each, claim, lexicon)] for claim in claimed]
    for claim, matches in zip(claimed, pairs, strict=True):
        if not matches:
            return Verdict(NEUTRAL, f"no quantity of the premise has the unit of {claim}")
    steps = [_step(c, matches, given, lexicon) for c, matches in zip(claimed, pairs, strict=True)]
    for label in (CONTRADICTION, NEUTRAL):
        if failed := next((step for step in steps if step.label == label), None):
            return failed
    return Verdict(ENTAILMENT, "; ".join(step.reason for step in steps), sure=True)


def compatible(given: NumSet, claim: NumSet, lexicon: Lexicon) -> bool:
    """The same unit, a synonym or a hypernym. Jobs and nationalities are kinds of person."""
    return lexicon.is_a(given.unit, claim.unit) or lexicon.is_a(claim.unit, given.unit)


def _step(
    claim: NumSet, matches: Sequence[NumSet], given: Sequence[NumSet], lexicon: Lexicon
) -> Verdict:
    equal = [each for each in matches if each.values.within(claim.values)]
    for each in equal:
        if not _opposed(each, claim, lexicon):
            return Verdict(
                ENTAILMENT, f"{each} {'=' if each.values == claim.values else 'is'} {claim}"
            )
    # A rate brings in the quantity that it is counted by: 8 slices a pizza, and 21 pizzas.
    rates = {lexicon.concept(each.frequency) for each in matches if each.frequency}
    factors = [
        each for each in given if each not in matches and lexicon.concept(each.unit) in rates
    ]
    if equation := justify(claim, matches, factors):
        return Verdict(ENTAILMENT, equation)
    if equal:
        return Verdict(CONTRADICTION, f"{claim} is said of the opposite", sure=True)
    return Verdict(NEUTRAL, f"no equation gives {claim}")


def _opposed(given: NumSet, claim: NumSet, lexicon: Lexicon) -> bool:
    """MaxSimilarityClass gives contradiction: the flux, verbs or adjectives are opposites."""
    return (
        {given.flux[:2], claim.flux[:2]} == {"in", "de"}
        or lexicon.antonyms.get(given.verb) == claim.verb
        or lexicon.antonyms.get(given.adjective.lower()) == claim.adjective.lower()
    )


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
