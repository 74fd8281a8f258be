"""Sentences, and the spelling variants that should not change a decision."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from .records import Offsets

# A text this short is read in one piece, as the checkpoints' own inputs were.
SHORT_TEXT = 400
LONGEST_SENTENCE = 1000

_PLAIN = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201b\u02bc\u2032", "'")
    | dict.fromkeys("\u201c\u201d\u201f", '"')
    | dict.fromkeys("\u2010\u2011", "-")
    | dict.fromkeys("\u2028", "\n")
    | dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u200a\u202f\u3000", " ")
)
# HL7 feeds and old Macs end a line with a carriage return alone.
_BARE_RETURNS = re.compile(r"(?<!\r)\r++(?!\n)")
_BOUNDARY = re.compile(r"""[.!?]["')\]]?\s+(?=[^\sa-z])|\n[^\S\n]*\n\s*""")
_ABBREVIATION = re.compile(
    r"(?<![A-Za-z])(?:[A-Za-z]|Dr|Mr|Mrs|Ms|Prof|St|No|no|vs|Fig|approx"
    r"|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sep|Sept|Oct|Nov|Dec)\Z"
)


def plain(text: str) -> str:
    """Straighten quotes, hyphens, non-breaking spaces and line ends. Every offset stays."""
    if "\r" in text:
        text = _BARE_RETURNS.sub(lambda match: "\n" * len(match[0]), text)
    # Word and Access export a line break inside a paragraph as a vertical tab.
    text = text.replace("\v", "\n")
    return text if text.isascii() else text.translate(_PLAIN)


def sentences(text: str) -> list[Offsets]:
    """Cut text into sentences of at most `LONGEST_SENTENCE` characters, without outer white space.

    A single line break ends nothing, because notes are often hard-wrapped.
    """
    text = plain(text)
    found: list[Offsets] = []
    start = 0
    for match in _BOUNDARY.finditer(text):
        stop = match.start()
        shortened = text[stop] == "." and _ABBREVIATION.search(text, max(0, stop - 7), stop)
        if not shortened or match.group().count("\n") > 1:
            found.extend(_bounded(text, start, match.end()))
            start = match.end()
    found.extend(_bounded(text, start, len(text)))
    return found


def passages(text: str) -> list[Offsets]:
    """The stretches that a model reads one at a time: a short text whole, else its sentences."""
    if len(text) - text.count("\r\n") > SHORT_TEXT:
        return sentences(text)
    return [(0, len(text))] if text.strip() else []


def enclosing(stretches: Sequence[Offsets], start: int, end: int) -> Offsets:
    """Widen a span to the whole of the sorted `stretches` that it touches."""
    first = bisect_right(stretches, start, key=lambda stretch: stretch[1])
    last = bisect_right(stretches, end - 1, key=lambda stretch: stretch[0]) - 1
    if first > last:
        return start, end
    return min(start, stretches[first][0]), max(end, stretches[last][1])


def _bounded(text: str, start: int, end: int) -> Iterator[Offsets]:
    while start < end:
        stop = end if end - start <= LONGEST_SENTENCE else _best_cut(text, start)
        piece = text[start:stop]
        if stripped := piece.strip():
            left = start + len(piece) - len(piece.lstrip())
            yield left, left + len(stripped)
        start = stop


def _best_cut(text: str, start: int) -> int:
    limit = start + LONGEST_SENTENCE
    for separator in (". ", "\n", "; ", ", ", " "):
        found = text.rfind(separator, start + LONGEST_SENTENCE // 2, limit)
        if found >= 0:
            return found + len(separator)
    return limit
