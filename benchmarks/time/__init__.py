"""Time expressions: their values, and SCATE's entities and links."""

from hashlib import sha256


def is_held_out(name: str) -> bool:
    """A third of each corpus, which was not read while the value rules were written."""
    return sha256(name.encode()).digest()[0] % 3 == 0
