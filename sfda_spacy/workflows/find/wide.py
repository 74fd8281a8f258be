"""`--per patient --wide`: one row for every patient, with columns for each concept."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.formats.fields.columns import as_string
from sfda_spacy.terms.matching import TermMatcher

from .mentions import MentionRow
from .summary import Units, columns_for

MOST_CONCEPTS = 2000
# The ending of a column's name, and the column of a patient's row that it holds.
_STATUS = {
    "": "status",
    "_latest": "latest_status",
    "_first_date": "first_date",
    "_last_date": "last_date",
}
_VALUE = {"_value": "value", "_min": "value_min", "_max": "value_max", "_unit": "value_unit"}


def wide_concepts(matcher: TermMatcher | None) -> list[str]:
    """In the order of the term list."""
    if matcher is None:
        raise SfdaError("--wide has columns for the concepts of a term list. Pass --terms.")
    found = dict.fromkeys(term.concept or term.text for term in matcher.terms if not term.excluded)
    if len(found) > MOST_CONCEPTS:
        raise SfdaError(
            f"--wide takes at most {MOST_CONCEPTS:,} concepts, and the term list has "
            f"{len(found):,}. Shorten it, or leave out --wide."
        )
    check_names(list(found))
    return list(found)


def column_names(concept: str) -> list[str]:
    return [concept + ending for ending in _STATUS | _VALUE]


def check_names(concepts: Sequence[str], reserved: Iterable[str] = ()) -> None:
    """Refuse two columns of one name. Databases and spreadsheets ignore letter case."""
    owners = {name.casefold(): f'the column "{name}"' for name in reserved}
    for concept in concepts:
        for name in column_names(concept):
            if name.casefold() in owners:
                raise SfdaError(
                    f'With --wide, the concept "{concept}" needs the column "{name}", which '
                    f"clashes with {owners[name.casefold()]}. Rename it in the term list."
                )
            owners[name.casefold()] = f'that of the concept "{concept}"'


def by_name(rows: Iterable[Mapping[str, Any]]) -> Iterator[MentionRow]:
    """Concepts that differ only in their ids share their columns."""
    return ({**row, "concept_id": None} for row in rows)


class Wide:
    """Patients' rows by concept, turned sideways. A concept that is not mentioned stays empty."""

    def __init__(self, totals: Iterable[MentionRow], concepts: Sequence[str], units: Units) -> None:
        self.cells: dict[str, MentionRow] = {}
        valued = set(units)
        for total in totals:
            concept, own = total["concept"], _STATUS
            if total["value"] is not None:
                valued.add(concept)
                own = _STATUS | _VALUE
            cells = self.cells.setdefault(as_string(next(iter(total.values()))), {})
            cells |= {concept + ending: total[name] for ending, name in own.items()}
        types = columns_for("patient")
        self.columns = {
            concept + ending: types[name]
            for concept in concepts
            for ending, name in (_STATUS | _VALUE if concept in valued else _STATUS).items()
        }

    def rows(self, column: str, patients: Mapping[str, object]) -> Iterator[MentionRow]:
        """`patients` holds each id as text, and as the input has it."""
        for patient, id in patients.items():
            yield {column: id} | dict.fromkeys(self.columns) | self.cells.get(patient, {})
