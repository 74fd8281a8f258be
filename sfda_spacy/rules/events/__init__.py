"""Word lists that say which words are more or less likely to be events than a model thinks."""

from .lexicon import EventLexicon
from .words import words_in

__all__ = ["EventLexicon", "words_in"]
