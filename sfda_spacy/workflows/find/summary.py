"""From mentions to one row for each concept of a note, or of a patient.

A note's row is the total of its mentions, and a patient's the total of their notes' rows. So notes
that are read in several runs add up to the same row as in one.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any, NamedTuple

from sfda_spacy.context.flags import AFFIRMED, RANKED
from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import SfdaError, suggest
from sfda_spacy.formats.fields.columns import as_string
from sfda_spacy.quantities.results import Value, converted, nearest_within

from .mentions import MENTION_COLUMNS, MentionRow

# The unit that the term list gives a concept.
Units = Mapping[str, str]

LEVELS = ("mention", "note", "patient")
_COUNTS = {f"n_{status}": int for status in RANKED}
_DATES: dict[str, type] = {"first_date": str, "last_date": str}
_EVIDENCE = ("note_id", "date", "mention", "term", "match", "section", "cue", "sentence")
_LATEST: dict[str, type] = {"latest_status": str, "latest_date": str}
_NUMBERS = ("value", "value_min", "value_max")
_VALUES = dict.fromkeys(_NUMBERS, float) | {"value_unit": str, "value_date": str}
_VALUE_COUNTS = {"n_values": int, "n_values_left_out": int}
_KEPT = ("concept", "concept_id", "status", *_EVIDENCE)
_RANK = {status: rank for rank, status in enumerate(RANKED)}
# A mention with one of these has a result of the patient's, and with `absent` too it says how
# things stand.
_MEASURED = (*AFFIRMED, "possible")
_OWN = (*_MEASURED, "absent")
# Sorts after every date.
_TIME_OF_WRITING = "~"


def columns_for(per: str) -> dict[str, type]:
    """The columns after the patient's, with their types."""
    if per not in LEVELS:
        raise SfdaError(f'--per cannot be "{per}". {suggest(per, LEVELS)}')
    if per == "mention":
        return MENTION_COLUMNS
    head = dict.fromkeys(("concept", "concept_id", "status"), str) | {"n_mentions": int}
    rest = _DATES | _COUNTS | dict.fromkeys(_EVIDENCE, str) | _LATEST | _VALUES | _VALUE_COUNTS
    if per == "note":
        return {"note_id": str, "date": str} | head | rest
    return head | {"n_notes": int} | rest


def summarise(
    rows: Iterable[MentionRow], per: str, units: Units | None = None
) -> Iterator[MentionRow]:
    """The status is the first of `RANKED` that any mention has, with the first such mention.

    Notes stream. Patients are held in memory, with one sentence for each of their concepts.
    """
    columns_for(per)
    if per == "mention":
        yield from rows
        return
    patients: dict[str, tuple[MentionRow, Totals]] = {}
    for (cell, _), mentions in groupby(rows, lambda row: (patient_cell(row), row["note_id"])):
        note = Totals("note", map(_as_total, mentions)).rows(units or {})
        if per == "note":
            yield from (cell | row for row in note)
        else:
            patient = as_string(next(iter(cell.values()), None))
            patients.setdefault(patient, (cell, Totals(per)))[1].add(note)
    for cell, totals in patients.values():
        yield from (cell | row for row in totals.rows(units or {}))


class _Values(NamedTuple):
    """Those in one unit. `order` and `date` are the latest one's."""

    order: tuple[str, str, int]
    date: str | None
    latest: float
    least: float
    greatest: float
    size: int


class Totals:
    """The concepts of one note or patient. Their size does not grow with the rows added."""

    __slots__ = ("concepts", "per")

    def __init__(self, per: str, rows: Iterable[Mapping[str, Any]] = ()) -> None:
        self.per = per
        self.concepts: dict[tuple[str, str | None], MentionRow] = {}
        self.add(rows)

    def add(self, rows: Iterable[Mapping[str, Any]]) -> None:
        for row in rows:
            key = row["concept"], row["concept_id"]
            total = self.concepts.setdefault(key, {"n_notes": 0})
            if "status" not in total or _RANK[row["status"]] < _RANK[total["status"]]:
                total |= {name: row[name] for name in _KEPT}
            for name in ("n_mentions", "n_values_left_out", *_COUNTS):
                if row.get(name):
                    total[name] = total.get(name, 0) + row[name]
            total["n_notes"] += total.get("last_note") != row["note_id"]
            total["last_note"] = row["note_id"]
            days = [one[name] for one in (row, total) for name in _DATES if one.get(name)]
            total |= {"first_date": min(days, default=None), "last_date": max(days, default=None)}
            if row["latest_status"] in _OWN:
                latest = self._order(row, "latest_date", total), *map(row.get, _LATEST)
                total["latest"] = max(latest, total.get("latest", latest))
            if row.get("value") is not None:
                self._add_value(row, total)

    def _order(self, row: Mapping[str, Any], name: str, total: MentionRow) -> tuple[str, str, int]:
        """By its date, by its note's, and then by what was read last.

        In a note without a date, what has none of its own is the newest.
        """
        undated = _TIME_OF_WRITING if self.per == "note" else ""
        return row[name] or undated, row["date"] or "", total["n_mentions"]

    def _add_value(self, row: Mapping[str, Any], total: MentionRow) -> None:
        latest, least, greatest = (float(row[name]) for name in _NUMBERS)
        order = self._order(row, "value_date", total)
        new = _Values(order, row["value_date"], latest, least, greatest, row["n_values"])
        by_unit, unit = total.setdefault("by_unit", {}), row["value_unit"] or ""
        by_unit[unit] = _joined([new, by_unit[unit]]) if unit in by_unit else new

    def rows(self, units: Units) -> Iterator[MentionRow]:
        columns = columns_for(self.per)
        for total in self.concepts.values():
            row: MentionRow = {
                name: total.get(name, 0 if kind is int else None) for name, kind in columns.items()
            }
            _, row["latest_status"], row["latest_date"] = total.get(
                "latest", (0, row["status"], None)
            )
            if by_unit := total.get("by_unit"):
                row |= _in_one_unit(by_unit, units.get(row["concept"]), row["n_values_left_out"])
            yield row


def _joined(parts: list[_Values]) -> _Values:
    return max(parts)._replace(
        least=min(part.least for part in parts),
        greatest=max(part.greatest for part in parts),
        size=sum(part.size for part in parts),
    )


def _in_one_unit(by_unit: Mapping[str, _Values], unit: str | None, left_out: int) -> MentionRow:
    """Where the term list gives no unit, it is the latest one that was written."""
    unit = unit or max(filter(None, by_unit), key=by_unit.__getitem__, default="")
    kept = []
    for own, values in by_unit.items():
        numbers = values.latest, values.least, values.greatest
        found = [converted(Value(number, number, own, 0, 0), unit) for number in numbers]
        if changed := [value.low for value in found if value and value.low is not None]:
            kept.append(
                _Values(
                    values.order, values.date, changed[0], min(changed), max(changed), values.size
                )
            )
        else:
            left_out += values.size
    if not kept:
        return {"n_values_left_out": left_out}
    _, date, *figures, size = _joined(kept)
    return dict(
        zip(_VALUES | _VALUE_COUNTS, (*figures, unit or None, date, size, left_out), strict=True)
    )


def _as_total(row: MentionRow) -> MentionRow:
    """A mention as the total of itself. A range counts as its middle."""
    days, day = _days(row), _latest_day(row)
    total = row | {"n_mentions": 1, f"n_{row['status']}": 1}
    total |= {"first_date": min(days, default=None), "last_date": max(days, default=None)}
    total |= {"latest_status": row["status"], "latest_date": day}
    ends = [end for end in (row["value_low"], row["value_high"]) if end is not None]
    if ends and row["status"] in _MEASURED:
        if len(ends) == 1:
            ends = [nearest_within(row["value_low"], row["value_high"], row["value_text"])]
        numbers = round(sum(ends) / len(ends), 10), ends[0], ends[-1]
        total |= dict(zip(_NUMBERS, numbers, strict=True)) | {"value_date": day, "n_values": 1}
    return total


def _latest_day(row: MentionRow) -> str | None:
    """The last day that a mention speaks of. No note knows of a day after its own."""
    days = [day[:10] for day in (row["mention_date_end"], row["date"]) if day]
    return min(days, default=row["mention_date"] and row["mention_date"][:10])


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


def warning_of_units(rows: Iterable[MentionRow]) -> Iterator[MentionRow]:
    """Pass totals on, and then say which values a threshold would miss or misread."""
    left_out: Counter[str] = Counter()
    units: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        left_out[row["concept"]] += row.get("n_values_left_out") or 0
        if "n_values" in row and row["value_unit"]:
            units[row["concept"]].add(row["value_unit"])
        yield row
    # A concept that is not from a term list is a note's own words, so none is named.
    if count := left_out.total():
        warn(
            "Values that cannot be converted to their concept's unit are left out "
            f"(values: {count:,}). --per mention shows them."
        )
    if count := sum(len(own) > 1 for own in units.values()):
        warn(
            f"Values are in different units from row to row (concepts: {count:,}). Before you "
            "filter on them, give each concept a unit in the term table's column `unit`."
        )


def patient_cell(row: MentionRow) -> MentionRow:
    """A row's first column is the patient's, if the notes have one."""
    name = next(iter(row))
    return {} if name == "note_id" else {name: row[name]}
