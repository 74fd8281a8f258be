"""Registers the parts of recipes that serve assertion alone."""

from . import generated

__all__ = ["generated"]
