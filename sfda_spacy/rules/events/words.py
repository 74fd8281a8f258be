"""Words, which are the units of events."""

from __future__ import annotations

import re

from ...text import plain
from ...types import Offsets

_LETTERS = r"(?:[^\W_][\u0300-\u036f]*)+"
_WORD = re.compile(rf"{_LETTERS}(?:-{_LETTERS})*")


def words_in(text: str) -> list[Offsets]:
    """Runs of letters and digits. A hyphen joins two runs, as in "follow-up"."""
    return [match.span() for match in _WORD.finditer(plain(text))]
