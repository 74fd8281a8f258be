"""The parts that a recipe composes. Importing this package registers the built-in ones."""

from . import counterfactuals, criteria, feeds, guard, objectives, stages, strategies, terms, trust

__all__ = [
    "counterfactuals",
    "criteria",
    "feeds",
    "guard",
    "objectives",
    "stages",
    "strategies",
    "terms",
    "trust",
]
