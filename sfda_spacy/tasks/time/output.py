"""Gives each output format the time expressions of a record, in the shape that it can hold."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sfda_spacy.core.docs import TIME_CUES
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.temporal.cues import Cues
from sfda_spacy.temporal.scate import scate_properties

LAYER = "time_expressions"
# A span's own `start` and `end` are its offsets.
_NAMES = {"value": "value", "start": "earliest", "end": "latest"} | {
    name: name for name in ("length", "times", "every", "offset", "anchor", "approximate")
}
# The first two hold the cues as they are, and the others have no room for a second layer.
_UNCHANGED = ("jsonl", "spacy", "conll", "anafora-spans")


def shaped(record: Record, format: str, keeps_cues: bool) -> Record:
    """With `keeps_cues`, a table also has the whole list as JSON in a record's first row."""
    cues = record.extra.get(TIME_CUES)
    if cues is None or record.times is None or format in _UNCHANGED:
        return record
    if not keeps_cues:
        record = replace(record, extra={k: v for k, v in record.extra.items() if k != TIME_CUES})
    found = [
        Annotation(cue["start_char"], cue["end_char"], cue["type"], attributes=_values(cue))
        for cue in cues
    ]
    if format == "anafora":
        record = _linked(record)
    return record.with_layer(LAYER, found or None)


def _values(cue: Mapping[str, Any]) -> dict[str, Any]:
    return {name: cue[key] for key, name in _NAMES.items() if cue.get(key) is not None}


def _linked(record: Record) -> Record:
    entities = record.times or ()
    found = zip(entities, scate_properties(Cues.of(record), entities), strict=True)
    return record.with_layer("times", (one.with_attributes(properties=p) for one, p in found))
