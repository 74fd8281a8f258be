"""Assertion rules."""

from .engine import Assertion, AssertionRules, Evidence
from .sections import Section, Sections

__all__ = ["Assertion", "AssertionRules", "Evidence", "Section", "Sections"]
