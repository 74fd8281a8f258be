"""Scores for mentions and entities whose words the source data had, and for the rest."""

from __future__ import annotations

import re
from collections.abc import Sequence, Set
from typing import Any

from ..text import plain
from ..types import Record
from .scoring import Outcome, summary

# Letters and digits apart, because a time entity can be the "2019" of "May2019".
_WORD = re.compile(r"[^\W\d_]+|\d+")


def words(text: str) -> list[str]:
    return _WORD.findall(plain(text).casefold())


def by_vocabulary(
    task: str, records: Sequence[Record], items: Sequence[Outcome], known: Set[str]
) -> dict[str, dict[str, Any]]:
    """A span is out of the vocabulary if any of its words is (Naik 2022, section 2.7.1)."""
    sides: dict[str, list[Outcome]] = {"in": [], "out": []}
    for item in items:
        text, span = records[item.record].text, item.span
        pieces = span.fragments or [(span.start, span.end)]
        inside = all(word in known for start, end in pieces for word in words(text[start:end]))
        sides["in" if inside else "out"].append(item)
    return {name: summary(task, side) | {"items": len(side)} for name, side in sides.items()}
