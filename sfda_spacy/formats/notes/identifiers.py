"""Which patient the identifiers in HL7 v2, FHIR and C-CDA stand for."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, NamedTuple

from sfda_spacy.formats.versions import Lookup, PatientName


class Identifier(NamedTuple):
    """A number, and the authority that assigned it, if the record says."""

    number: str
    authority: str = ""


def shared(identifiers: list[Identifier]) -> dict[Hashable, Any]:
    """What a record that lists these for one patient tells the input's other records."""
    shares: dict[Hashable, Any] = {("authority", one.number): one.authority for one in identifiers}
    return shares | {("same", one): identifiers for one in identifiers if len(identifiers) > 1}


def merged(kept: list[Identifier], retired: list[Identifier]) -> dict[Hashable, Any]:
    return shared([*kept, *retired]) | {("retired", one): True for one in retired}


def patient_id(identifiers: list[Identifier], lookup: Lookup) -> str | None:
    """The bare number, as the hospital's tables have it, unless two authorities have given it out.

    Lists that have an identifier in common are one patient, known by the first of one of them.
    """
    if not identifiers:
        return None
    firsts, seen, unseen = set(), set(identifiers), list(identifiers)
    while unseen:
        for others in lookup(("same", unseen.pop())):
            firsts.add(others[0])
            unseen += set(others) - seen
            seen.update(others)
    in_use = [one for one in firsts if not lookup(("retired", one))]
    number, authority = min(in_use or firsts, default=identifiers[0])
    if not authority:
        return number
    is_reused = sum(map(bool, lookup(("authority", number)))) > 1
    written = f"{authority}|{number}" if is_reused else number
    return next(iter(lookup(PatientName(number, authority, written))), written)
