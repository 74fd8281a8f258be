"""Timelines as one HTML page that needs no script and no network."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from ..text import sentences
from .templating import environment
from .timeline_rows import Row, Timeline

_ANCHORS = {
    "document": "writing",
    "previous": "an earlier time",
    "event": "another event",
    "course": "the start",
}
_UNITS = {"Y": "year", "M": "month", "W": "week", "D": "day"}
_CLOCK_UNITS = {"H": "hour", "M": "minute", "S": "second"}


@dataclass(frozen=True, slots=True)
class Piece:
    """A stretch of a note in which nothing changes. `row` is the event that it is part of."""

    text: str
    row: Row | None
    timed: bool


@dataclass(frozen=True, slots=True)
class Note:
    """A timeline, its text as sentences of pieces, and the sentence that each event starts in."""

    timeline: Timeline
    sentences: list[list[Piece]]
    sentence_of: dict[int, int]


def write_page(timelines: Iterable[Timeline], path: Path) -> None:
    templates = environment()
    page = templates.get_template("timeline.html").generate(notes=map(_note, timelines), when=when)
    with path.open("w", encoding="utf-8", errors="replace") as stream:
        stream.writelines(page)


def when(row: Row) -> str:
    """An event's time in a few characters."""
    start, end = (moment and moment.replace("T", " ") for moment in (row.start, row.end))
    if row.start and row.end and row.start != row.end:
        # "2019-05" says the same as its first and last day, and "2019-W09" is harder to read.
        whole = row.value and row.start.startswith(row.value) and row.end.startswith(row.value)
        return row.value or "" if whole else f"{start} to {end}"
    if start or end:
        return f"from {start}" if not end else start or f"by {end}"
    if not (row.offset and row.anchor):
        return ""
    anchor = _ANCHORS.get(row.anchor, row.anchor)
    letters = _CLOCK_UNITS if "T" in row.offset else _UNITS
    parts = [
        f"{count.replace('X', 'some')} {letters[letter]}{'s' * (count != '1')}"
        for count, letter in re.findall(r"([\d.]+|X)([A-Z])", row.offset)
        if count != "0"
    ]
    side = "before" if row.offset.startswith("-") else "after"
    return " ".join([*parts, side, anchor]) if parts else f"around {anchor}"


def _note(timeline: Timeline) -> Note:
    text = timeline.record.text
    rows = {at: row for row in timeline.rows for at in range(row.start_char, row.end_char)}
    timed = {at for cue in timeline.cues for at in range(cue["start_char"], cue["end_char"])}
    edges = {at for row in timeline.rows for at in (row.start_char, row.end_char)}
    edges |= {cue[key] for cue in timeline.cues for key in ("start_char", "end_char")}

    def pieces(start: int, end: int) -> Iterator[Piece]:
        cuts = [start, *(at for at in range(start + 1, end) if at in edges), end]
        return (Piece(text[a:b], rows.get(a), a in timed) for a, b in pairwise(cuts))

    # The space after a sentence goes with it, so that the pieces spell the whole text.
    starts = [0, *(start for start, _ in sentences(text)[1:])]
    found = [list(pieces(start, end)) for start, end in pairwise([*starts, len(text)])]
    numbers = {row.event: bisect_right(starts, row.start_char) for row in timeline.rows}
    return Note(timeline, found, numbers)
