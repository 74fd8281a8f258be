"""Scores for mentions and entities whose words the source data had, and for the rest."""

from __future__ import annotations

import re
from collections.abc import Sequence, Set
from pathlib import Path
from typing import Any

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.core.text import plain

from .profile import find_profile
from .scoring import Outcome, summary

# Letters and digits apart, because a time entity can be the "2019" of "May2019".
_WORD = re.compile(r"[^\W\d_]+|\d+")


def words(text: str) -> list[str]:
    return _WORD.findall(plain(text).casefold())


def known_words(path: str | Path) -> set[str] | None:
    """The words of the profile that `path` is or holds. None if `path` may be data instead."""
    profile = find_profile(path)
    if profile and not profile.words:
        raise SfdaError(f"{path}: the profile lists no words. Pass the source data instead.")
    return None if profile is None else set(profile.words)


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
