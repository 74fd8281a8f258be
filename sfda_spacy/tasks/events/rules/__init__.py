"""Word lists that say which words are more or less likely to be events than a model thinks."""

from .cues import Word, read
from .genres import GENRES, genres_of
from .lexicon import EventLexicon
from .words import is_word, tokens_in

__all__ = ["GENRES", "EventLexicon", "Word", "genres_of", "is_word", "read", "tokens_in"]
