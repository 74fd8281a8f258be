"""Whose note a record is."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.formats import ReadOptions
from sfda_spacy.formats.fields import columns

PATIENT_NAMES = ("patient_id", "person_id", "pat_id", "mrn", "subject_id")


def find_patient_column(record: Record, given: str | None = None) -> str | None:
    """The column's name as the input spells it. Of several, the first in `PATIENT_NAMES` wins."""
    names = list(record.extra)
    if given is None:
        found = columns.among(names, *([columns.key(name)] for name in PATIENT_NAMES))
        return names[found[0]] if found else None
    if found := columns.named(names, given):
        return names[found[0]]
    raise SfdaError(
        f'{record.place or "The notes"}: no column named "{given}" beside the text and the id.'
        f"{columns.listing(names, True)} Check --patient-column."
    )


def keeping_patient(reading: ReadOptions, given: str | None) -> ReadOptions:
    """The reader takes the id's column out of a record, so it must not be the patient's."""
    names = map(columns.key, [given] if given else PATIENT_NAMES)
    is_patient = reading.id_column is not None and columns.key(reading.id_column) in names
    return replace(reading, id_column=None) if is_patient else reading


def patient_of(record: Record, column: str) -> Any:
    """None for an empty cell. Spaces around an id are not part of it."""
    value = record.extra.get(column)
    if isinstance(value, str):
        return value.strip() or None
    return value if value == value else None
