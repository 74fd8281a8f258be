"""The rules that compose words into operators. `chart.py` describes their patterns."""

from functools import cache

from ..chart import Parser
from . import clock, dates, expressions, frequencies, parts, periods, relative


@cache
def parser() -> Parser:
    modules = (dates, clock, periods, relative, parts, frequencies, expressions)
    return Parser(rule for module in modules for rule in module.RULES)
