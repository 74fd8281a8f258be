"""A lexicon of SCATE time entities, and terms learnt from the target text."""

from .lexicon import Findings, Term, TimeLexicon, TimeMatch, hints_for
from .terms import propose_terms, terms_file

__all__ = [
    "Findings",
    "Term",
    "TimeLexicon",
    "TimeMatch",
    "hints_for",
    "propose_terms",
    "terms_file",
]
