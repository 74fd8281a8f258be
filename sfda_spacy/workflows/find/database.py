"""`sfda find` into a table of a database.

A run replaces only what it has worked out again: the concepts that it looked for, in the notes
that it answered. So that later notes can add to a patient's row, the rows by note that made it are
kept in a second table. A note that has since been corrected or withdrawn loses all of its rows.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import blake2b
from itertools import groupby
from typing import TYPE_CHECKING

from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.formats.fields.columns import as_string
from sfda_spacy.formats.files.targets import Spool

from ..inputs.destination import Destination, EarlierRuns, spooling
from . import omop
from .mentions import MentionFinder, MentionRow
from .patients import find_patient_column, patient_of
from .summary import Totals, columns_for, summarise, warning_of_units
from .wide import Wide, by_name, check_names, column_names, wide_concepts

if TYPE_CHECKING:
    from sfda_spacy.formats.sql.writing import Cells, OwnRows, TableWriter

# Every release has written these, and they tell one kind of table from another.
_REQUIRED = {
    "mention": ("note_id", "concept", "start_in_sentence"),
    "note": ("note_id", "concept", "n_mentions"),
    "patient": ("note_id", "concept", "n_notes"),
}
# `note_key` stands for a patient's note by its id, and `text_key` for a note's id, date and text.
_NOTE_KEYS: dict[str, type | int] = {"patient": 250, "note_key": 32, "text_key": 32}
# Only a wide table has this column. Without it, another kind of table could be taken for one.
_LAYOUT = "nlp_layout"
# PostgreSQL cuts a longer name short, and MySQL refuses it.
_LONGEST_NAME = {"postgresql": 63, "mysql": 64, "mariadb": 64, "mssql": 128, "oracle": 128}
_HAS_NO_ID = "sfda_has_no_id"


@dataclass
class TableRun:
    """One search, whose `mentions` have not been read yet."""

    finder: MentionFinder
    mentions: Callable[[Iterable[Record]], Iterator[MentionRow]]
    records: Iterable[Record]
    destination: Destination
    earlier: EarlierRuns
    # The term list's, and for a pipeline that has no list, those that it finds.
    concepts: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        listed = self.finder.matcher.terms if self.finder.matcher else []
        self.terms = [term for term in listed if not term.excluded]
        self.concepts |= {term.concept or term.text for term in self.terms}

    def write(self, per: str, wide: bool = False) -> tuple[object, int]:
        """The table, and the number of rows that were written."""
        if wide:
            writer = self.destination.writer("sfda_patients_wide", {_LAYOUT: str}, [_LAYOUT])
            self.earlier.into(writer)
            return writer, _WidePatients(self, writer).write()
        writer = self.destination.writer(f"sfda_{per}s", columns_for(per), _REQUIRED[per])
        self.earlier.into(writer)
        if per == "patient":
            return writer, _Patients(self, writer).write()
        with spooling() as keys:
            mentions = self.rows(lambda record: keys.add(writer.id_of(record)))
            rows = warning_of_units(summarise(mentions, per, self.finder.units))
            return writer, writer.write(rows, "note_id", keys, self.is_redone, self.earlier.settle)

    def write_omop(self) -> tuple[object, int]:
        writer = self.destination.writer(omop.TABLE, omop.COLUMNS, list(omop.COLUMNS), omop.SERIAL)
        # Its ids are those of the table NOTE.
        self.earlier.into(writer, renames=False)
        in_bytes = writer.database.dialect == "oracle"
        schema, dot, _ = writer.table.rpartition(".")
        codes = {term.concept_id or "" for term in self.terms}
        look_up = partial(writer.database.look_up, f"{schema}{dot}concept")
        vocabulary = omop.vocabulary_for(self.terms, look_up)
        writer.check_references(
            [{"note_nlp_concept_id": omop.concept_id(code, vocabulary)} for code in codes]
        )
        written: set[str] = set()

        def rows(keys: Spool) -> Iterator[MentionRow]:
            mentions = self.rows(lambda record: keys.add(omop.note_id(record.id, record.place)))
            yield from omop.note_nlp(mentions, self.destination.run, vocabulary, in_bytes)
            written.update(omop.as_modifier(concept, in_bytes) for concept in self.concepts)

        def is_redone(row: Cells) -> bool:
            return omop.concept_in(row["term_modifiers"]) in written

        with spooling() as keys:
            return writer, writer.write(rows(keys), "note_id", keys, is_redone, self.earlier.settle)

    def rows(self, on_note: Callable[[Record], None]) -> Iterator[MentionRow]:
        """The mentions. `on_note` is given each note that was answered, just before its rows."""
        answer = self.finder.answer

        def answered(records: Iterable[Record]) -> Iterator[Record]:
            for record in answer(records):
                on_note(replace(record, id=None) if _HAS_NO_ID in record.extra else record)
                yield record

        def marked(record: Record) -> Record:
            # The finder gives it a number, which means nothing to another run.
            return replace(record, extra={**record.extra, _HAS_NO_ID: True})

        self.finder.answer = answered
        for row in self.mentions(marked(one) if one.id is None else one for one in self.records):
            self.concepts.add(row["concept"])
            yield row

    def is_redone(self, row: Cells) -> bool:
        return row["concept"] in self.concepts


class _Patients:
    """Rewrites the row of each patient who was read, from this run's notes and earlier ones."""

    def __init__(self, run: TableRun, writer: TableWriter) -> None:
        self.run, self.writer = run, writer
        types = {"position": int} | _NOTE_KEYS | columns_for("note")
        by_note = replace(run.destination, table=f"{writer.table}_notes")
        self.notes_writer = by_note.writer("", types, list(_NOTE_KEYS), "position")
        # Each id as text, and as the input has it.
        self.patients: dict[str, object] = {}
        self.without_ids: set[str] = set()
        self.current: MentionRow = {}

    def write(self) -> int:
        with spooling() as keys, Spool() as found:
            self.notes_writer.collect(self._by_note(keys), found)
            withdrawn = self.run.earlier.history.withdrawn()
            column = self.run.finder.patient_column
            if withdrawn and not self.patients:
                column = find_patient_column(withdrawn[0], column)
            if not (column and (self.patients or withdrawn)):
                with self.writer.database.transaction() as connection:
                    self.run.earlier.settle(connection)
                return 0
            writer = replace(self.writer, required=(*self.writer.required, column))
            for patient in self.patients.values():
                writer.learn_columns({column: patient})
            gone = [_digest(as_string(patient_of(one, column)), one.id) for one in withdrawn]
            if not self.patients:
                writer.learn_columns({column: patient_of(withdrawn[0], column)})
            with writer.database.transaction() as connection:
                totals = writer.open(connection, column)
                notes = self.notes_writer.open(connection, *_NOTE_KEYS)
                self.run.earlier.settle(connection)
                lost = list(notes.select("note_key", gone))
                for note in lost:
                    self.patients.setdefault(note["patient"], note["patient"])
                unbacked = self._reconcile(totals, notes, column)
                notes.withdraw("note_key", gone)
                self._forget(notes, keys)
                self._add_concepts(dict.fromkeys(note["concept"] for note in lost))
                notes.insert(found)
                rows = warning_of_units(self._totals(notes, unbacked, column))
                totals, count = self._replace(writer, totals, rows, column)
        totals.report("Updated")
        return count

    def _replace(
        self, writer: TableWriter, totals: OwnRows, rows: Iterable[MentionRow], column: str
    ) -> tuple[OwnRows, int]:
        new = list(rows)
        totals.delete(column, self.patients.values(), self.run.is_redone)
        totals.insert(new)
        return totals, len(new)

    def _add_concepts(self, concepts: Iterable[str]) -> None:
        """A withdrawn note also changes the totals of the concepts that other runs found in it."""
        self.run.concepts.update(concepts)

    def _merged(self, notes: list[Cells]) -> Iterator[MentionRow]:
        return Totals("patient", notes).rows(self.run.finder.units)

    def _by_note(self, keys: Spool) -> Iterator[MentionRow]:
        def on_note(record: Record) -> None:
            value = patient_of(record, self.run.finder.patient_column or "")
            self.patients[patient := as_string(value)] = value
            text_key = _digest(record.id, record.date, record.text)
            if record.id is None:
                self.without_ids.add(patient)
            self.current = {
                "patient": patient,
                "note_key": _digest(patient, text_key if record.id is None else record.id),
                "text_key": None if record.id is None else text_key,
            }
            keys.add(self.current)

        names = columns_for("note")
        for note, mentions in groupby(self.run.rows(on_note), lambda row: self.current):
            for row in summarise(mentions, "note", self.run.finder.units):
                yield note | {name: row[name] for name in names}

    def _reconcile(self, totals: OwnRows, notes: OwnRows, column: str) -> dict[str, list[Cells]]:
        """Forget the notes of rows that the user has deleted. Return the rows that have no notes.

        Those are an earlier release's.
        """
        rows = list(totals.select(column, self.patients.values()))
        about = [(as_string(row[column.casefold()]), row["concept"]) for row in rows]
        standing, backed = set(about), set()

        def is_orphan(note: Cells) -> bool:
            backed.add(key := (note["patient"], note["concept"]))
            return key not in standing

        notes.delete("patient", self.patients, is_orphan)
        unbacked = defaultdict(list)
        for key, row in zip(about, rows, strict=True):
            if key not in backed:
                unbacked[key[0]].append(row)
        return unbacked

    def _forget(self, notes: OwnRows, keys: Spool) -> None:
        """Take out what was stored for the notes that were read, also under another patient."""

        def has_moved(note: Cells) -> bool:
            if is_redone := self.run.is_redone(note):
                self.patients.setdefault(note["patient"], note["patient"])
            return is_redone

        notes.delete("note_key", (key["note_key"] for key in keys), self.run.is_redone)
        notes.delete("text_key", filter(None, (key["text_key"] for key in keys)), has_moved)
        for note in filter(self.run.is_redone, notes.select("patient", self.patients)):
            if note["text_key"] is None or note["patient"] in self.without_ids:
                raise SfdaError(
                    f"{self.writer}: a patient's row was made from other notes, and without ids a "
                    "new note cannot be told from a corrected one. Nothing was changed. Delete the "
                    "patients' rows and read all their notes, with --id-column if they have ids."
                )

    def _totals(
        self, notes: OwnRows, unbacked: dict[str, list[Cells]], column: str
    ) -> Iterator[MentionRow]:
        for patient, stored in notes.grouped("patient", self.patients):
            own = sorted(filter(self.run.is_redone, stored), key=lambda note: note["position"])
            if not all(_covers(own, r) for r in unbacked.get(patient, ()) if self.run.is_redone(r)):
                raise SfdaError(
                    f"{self.writer}: an earlier release made a patient's row from notes that this "
                    "run did not read, or in which it no longer finds the concept. Nothing was "
                    "changed. Read all of these patients' notes once, or delete their rows first."
                )
            for total in self._merged(own):
                yield {column: self.patients[patient]} | total


class _WidePatients(_Patients):
    """A patient's one row keeps the columns of the concepts that this run did not look for."""

    def __init__(self, run: TableRun, writer: TableWriter) -> None:
        self.concepts = wide_concepts(run.finder.matcher)
        longest = _LONGEST_NAME.get(writer.database.dialect)
        for concept in self.concepts:
            if longest and max(len(name.encode()) for name in column_names(concept)) > longest:
                raise SfdaError(
                    f'{writer}: the concept "{concept}" is too long for the name of a column, '
                    f"which has at most {longest} bytes with its ending. Shorten it."
                )
        super().__init__(run, writer)

    def _reconcile(self, totals: OwnRows, notes: OwnRows, column: str) -> dict[str, list[Cells]]:
        check_names(self.concepts, [column, _LAYOUT, "nlp_system"])
        rows = totals.select(column, self.patients.values())
        standing = {as_string(row[column.casefold()]) for row in rows}
        notes.delete("patient", self.patients, lambda note: note["patient"] not in standing)
        return {}

    def _add_concepts(self, concepts: Iterable[str]) -> None:
        self.concepts = list(dict.fromkeys([*self.concepts, *concepts]))
        super()._add_concepts(self.concepts)

    def _merged(self, notes: list[Cells]) -> Iterator[MentionRow]:
        return super()._merged(list(by_name(notes)))

    def _replace(
        self, writer: TableWriter, totals: OwnRows, rows: Iterable[MentionRow], column: str
    ) -> tuple[OwnRows, int]:
        wide = Wide(rows, self.concepts, self.run.finder.units)
        redone = {name.casefold() for concept in self.concepts for name in column_names(concept)}
        ours = {*redone, column.casefold(), _LAYOUT, "nlp_system"}
        # Those that the database fills in itself are left to it.
        others = {
            name: str
            for name, one in totals.columns.items()
            if name not in ours and one.computed is None and not one.primary_key
        }
        earlier = {
            as_string(row[column.casefold()]): {name: row[name] for name in others}
            for row in totals.select(column, self.patients.values())
        }
        writer = replace(writer, types={column: str, _LAYOUT: str} | others | wide.columns)
        totals = writer.open(totals.connection, column)
        totals.delete(column, self.patients.values(), lambda row: True)
        totals.insert(
            row | earlier.get(patient, {}) | {_LAYOUT: "wide"}
            for patient, row in zip(self.patients, wide.rows(column, self.patients), strict=True)
        )
        return totals, len(self.patients)


def _covers(notes: list[Cells], row: Cells) -> bool:
    """Whether these are as many notes as made a patient's row, and hold the one that it quotes."""
    same = [note for note in notes if note["concept"] == row["concept"]]
    return len(same) >= row["n_notes"] and any(
        note["note_id"] == as_string(row["note_id"])
        and (note["text_key"] or note["sentence"] == row["sentence"])
        for note in same
    )


def _digest(*parts: object) -> str:
    return blake2b(ascii(parts).encode(), digest_size=16).hexdigest()
