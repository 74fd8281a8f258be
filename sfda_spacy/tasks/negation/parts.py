"""Registers the parts of recipes that serve negation alone."""

from . import counterfactuals, cue_examples

__all__ = ["counterfactuals", "cue_examples"]
