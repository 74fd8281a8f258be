"""Sentences cut to a readable length and split into marked and plain pieces."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from sfda_spacy.core.records import Offsets
from sfda_spacy.evaluation.stress.examples import Example, Mark

_MARGIN = 140
_LONGEST = 480
_LONGEST_WORD = 30


class Piece(NamedTuple):
    """`stressed` is set on the marks that the reader is meant to look at."""

    text: str
    label: str = ""
    cue: bool = False
    stressed: bool = False


def pieces(example: Example, focus: Iterable[Mark], cue: Offsets | None = None) -> list[Piece]:
    """The text around the `focus` marks, which may belong to another answer to the same text."""
    focus = set(focus)
    first = min((mark.start for mark in focus), default=0)
    last = max((mark.end for mark in focus), default=0)
    start = max(0, first - _MARGIN)
    end = min(len(example.text), last + _MARGIN, start + _LONGEST)
    if start:
        start = example.text.find(" ", start, min(first, start + _LONGEST_WORD)) + 1 or start
    if end < len(example.text):
        space = example.text.rfind(" ", end - _LONGEST_WORD, end + 1)
        end = end if space < 0 else space
    edges = [edge for mark in example.marks for edge in mark[:2]] + list(cue or ())
    cuts = sorted({start, end, *(edge for edge in edges if start < edge < end)})
    found = [Piece("… ")] if start else []
    for left, right in pairwise(cuts):
        mark = next((mark for mark in example.marks if mark.start <= left < mark.end), None)
        in_cue = cue is not None and cue[0] <= left < cue[1]
        found.append(
            Piece(example.text[left:right], mark.label if mark else "", in_cue, mark in focus)
        )
    return found + ([Piece(" …")] if end < len(example.text) else [])
