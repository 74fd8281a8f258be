"""Timelines as one HTML page that needs no script and no network."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from sfda_spacy.reporting.templating import environment

from .patients import MOST_LANES, Chart, Entry, charts
from .rows import ASIDE, Timeline, TimelineRow, note_sentences

_ANCHORS = {
    "document": "writing",
    "previous": "an earlier time",
    "event": "another event",
    "course": "the start",
}
_UNITS = {"Y": "year", "M": "month", "W": "week", "D": "day"}
_CLOCK_UNITS = {"H": "hour", "M": "minute", "S": "second"}
_PARTS = {"MO": "morning", "AF": "afternoon", "EV": "evening", "NI": "night"}


@dataclass(frozen=True, slots=True)
class Piece:
    """A stretch of a note in which nothing changes. `row` is the event that it is part of."""

    text: str
    row: TimelineRow | None
    timed: bool


@dataclass(frozen=True, slots=True)
class Note:
    """A timeline, its text as sentences of pieces, and the sentence that each event starts in."""

    timeline: Timeline
    sentences: list[list[Piece]]
    sentence_of: dict[int, int]


def write_page(timelines: Iterable[Timeline], path: Path) -> None:
    templates = environment(__package__)
    page = templates.get_template("timeline.html").generate(
        sections=map(_section, charts(timelines)), when=when, most_lanes=MOST_LANES
    )
    with path.open("w", encoding="utf-8", errors="replace") as stream:
        stream.writelines(page)


def when(row: TimelineRow) -> str:
    """An event's time in a few characters."""
    start, end = (moment and moment.replace("T", " ") for moment in (row.start, row.end))
    if start and end:
        return _stretch(start, end, row.value or "")
    if start or end:
        return f"from {start}" if start else f"up to {end}"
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


def _stretch(start: str, end: str, value: str) -> str:
    day, _, part = value.partition("T")
    if part in _PARTS and start.startswith(day) and " " in end:
        return f"{day} {_PARTS[part]}"
    # "Five years ago" names a year and no day. "2019-W09" would be harder to read than its days.
    if value and start.startswith(value) and end.startswith(value):
        return value
    if part in _PARTS and start.startswith(day):
        start = f"{day} {_PARTS[part]}"
    first, _, last = value.partition("/")
    if first[:1].isdecimal() and "T" not in value and start != end and start.startswith(first):
        start = first if end[: len(first)] != first else start
        end = last if last[:1].isdecimal() and end.startswith(last) else end
    return start if start == end else f"{start} to {end.removeprefix(start[:10] + ' ')}"


def _section(chart: Chart) -> dict[str, Any]:
    placed = chart.placed()
    taken = {(entry.number, entry.row.event) for entry in placed}
    others = [entry for entry in chart.entries() if (entry.number, entry.row.event) not in taken]
    drawing = chart.lanes()
    marks = (mark for lane in drawing[1].values() for mark in lane) if drawing else ()
    drawn = {(mark.entry.number, mark.entry.row.event) for mark in marks if not mark.own}
    noted: dict[tuple[str | None, ...], list[Entry]] = {}
    undated: dict[tuple[str | None, ...], list[Entry]] = {}
    for entry in others:
        if entry.row.status not in ASIDE:
            groups = noted if (entry.number, entry.row.event) in drawn else undated
            groups.setdefault((entry.name, entry.row.status, entry.row.value_text), []).append(
                entry
            )
    return {
        "chart": chart,
        "notes": {number: _note(made) for number, made in chart.notes},
        "drawing": drawing,
        "placed": placed,
        "undated": {
            "At the date of their note": list(noted.values()),
            "Not placed in time": list(undated.values()),
        },
        "aside": [entry for entry in others if entry.row.status in ASIDE],
    }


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
    starts = [0, *(start for start, _ in note_sentences(text)[1:])]
    found = [list(pieces(start, end)) for start, end in pairwise([*starts, len(text)])]
    numbers = {row.event: bisect_right(starts, row.start_char) for row in timeline.rows}
    return Note(timeline, found, numbers)
