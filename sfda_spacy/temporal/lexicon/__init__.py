"""A lexicon of SCATE time entities, and terms learnt from the target text."""

from .lexicon import Findings, TimeLexicon, TimeMatch
from .terms import Term, propose_terms, terms_file

__all__ = ["Findings", "Term", "TimeLexicon", "TimeMatch", "propose_terms", "terms_file"]
