"""Whose note a record is."""

from __future__ import annotations

from dataclasses import replace

from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.formats import ReadOptions
from sfda_spacy.formats.fields import columns

PATIENT_NAMES = ("patient_id", "person_id", "pat_id", "mrn", "subject_id", "pat_mrn_id")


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


def patient_of(record: Record, column: str, required: bool = False) -> str | int | None:
    """None for an empty or null cell, which is a bad record if a patient is `required`."""
    cell, place = record.extra.get(column), record.place or Place("input")
    if (patient := columns.identifier(cell)) is None:
        raise RecordError(place, f"the patient's id {columns.LOST_DIGITS}")
    if required and not patient:
        raise RecordError(place, "the note names no patient. Fill that in, or pass --per note.")
    # A column of numbers stays one, so that the output can be joined to it.
    is_number = not isinstance(cell, str) and patient.removeprefix("-").isdecimal()
    return int(patient) if is_number else patient or None
