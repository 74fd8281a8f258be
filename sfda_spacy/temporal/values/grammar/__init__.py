"""The rules that compose words into operators. `chart.py` describes their patterns."""

from functools import cache

from ..chart import Parser
from . import clock, dates, expressions
from .periods import FREQUENCY_RULES, PERIOD_RULES
from .relative import PART_RULES, RELATIVE_RULES


@cache
def parser() -> Parser:
    # Of two parses with the same cost, the one from the earlier rule is kept.
    times = [*dates.RULES, *clock.RULES, *PERIOD_RULES, *RELATIVE_RULES, *PART_RULES]
    return Parser([*times, *FREQUENCY_RULES, *expressions.RULES])
