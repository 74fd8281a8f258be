"""From mentions to one row for each concept of a note, or of a patient."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any

from sfda_spacy.context.flags import AFFIRMED, RANKED
from sfda_spacy.core.errors import SfdaError, suggest
from sfda_spacy.formats.fields.columns import as_string

from .mentions import MENTION_COLUMNS, MentionRow

LEVELS = ("mention", "note", "patient")
_COUNTS = {f"n_{status}": int for status in RANKED}
_DATES: dict[str, type] = {"first_date": str, "last_date": str}
_EVIDENCE = ("note_id", "date", "mention", "term", "match", "section", "cue", "sentence")
_RANK = {status: rank for rank, status in enumerate(RANKED)}


def columns_for(per: str) -> dict[str, type]:
    """The columns after the patient's, with their types."""
    if per not in LEVELS:
        raise SfdaError(f'--per cannot be "{per}". {suggest(per, LEVELS)}')
    if per == "mention":
        return MENTION_COLUMNS
    head = dict.fromkeys(("concept", "concept_id", "status"), str) | {"n_mentions": int}
    evidence = dict.fromkeys(_EVIDENCE, str)
    if per == "note":
        return {"note_id": str, "date": str} | head | _DATES | _COUNTS | evidence
    return head | {"n_notes": int} | _DATES | _COUNTS | evidence


def summarise(rows: Iterable[MentionRow], per: str) -> Iterator[MentionRow]:
    """The status is the first of `RANKED` that any mention has, with the first such mention.

    Notes stream. Patients are held in memory, with one sentence for each of their concepts.
    """
    names = columns_for(per)
    if per == "mention":
        yield from rows
        return
    runs = groupby(rows, lambda row: (patient_cell(row), row["note_id"])) if per == "note" else None
    for _, run in runs or [(None, rows)]:
        for row in _totals(run, per):
            yield patient_cell(row) | {name: row[name] for name in names}


def _totals(rows: Iterable[MentionRow], per: str) -> Iterator[MentionRow]:
    patients: dict[str, dict[Any, MentionRow]] = {}
    for row in rows:
        patient = as_string(next(iter(patient_cell(row).values()), None))
        concepts = patients.setdefault(patient, {})
        key = row["concept"], row["concept_id"]
        if (total := concepts.get(key)) is None:
            total = concepts[key] = row | dict.fromkeys(("n_mentions", "n_notes", *_COUNTS), 0)
        elif _RANK[row["status"]] < _RANK[total["status"]]:
            total.update(row)
        known = [*_days(row), *filter(None, map(total.get, _DATES))]
        total |= {"first_date": min(known, default=None), "last_date": max(known, default=None)}
        total["n_mentions"] += 1
        total[f"n_{row['status']}"] += 1
        total["n_notes"] += total.get("last_note") != row["note_id"]
        total["last_note"] = row["note_id"]
    return (total for concepts in patients.values() for total in concepts.values())


def merged(notes: Iterable[Mapping[str, Any]]) -> Iterator[MentionRow]:
    """One patient's rows, from their rows by note."""
    concepts = defaultdict(list)
    for note in notes:
        concepts[note["concept"], note["concept_id"]].append(note)
    for same in concepts.values():
        days = [note[name] for note in same for name in _DATES if note[name]]
        total = dict(min(same, key=lambda note: _RANK[note["status"]]), n_notes=len(same))
        total |= {name: sum(note[name] or 0 for note in same) for name in ("n_mentions", *_COUNTS)}
        total |= {"first_date": min(days, default=None), "last_date": max(days, default=None)}
        yield {name: total[name] for name in columns_for("patient")}


def _days(row: MentionRow) -> list[str]:
    """The days on which a mention says that the patient had it, up to the day of writing.

    Without a date of its own, what is present was so on the note's date. What is history was not.
    """
    if row["status"] not in AFFIRMED:
        return []
    own = [moment[:10] for moment in (row["mention_date"], row["mention_date_end"]) if moment]
    written = row["date"]
    if not own:
        return [written] if written and row["status"] == "present" else []
    return [min(day, written) for day in own if own[0] <= written] if written else own


def patient_cell(row: MentionRow) -> MentionRow:
    """A row's first column is the patient's, if the notes have one."""
    name = next(iter(row))
    return {} if name == "note_id" else {name: row[name]}
