"""Time values against the English date and time tests of Microsoft's Recognizers-Text.

    python -m benchmarks.time.suite recognizers.jsonl [--packs NAME ...] [--record]

Each line has `text`, `date`, `time`, and `times` with `start`, `end`, `type` and `values`. An
expression is right if a cue that overlaps it gives any of its readings. It is wrong if not, and the
cue states a start, an end or a length all the same.
"""

from __future__ import annotations

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import date
from hashlib import sha256
from pathlib import Path
from typing import Any

from benchmarks.results import record, table
from sfda_spacy.temporal.cues import Cues
from sfda_spacy.temporal.lexicon import TimeLexicon

Fields = Mapping[str, Any]

_DAYS = {"Y": 365, "M": 30, "W": 7, "D": 1}
_SECONDS = {"H": 3600, "M": 60, "S": 1}
_BY_NAME = ("TMO", "TAF", "TEV", "TNI", "TDT", "SP", "SU", "FA", "WI", "_REF")


def seconds(duration: str | None) -> float | None:
    if not duration or duration[0] != "P":
        return None
    days, _, clock = duration.partition("T")
    return sum(
        float(count) * sizes[unit] * factor
        for part, sizes, factor in ((days, _DAYS, 86_400), (clock, _SECONDS, 1))
        for count, unit in re.findall(r"([\d.]+)([A-Z])", part)
        if unit in sizes
    )


def day_and_clock(moment: str | None) -> tuple[str | None, str | None]:
    day, clock = (re.search(form, moment or "") for form in (r"\d{4}-\d\d-\d\d", r"\d\d:\d\d"))
    return day and day[0], clock and clock[0]


def matches(wanted: str, found: str | None, days_off: int = 0) -> bool:
    """Only what the suite gives is compared. It writes year 1 for a date that does not exist."""
    (day, clock), (our_day, our_clock) = day_and_clock(wanted), day_and_clock(found)
    if clock and clock != (our_clock or (our_day and "00:00")):
        return False
    if not day:
        return bool(clock)
    if day.startswith("0001") or not our_day:
        return day.startswith("0001") and not our_day
    return abs(date.fromisoformat(day) - date.fromisoformat(our_day)).days <= days_off


def is_right(kind: str, reading: Fields, cue: Fields) -> bool:
    value, timex = cue["value"] or "", reading["timex"]
    start, end = cue["start"] or value, cue["end"] or value.split("/")[-1]
    # The suite's ranges end on the day after their last, or on the first day of their last unit.
    days_off = int(kind == "daterange")
    if kind == "duration":
        return seconds(timex) is not None and seconds(timex) in map(seconds, (value, cue["length"]))
    if kind == "set":
        alike = value == timex or (seconds(timex) and seconds(timex) == seconds(value))
        return cue["type"] == "SET" and bool(alike)
    if name := next((name for name in _BY_NAME if timex.endswith(name)), None):
        day = day_and_clock(reading.get("start"))[0]
        return value.endswith(name) and (not day or matches(day, cue["start"]))
    if "start" in reading and "end" in reading:
        last_unit = reading["end"].removesuffix("-01").removesuffix("-01")
        in_last = days_off and "/" in value and end.startswith(last_unit)
        return matches(reading["start"], start) and (
            in_last or matches(reading["end"], end, days_off)
        )
    for edge, found in (("start", start), ("end", end)):
        if edge in reading:
            return matches(reading[edge], found, days_off)
    if not re.search(r"\d", reading.get("value", "")):
        return value == timex
    return matches(reading["value"], start) and matches(reading["value"], end)


def outcomes(row: Fields, lexicon: TimeLexicon) -> Iterator[str]:
    text = row["text"]
    written = f"{row['date']}T{row['time']}"
    found = Cues(text, lexicon.find(text).entities, written, hints=lexicon.hints).to_dicts()
    for time in row["times"]:
        cues = [c for c in found if c["start_char"] < time["end"] and time["start"] < c["end_char"]]
        stated = [cue for cue in cues if cue["start"] or cue["end"] or cue["length"]]
        if any(is_right(time["type"], reading, cue) for reading in time["values"] for cue in cues):
            yield "Right"
        elif stated:
            yield "Stated and wrong"
            if not all(cue["approximate"] for cue in stated):
                yield "Wrong, not marked approximate"
        else:
            yield "No value"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("suite", type=Path)
    parser.add_argument("--packs", nargs="*", default=[], help="Such as sfda.time.chat.v1.")
    parser.add_argument("--record", action="store_true", help="Write the results page.")
    arguments = parser.parse_args()
    lexicon = TimeLexicon.load(["sfda.time.v1", *arguments.packs])
    lines = [json.loads(line) for line in arguments.suite.read_text("utf-8").splitlines()]
    rows = []
    unread = [row for row in lines if sha256(row["text"].encode()).digest()[0] % 6 == 0]
    for name, part in (("Unread sixth", unread), ("All", lines)):
        counts = Counter(outcome for row in part for outcome in outcomes(row, lexicon))
        size = sum(len(row["times"]) for row in part)
        kinds = ("Right", "Stated and wrong", "Wrong, not marked approximate", "No value")
        rows.append({"Part": name, "Expressions": size} | {k: counts[k] / size for k in kinds})
    print(table(rows))
    if arguments.record:
        packs = ["--packs", *arguments.packs] if arguments.packs else []
        record(
            "time/suite",
            "Values in a test suite for chat assistants",
            rows,
            method="A value is right if it is any reading that the suite allows. The rules were "
            "written on five sixths of the file. Many of the wrong values follow a "
            "[note's sense](../tasks/time.md#conventions) where the suite has another convention.",
            command=" ".join(
                ["python -m benchmarks.time.suite recognizers.jsonl --record", *packs]
            ),
            credits="Labels: Microsoft's Recognizers-Text.",
            headline=[
                {
                    "Job and test data": "Time values right: unread tests of Recognizers-Text",
                    "Rules alone": rows[0]["Right"],
                    "sfda_spacy": rows[0]["Right"],
                }
            ],
        )


if __name__ == "__main__":
    main()
