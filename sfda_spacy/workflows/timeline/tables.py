"""Timelines as JSON lines, and as a table with a row for each event."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Iterator
from dataclasses import asdict, fields, replace
from itertools import chain
from pathlib import Path
from typing import Any

from sfda_spacy.about import FORMAT_VERSIONS
from sfda_spacy.core.records import Record
from sfda_spacy.formats import write_records, write_rows
from sfda_spacy.formats.notes.saved import saved_offsets
from sfda_spacy.formats.tabular.results import defuse

from .patients import charts
from .rows import Row, Timeline

_ROW = [field.name for field in fields(Row)]
# Columns of later releases stand last, so that the others keep their places.
_LATER = _ROW[_ROW.index("phrase") :]
_COLUMNS = ["id", "date", *_ROW[: -len(_LATER)], "ordered_by", "caveats", *_LATER]
_COLUMNS += ["patient", "patient_position"]


def write_jsonl(timelines: Iterable[Timeline], path: Path) -> None:
    def record_of(made: Timeline) -> Record:
        entry = {
            "format": FORMAT_VERSIONS["timeline"],
            "ordered_by": made.ordered_by,
            "caveats": made.caveats,
            "rows": [asdict(row) for row in made.rows],
        }
        return replace(made.record, extra={**made.record.extra, "sfda_timeline": entry})

    write_records(map(record_of, timelines), path, "jsonl")


def write_table(timelines: Iterable[Timeline], path: Path, format: str) -> None:
    write_rows(_rows(timelines), path, format, _COLUMNS)


def write_csv(timelines: Iterable[Timeline], path: Path) -> None:
    # Excel takes a file for UTF-8 only if it starts with the mark.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(_COLUMNS)
        writer.writerows([_cell(row[name]) for name in _COLUMNS] for row in _rows(timelines))


def _rows(timelines: Iterable[Timeline]) -> Iterator[dict[str, Any]]:
    """A patient's rows stand together, with those that have a place first and in their order."""
    for chart in charts(timelines):
        placed = chart.placed()
        ranks = {(entry.number, entry.row.event): rank for rank, entry in enumerate(placed, 1)}
        others = (e for e in chart.entries() if (e.number, e.row.event) not in ranks)
        for number, made, row in chain(placed, others):
            yield saved_offsets(asdict(row), made.record) | {
                "id": made.record.id or str(number),
                "date": made.record.date,
                "ordered_by": made.ordered_by,
                "caveats": " ".join(made.caveats),
                "patient": chart.patient,
                "patient_position": ranks.get((number, row.event)) if chart.patient else None,
            }


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return defuse(value) if isinstance(value, str) else value
