"""The rules behind `rules-only` and `default`: Q-REAS's ideas, with an eye on the words too."""

from .judging import judge

__all__ = ["judge"]
