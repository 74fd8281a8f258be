"""Mentions as the rows of NOTE_NLP, in OHDSI's Common Data Model."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from datetime import date, datetime

from sfda_spacy.about import system_name
from sfda_spacy.core.errors import SfdaError

from .mentions import Row

TABLE, SERIAL = "note_nlp", "note_nlp_id"
# A number is the greatest length of a text.
COLUMNS: dict[str, type | int] = {
    SERIAL: int,
    "note_id": int,
    "section_concept_id": int,
    "snippet": 250,
    "offset": 50,
    "lexical_variant": 250,
    "note_nlp_concept_id": int,
    "note_nlp_source_concept_id": int,
    "nlp_system": 250,
    "nlp_date": date,
    "nlp_datetime": datetime,
    "term_exists": 1,
    "term_temporal": 50,
    "term_modifiers": 2000,
}
_SNIPPET = 250
_WHOLE = re.compile(r"-?\d{1,18}", re.ASCII)


def note_id(id: str | None, place: object = "A note") -> int:
    if id is None or not _WHOLE.fullmatch(id):
        raise SfdaError(
            f"{place}: its id is missing or no whole number, as NOTE_NLP needs. "
            "Name the column with --id-column."
        )
    return int(id)


def note_nlp(mentions: Iterable[Row], run: str | None) -> Iterator[Row]:
    now, system = datetime.now().replace(microsecond=0), system_name(run)
    for number, row in enumerate(mentions, start=1):
        concept = str(row["concept_id"] or "")
        yield {
            SERIAL: number,
            "note_id": note_id(row["note_id"]),
            "section_concept_id": None,
            "snippet": _snippet(row),
            "offset": str(row["start"]),
            "lexical_variant": row["mention"][:_SNIPPET],
            # 0 is OMOP's "no matching concept".
            "note_nlp_concept_id": int(concept) if _WHOLE.fullmatch(concept) else 0,
            "note_nlp_source_concept_id": None,
            "nlp_system": system,
            "nlp_date": now.date(),
            "nlp_datetime": now,
            "term_exists": "Y" if row["status"] in ("present", "historical") else "N",
            "term_temporal": "past" if row["historical"] else "present",
            "term_modifiers": _modifiers(row, "" if _WHOLE.fullmatch(concept) else concept),
        }


def _snippet(row: Row) -> str:
    """The sentence, cut around the mention."""
    sentence, margin = row["sentence"], max(0, _SNIPPET - len(row["mention"])) // 2
    start = max(0, min(row["start_in_sentence"] - margin, len(sentence) - _SNIPPET))
    return sentence[start : start + _SNIPPET]


def _modifiers(row: Row, code: str) -> str:
    answer = ("no", "yes")
    modifiers = {
        "negated": answer[row["negated"]],
        "subject": "family" if row["other_person"] else "patient",
        "uncertain": answer[row["uncertain"]],
        "conditional": answer[row["hypothetical"]],
        "status": row["status"],
        "section": row["section"],
        "concept": row["concept"],
        "code": code,
    }
    # A comma or an equals sign in a concept's name would read as another modifier.
    pairs = ((key, re.sub("[,=]", " ", value)[:500]) for key, value in modifiers.items() if value)
    return ",".join(f"{key}={value}" for key, value in pairs)
