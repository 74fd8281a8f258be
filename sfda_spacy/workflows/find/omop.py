"""Mentions as the rows of NOTE_NLP, in OHDSI's Common Data Model."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from functools import cache
from typing import Any

from sfda_spacy.about import system_name
from sfda_spacy.context.flags import AFFIRMED, UNKNOWN
from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import OMOP, Term
from sfda_spacy.quantities.numset import show

from .mentions import MentionRow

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
_EXISTS = dict.fromkeys(AFFIRMED, "Y") | {UNKNOWN: None}
_SNIPPET = 250
_WHOLE = re.compile(r"-?\d{1,18}", re.ASCII)
_CONCEPT_ID = re.compile(r"(OMOP: ?)?(\d{1,10})", re.ASCII | re.IGNORECASE)
_LARGEST_CONCEPT_ID = 2**31 - 1
_LONGEST_MODIFIER = 500
# The letters in which two words must agree to count as one.
_STEM = 5
# A SNOMED concept's code ends in its partition, 00 or 10, and a check digit.
_SNOMED = re.compile(r"[1-9]\d{2,14}00\d|[1-9]\d{7,14}10\d", re.ASCII)
_VERHOEFF_PERMUTATION = (1, 5, 7, 6, 2, 8, 3, 0, 9, 4)


def note_id(id: str | None, place: object = "A note") -> int:
    if id is None or not _WHOLE.fullmatch(id):
        raise SfdaError(
            f"{place}: its id is missing or no whole number, as NOTE_NLP needs. "
            "Name the column with --id-column."
        )
    return int(id)


def is_snomed(code: str) -> bool:
    """By its form and Verhoeff's check digit. One other number in a thousand passes too."""
    if not _SNOMED.fullmatch(code):
        return False
    check = 0
    for place, digit in enumerate(map(int, reversed(code))):
        for _ in range(place % 8):
            digit = _VERHOEFF_PERMUTATION[digit]
        # Their product in the dihedral group of order 10.
        turned = (check + digit if check < 5 else check - digit) % 5
        check = turned + 5 * ((check < 5) != (digit < 5))
    return check == 0


def concept_id(code: str, vocabulary: Mapping[str, int]) -> int:
    """0 is OMOP's "no matching concept"."""
    if code in vocabulary:
        return vocabulary[code]
    found = _CONCEPT_ID.fullmatch(code)
    if not found or is_snomed(code) or int(found[2]) > _LARGEST_CONCEPT_ID:
        return 0
    return int(found[2])


def known_ids(terms: Iterable[Term]) -> dict[str, int]:
    """Of the ids that were read from a vocabulary, only Athena's are OMOP's."""
    systems = {term.concept_id: term.system for term in terms if term.system and term.concept_id}
    return {id: int(id) if of == OMOP and id.isdecimal() else 0 for id, of in systems.items()}


def vocabulary_for(terms: Sequence[Term], look_up: Callable[..., list[Any]]) -> dict[str, int]:
    """What the table CONCEPT says of the terms' numbers. An id that it lacks is refused."""
    found = known_ids(terms)
    codes = {term.concept_id or "" for term in terms}
    systems = dict.fromkeys(filter(is_snomed, codes), "snomed") | {
        term.concept_id: re.sub(r"[\W_]|ct\Z", "", term.system.lower())
        for term in terms
        if term.system and term.concept_id and term.concept_id.isdecimal()
    }
    doubtful = sorted(code for code in systems if not found.get(code))
    ids = [int(code) for code in doubtful if int(code) <= _LARGEST_CONCEPT_ID]

    def is_of(code: str, vocabulary: str) -> bool:
        return re.sub(r"[\W_]", "", vocabulary.lower()) == systems.get(code)

    for id, vocabulary in look_up(["concept_id", "vocabulary_id"], ids):
        if str(id) not in found or is_of(str(id), vocabulary):
            found[str(id)] = id
    names = ["concept_code", "concept_id", "standard_concept", "vocabulary_id"]
    for code, id, standard, vocabulary in look_up(names, doubtful):
        if is_of(code, vocabulary):
            found[code] = id if standard == "S" else 0
    # Every loaded vocabulary has the concept 0, so a table that gives no row is empty or absent.
    wanted = {concept_id(code, found) for code in codes} - {0}
    there = {id for (id,) in look_up(["concept_id"], [0, *sorted(wanted)])}
    if there and (missing := wanted - there):
        raise SfdaError(
            f"The term list's ids refer to the table concept, which lacks {min(missing)}. Give "
            "OMOP's id, or name the code's vocabulary, such as RxNorm, in a column `vocabulary`."
        )
    bare = {code for code in codes - found.keys() if code.isdecimal() and int(code) in there}
    _refuse_ambiguous(bare - {"0"}, terms, look_up)
    return found | {code: int(code) for code in bare}


def _refuse_ambiguous(
    numbers: set[str], terms: Sequence[Term], look_up: Callable[..., list[Any]]
) -> None:
    """A number may be one concept's id and another's code. The terms must then name the first."""
    as_code = look_up(["concept_code", "concept_id", "vocabulary_id"], sorted(numbers))
    rivals = [(code, id, vocabulary) for code, id, vocabulary in as_code if id != int(code)]
    ids = {one for code, id, _ in rivals for one in (int(code), id)}
    names = dict(map(tuple, look_up(["concept_id", "concept_name"], sorted(ids))))
    own: dict[str | None, set[str]] = defaultdict(set)
    for term in terms if rivals else ():
        own[term.concept_id] |= _stems(f"{term.text} {term.concept}")
    for code, id, vocabulary in rivals:
        meant, rival = (names.get(one) or "no name" for one in (int(code), id))
        if len(own[code] & _stems(meant)) <= len(own[code] & _stems(rival)):
            raise SfdaError(
                f"The term list's {code} is OMOP's id for \"{meant}\", and also {vocabulary}'s "
                f'code for "{rival}". Write it as OMOP:{code}, or put {vocabulary} in a column '
                "`vocabulary`."
            )


def _stems(name: str) -> set[str]:
    return {word[:_STEM] for word in re.findall(r"[^\W\d]{3,}", name.casefold())}


def note_nlp(
    mentions: Iterable[MentionRow],
    run: str | None,
    vocabulary: Mapping[str, int] | None = None,
    in_bytes: bool = False,
) -> Iterator[MentionRow]:
    """With `in_bytes`, the lengths count UTF-8's bytes, as Oracle's do."""

    @cache
    def id_of(code: str) -> int:
        if not (found := concept_id(code, vocabulary or {})) and is_snomed(code):
            warn(
                f"{code} looks like a SNOMED code, and no standard concept was found for it, so "
                f"its concept id is 0. If it is OMOP's own id, write it as OMOP:{code}."
            )
        elif not found and code.isdecimal() and int(code):
            warn(
                f"{code} is taken for another vocabulary's code, and no standard concept was found "
                f"for it, so its concept id is 0. If it is OMOP's own id, write it as OMOP:{code}."
            )
        elif found and code.isdecimal() and code not in (vocabulary or {}):
            unchecked.append(code)
        return found

    unchecked: list[str] = []
    now, system = datetime.now().replace(microsecond=0), system_name(run)
    for number, row in enumerate(mentions, start=1):
        code = str(row["concept_id"] or "")
        concept = id_of(code)
        yield {
            SERIAL: number,
            "note_id": note_id(row["note_id"]),
            "section_concept_id": None,
            "snippet": _snippet(row, in_bytes),
            "offset": str(row["start"]),
            "lexical_variant": _cut(row["mention"], _SNIPPET, in_bytes),
            "note_nlp_concept_id": concept,
            "note_nlp_source_concept_id": None,
            "nlp_system": system,
            "nlp_date": now.date(),
            "nlp_datetime": now,
            "term_exists": _EXISTS.get(row["status"], "N"),
            "term_temporal": "past" if _is_past(row) else "present",
            "term_modifiers": _modifiers(row, "" if code == str(concept) else code, in_bytes),
        }
    if unchecked:
        warn(
            f"Bare numbers such as {unchecked[0]} were written as OMOP's ids, with no table "
            f"concept to check them against. Write them as OMOP:{unchecked[0]} if they are, and "
            "else name their vocabulary, such as RxNorm, in a column `vocabulary`."
        )


def concept_in(modifiers: str | None) -> str | None:
    """The concept of a stored row, as `as_modifier` wrote it."""
    found = re.search("(?:^|,)concept=([^,]*)", modifiers or "")
    return found[1] if found else None


def as_modifier(value: str, in_bytes: bool) -> str:
    # A comma or an equals sign in a concept's name would read as another modifier.
    return _cut(re.sub("[,=]", " ", value), _LONGEST_MODIFIER, in_bytes)


def _is_past(row: MentionRow) -> bool:
    """History, or dated wholly before the note. What lasts up to the note's day is present."""
    last, written = row["mention_date_end"], row["date"]
    return bool(row["historical"] or (last and written and last[:10] < written))


def _cut(text: str, length: int, in_bytes: bool, start: int = 0) -> str:
    if in_bytes:
        return text.encode(errors="replace")[start : start + length].decode(errors="ignore")
    return text[start : start + length]


def _snippet(row: MentionRow, in_bytes: bool) -> str:
    """The sentence, cut around the mention."""
    sentence = row["sentence"]
    texts = sentence, sentence[: row["start_in_sentence"]], row["mention"]
    whole, before, mention = (len(t.encode(errors="replace") if in_bytes else t) for t in texts)
    start = max(0, min(before - max(0, _SNIPPET - mention) // 2, whole - _SNIPPET))
    return _cut(sentence, _SNIPPET, in_bytes, start)


def _modifiers(row: MentionRow, code: str, in_bytes: bool) -> str:
    answer = ("no", "yes")
    flags = {
        "negated": answer[bool(row["negated"])],
        "subject": "family" if row["other_person"] else "patient",
        "uncertain": answer[bool(row["uncertain"])],
        "conditional": answer[bool(row["hypothetical"])],
    }
    modifiers = ({} if row["status"] == UNKNOWN else flags) | {
        "status": row["status"],
        "section": row["section"],
        "concept": row["concept"],
        "code": code,
        "value_low": row["value_low"] is not None and show(row["value_low"]),
        "value_high": row["value_high"] is not None and show(row["value_high"]),
        "value_unit": row["value_unit"],
    }
    pairs = ((key, as_modifier(value, in_bytes)) for key, value in modifiers.items() if value)
    return ",".join(f"{key}={value}" for key, value in pairs)
