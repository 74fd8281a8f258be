"""What a person said of the rows that `find` found, and where those rows lie in their notes."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from sfda_spacy.context.flags import AFFIRMED, FLAGS, RANKED, STATUSES, UNKNOWN, status_of
from sfda_spacy.context.sections import BODY, LAYER
from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import OnError, Place, RecordError, SfdaError
from sfda_spacy.core.records import Annotation, Offsets, Record
from sfda_spacy.evaluation.review.figures import UNSURE, WRONG_CONCEPT
from sfda_spacy.evaluation.review.sampling import Draw
from sfda_spacy.formats.fields.columns import PATIENT_NAMES, identifier, is_null, key
from sfda_spacy.formats.rows import Rows

from .tables import found_rows

_ANSWERS = {key(status): status for status in (*RANKED, WRONG_CONCEPT, UNSURE)}
_ANSWERS |= {"wrong": WRONG_CONCEPT, "skip": UNSURE}
# Excel writes its truth values in the language that it is set to.
_TRUE = {"true", "1", "yes", "y", "x", "ok", "done", "checked", "✓", "✔", "ja", "oui", "si", "sí"}
_TRUE |= {"wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro", "sant", "sand", "prawda"}
_FALSE = {"false", "0", "no", "n", "nein", "non", "nee"}
_FALSE |= {"falsch", "faux", "falso", "onwaar", "falskt", "falsk", "usann", "fałsz"}
_NEEDED = ("concept", "status", "mention", "sentence")
_WRITTEN = re.compile(r"(?:on )?(?:(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d))?|no date)(, day first)?")


@dataclass
class Reviewed:
    """A row of a table or of the page. `found` is the status that `find` gave it.

    `answer` is None if nobody is known to have looked at it. `passage` holds the row's one mention
    in its sentence, and `note` in its note, once that is known. `start` is its offset in the note.
    `draws` are its places in an audit. `listed` counts the file's rows by which the patient has
    the concept.
    """

    passage: Record
    concept: str
    found: str
    answer: str | None
    reviewer: str
    patient: str
    start: int | None
    draws: tuple[Draw, ...]
    is_checked: bool
    is_from_page: bool
    note: Record | None = None
    listed: int = 0

    @property
    def record(self) -> Record:
        return self.note or self.passage

    @property
    def place(self) -> Place:
        return self.passage.place or Place("A table")

    @cached_property
    def identity(self) -> tuple[object, ...]:
        """Equal in every copy of the row, whatever a spreadsheet did to its other cells."""
        span = mention_of(self.passage)
        parts = self.concept, self.passage.text[: span.start], self.passage.text[span.start :]
        return _id_key(self.passage.id), self.start, *map(_letters, parts)


def mention_of(record: Record) -> Annotation:
    [span] = record.spans or ()
    return span


def read_reviewed(data: Path | Rows, on_error: OnError) -> list[Reviewed] | None:
    """The rows that have an answer or are in an audit. None if `find` did not write this."""
    kept, listed = [], Counter[tuple[str, str]]()
    cueless = _cueless_scores(data)
    count = 0
    for row in found_rows(data):
        count += 1
        try:
            if isinstance(row, RecordError):
                raise row
            place, cells = row
            found, answer = _statuses(cells, place, cueless)
            listed[_patient(cells), cells["concept"].strip()] += found in AFFIRMED
            if answer or cells.get("sfdaaudit", "").strip():
                kept.append(_reviewed(cells, place, found, answer, str(data)))
        except RecordError as error:
            if on_error is None:
                raise
            on_error(error)
    if count and not kept:
        raise SfdaError(
            f"{data}: no row was corrected. Change the status of the wrong rows, and leave their "
            'other cells alone. To confirm rows, add a column "checked", and write yes in it.'
        )
    for one in kept:
        one.listed = listed[one.patient, one.concept]
    return kept if count else None


def by_row(rows: Iterable[Reviewed]) -> list[list[Reviewed]]:
    """The copies of each row, one for each reviewer."""
    groups: dict[object, dict[str, Reviewed]] = defaultdict(dict)
    for row in rows:
        copies = groups[row.identity]
        earlier = copies.setdefault(row.reviewer, row)
        if earlier.answer and row.answer and earlier.answer != row.answer:
            raise RecordError(row.place, f"repeats {earlier.place} with another status. Keep one.")
        if earlier is not row:
            draws = tuple({*earlier.draws, *row.draws})
            copies[row.reviewer] = replace(row, answer=row.answer or earlier.answer, draws=draws)
    return [list(copies.values()) for copies in groups.values()]


def _cueless_scores(data: Path | Rows) -> set[str]:
    """The scores of `present` rows, if the table's flags never come without a cue.

    Rules give a cue with every flag, and few distinct scores. So a row with a flag, no cue and one
    of these scores was found as present. A model sets flags without cues, with scores of their own.
    """
    scores: dict[bool, set[str]] = {True: set(), False: set()}
    for row in found_rows(data):
        if not isinstance(row, RecordError) and _has_flags(row[1]) and is_null(row[1].get("cue")):
            is_flagged = any(_word(row[1][key(flag)]) in _TRUE for flag in FLAGS)
            scores[is_flagged].add(row[1].get("score", ""))
    return scores[False] - {""} if scores[True] <= scores[False] else set()


def _statuses(cells: Mapping[str, str], place: Place, cueless: set[str]) -> tuple[str, str | None]:
    """What `find` said, and what a person did. A row counts if it was changed or checked."""
    for name in _NEEDED:
        if name not in cells:
            raise SfdaError(f'{place.file}: the column "{name}" is missing. Put it back.')
    status, found = _status(cells["status"], place), _found_status(cells, place)
    if found is None and "checked" not in cells:
        raise SfdaError(
            f"{place.file}: without the columns of the flags or counts, nothing shows which rows "
            'were changed. Add a column "checked", and write yes in the rows that were read.'
        )
    is_checked = _truth(cells.get("checked", ""), "checked", place)
    is_changed = status != (found or status)
    if _has_flags(cells):
        flagged = _flagged(cells, place)
        if is_null(cells.get("foundstatus")):
            found = _before_edits(cells, flagged, cueless)
        if flagged != found and status in STATUSES and status != flagged:
            raise RecordError(
                place, "the flags were changed, and the status does not match. Correct the status."
            )
        is_changed |= flagged != found
    is_answer = (is_checked or is_changed) and status != UNKNOWN
    return found or UNKNOWN, status if is_answer else None


def _before_edits(cells: Mapping[str, str], flagged: str, cueless: set[str]) -> str:
    """For a table without `found_status`. `find` gives no cue with `present`."""
    if is_null(cells.get("cue")):
        return "present" if cells.get("score") in cueless else flagged
    return UNKNOWN if flagged == "present" else flagged


def _flagged(cells: Mapping[str, str], place: Place) -> str:
    flags = {flag: _truth(cells[key(flag)], flag, place) for flag in FLAGS}
    return UNKNOWN if set(flags.values()) == {None} else status_of(flags)


def _has_flags(cells: Mapping[str, str]) -> bool:
    return all(key(flag) in cells for flag in FLAGS)


def _status(cell: str, place: Place) -> str | None:
    if not (word := key(cell)):
        return UNSURE if "?" in cell else None
    if word not in _ANSWERS:
        names = ", ".join([*STATUSES, WRONG_CONCEPT])
        raise RecordError(place, f"the status is none of {names} and {UNSURE}.")
    return _ANSWERS[word]


def _found_status(cells: Mapping[str, str], place: Place) -> str | None:
    """A person changes `status`, and the columns that it was made from stay as they were."""
    if not is_null(cells.get("foundstatus")):
        return _status(cells["foundstatus"], place)
    if _has_flags(cells):
        return _flagged(cells, place)
    if all(key(f"n_{status}") in cells for status in STATUSES):
        return next((one for one in STATUSES if _number(cells[key(f"n_{one}")])), UNKNOWN)
    return None


def _word(cell: str) -> str:
    return (identifier(cell) or "").casefold()


def _truth(cell: str, column: str, place: Place) -> bool | None:
    word = _word(cell)
    if word and word not in _TRUE | _FALSE:
        raise RecordError(place, f'"{column}" is none of yes, no, true, false, 1 and 0.')
    return word in _TRUE if word else None


def _number(cell: str) -> int | None:
    """A whole number, with or without a separator for thousands and zeros after the point."""
    digits = re.sub(r"[\s.,']", "", re.sub(r"[.,]00?\Z", "", cell.strip()))
    return int(digits) if digits.isdecimal() and len(digits) < 12 else None


def _patient(cells: Mapping[str, str]) -> str:
    """A column of any other name is the patient's if it comes first."""
    first = [name for name in list(cells)[:1] if name not in ("noteid", "concept", "checked")]
    name = next((name for name in ("patient", *PATIENT_NAMES, *first) if name in cells), "")
    return cells.get(name, "").strip()


def _reviewed(
    cells: Mapping[str, str], place: Place, found: str, answer: str | None, file: str
) -> Reviewed:
    sentence, near = cells["sentence"], _number(cells.get("startinsentence", ""))
    places = [match.span() for match in _loosely(cells["mention"]).finditer(sentence)]
    if near is None and len(places) > 1:
        places = [(a, b) for a, b in places if not (sentence[a - 1 : a] + " ")[0].isalnum()]
    if not places or not cells["mention"].strip():
        raise RecordError(place, "the mention is not in its sentence. Undo the edit to either.")
    if near is None and len(places) > 1:
        raise RecordError(
            place,
            "the mention occurs more than once in its sentence, and the row does not say which is "
            "meant. Correct this one in a table by mention, or in the page.",
        )
    start, end = min(places, key=lambda at: abs(at[0] - (near or 0)))
    written = _WRITTEN.fullmatch(cells.get("sfdawritten") or cells.get("date", ""))
    # The sentence alone would not show the rules what section it is in.
    section = "" if is_null(cells.get("section")) else cells["section"].strip()
    under = (Annotation(0, len(sentence), section, extra={BODY: 0}),)
    passage = Record(
        sentence,
        cells.get("noteid", "").strip() or None,
        spans=(Annotation(start, end),),
        layers={LAYER: under} if section else {},
        excerpt=True,
        place=place,
        date=written[1] if written else None,
        clock=written[2] if written else None,
        day_first=bool(written and written[3]),
    )
    row = Reviewed(
        passage,
        cells["concept"].strip(),
        found,
        answer,
        cells.get("reviewer", "").strip() or Path(file).name,
        _patient(cells),
        _number(cells.get("start", "")),
        tuple(Draw.from_key(word, place) for word in cells.get("sfdaaudit", "").split()),
        is_checked=bool(_truth(cells.get("checked", ""), "checked", place)),
        is_from_page="sfdaaudit" in cells or "sfdawritten" in cells,
    )
    if text := cells.get("sfdanote"):
        note = replace(passage, text=text, layers={}, excerpt=False)
        row.note = _in_note(passage, note, _number(cells.get("sfdastart", "")))
    return row


def tying(rows: Sequence[Reviewed], notes: Iterable[Record], name: object) -> Iterator[Record]:
    """Pass the notes on, and give each row the one that has its id and its sentence."""
    waiting: dict[str | None, list[Reviewed]] = defaultdict(list)
    for row in rows:
        waiting[_id_key(row.passage.id)].append(row)
    for number, note in enumerate(notes, 1):
        id = note.id or str(number)
        # A row whose id lost digits can be from any note whose id is a long number.
        nameless = waiting.get(None, []) if len(id) > 11 and id.isdecimal() else []
        for row in [*waiting.get(_id_key(id) or id, []), *nameless]:
            found = _in_note(row.passage, replace(note, id=id), row.start)
            # Notes can share an id and a sentence, and then the offset tells.
            if found and (row.note is None or mention_of(found).start == row.start):
                row.note = found
        yield note
    if missing := [row for row in rows if row.note is None]:
        warn(
            f"{name}: lacks the notes of {len(missing):,} of the {len(rows):,} rows, such as "
            f"{missing[0].place}. Only their sentences and sections are read."
        )


def _in_note(passage: Record, note: Record, near: int | None) -> Record | None:
    span, text = mention_of(passage), passage.text
    parts = text[: span.start], text[span.start : span.end], text[span.end :]
    pattern = r"{}\s*+({})\s*+{}".format(*(_loosely(part).pattern for part in parts))
    places: list[Offsets] = [match.span(1) for match in re.finditer(pattern, note.text)]
    if not places:
        return None
    start, end = min(places, key=lambda at: abs(at[0] - (near or 0)))
    return replace(note, layers={"spans": (Annotation(start, end),)}, place=passage.place)


def _loosely(text: str) -> re.Pattern[str]:
    """Spreadsheets change line breaks, and put "?" for a character that their encoding lacks."""
    words = (re.escape(word).replace(r"\?", r"[^\x00-\x3e\x40-\x7f]") for word in text.split())
    return re.compile(r"\s++".join(words))


def _letters(text: str) -> str:
    return key(text.encode("ascii", "ignore").decode()) or key(text)


def _id_key(id: str | None) -> str | None:
    """Excel drops the zeros before a number. None is for a number that has lost digits."""
    whole = identifier(id)
    return whole.lstrip("0") or "0" if whole and whole.isdecimal() else whole
