"""Registers the parts of recipes that serve assertion alone."""

from . import generated, stages

__all__ = ["generated", "stages"]
