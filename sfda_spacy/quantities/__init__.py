"""Finding quantities in text, and comparing them."""

from .numset import Interval, NumSet
from .parser import find_quantities

__all__ = ["Interval", "NumSet", "find_quantities"]
