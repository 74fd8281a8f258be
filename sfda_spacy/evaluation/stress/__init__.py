"""Stress tests (Naik 2022, sections 5.2 and 5.3.3)."""

from .examples import KINDS, Example, Mark, StressTest

__all__ = ["Example", "KINDS", "Mark", "StressTest"]
