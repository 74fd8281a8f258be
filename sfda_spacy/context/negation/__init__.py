"""Negation rules."""

from .engine import NegationRules
from .verdict import KINDS, Verdict

__all__ = ["KINDS", "NegationRules", "Verdict"]
