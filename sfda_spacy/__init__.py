"""Adapt a clinical NLP model to your own unlabelled text, and run it in spaCy."""

from .about import __version__

__all__ = ["__version__"]
