"""The matcher's English: its rule files, and whether a passage is in it."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path
from typing import Any

from sfda_spacy.core.cache import cached_yaml
from sfda_spacy.core.foreign import dictionary
from sfda_spacy.core.language import other_language

_WORD = re.compile(r"[^\W\d_]{3,}")
# The characters on each side of a word that speak for its language.
_AROUND = 100
# The shares of English words above which a passage is English, and below which it is not.
_MOSTLY, _HARDLY = 0.8, 0.5


@cache
def rules(name: str) -> dict[str, Any]:
    return cached_yaml(Path(__file__).parent / "rules" / f"{name}.yml", typed=True)


@cache
def listed(name: str, key: str) -> frozenset[str]:
    return frozenset(rules(name)[key].split())


def is_foreign(folded: str, start: int, end: int) -> bool:
    """Whether the word at these offsets stands in another language than English."""
    passage, known = folded[max(0, start - _AROUND) : end + _AROUND], dictionary()
    word = folded[start:end]
    words = [other for other in _WORD.findall(passage) if other != word]
    share = sum(map(known.__contains__, words)) / len(words) if words else float(word in known)
    if share >= _MOSTLY:
        return False
    return (share < _HARDLY and word not in known) or bool(other_language(passage))
