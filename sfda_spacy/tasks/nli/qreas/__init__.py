"""Q-REAS, the symbolic baseline of Naik (2022), section 5.4.4."""

from .reasoner import judge

__all__ = ["judge"]
