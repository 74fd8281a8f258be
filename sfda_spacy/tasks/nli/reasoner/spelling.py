"""Slips of the finger in a hypothesis."""

from __future__ import annotations

import re

# Shorter words are too often one letter from another.
_WORD = re.compile(r"[^\W\d_]{5,}")


def respelt(hypothesis: str, premise: str) -> str:
    """Put back each word of the premise that has one letter mistyped, or two swapped."""
    given, claimed = (set(_WORD.findall(text.lower())) for text in (premise, hypothesis))
    dropped = sorted(given - claimed)

    def meant(match: re.Match[str]) -> str:
        word = match[0].lower()
        slips = (old for old in dropped if word not in given and _is_slip(word, old))
        return next(slips, match[0])

    return _WORD.sub(meant, hypothesis)


def _is_slip(word: str, other: str) -> bool:
    if len(word) != len(other):
        return False
    wrong = sum(a != b for a, b in zip(word, other, strict=True))
    return wrong == 1 or wrong == 2 and sorted(word) == sorted(other)
