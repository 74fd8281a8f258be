"""Criteria: one number for each instance."""

from .base import Criterion, certainty, confidence, confidence_of, unit_entropies

__all__ = ["Criterion", "certainty", "confidence", "confidence_of", "unit_entropies"]
