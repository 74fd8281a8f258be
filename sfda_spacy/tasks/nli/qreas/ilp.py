"""The integer linear program of Tables 5.13 to 5.15, which lists well-typed postfix equations.

An equation ends with the hypothesis quantity and = or ⊆, and its tree is at most three deep. The
syntactic and stack constraints then leave four layouts for the rest, and each layout fixes op1()
and op2(). The program puts a symbol in each position of a layout. It sees types and no values, so
its solutions are kept for the next pair with the same types.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

MAX_SOLUTIONS = 50

_ARITHMETIC, _RANGE = ("+", "-", "*", "/"), ("∩", "∪", "\\")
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
