"""One pass over the notes, as the table that was asked for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

from sfda_spacy.core.console import progress
from sfda_spacy.core.records import Record

from ..inputs.destination import Destination
from . import omop
from .mentions import MentionFinder, Row
from .patients import find_patient_column, patient_of
from .summary import columns_for, no_patient, summarise


@dataclass
class Search:
    finder: MentionFinder
    records: Iterable[Record]
    per: str
    is_omop: bool = False
    run: str | None = None

    def mentions(self) -> Iterator[Row]:
        rows = self.finder.rows(self._counted())
        # The first row settles the name of the patient's column.
        first = next(rows, None)
        if self.per == "patient" and self.finder.notes and self.finder.patient_column is None:
            raise no_patient()
        return chain([first] if first else [], rows)

    def table(self) -> tuple[Iterator[Row], list[str]]:
        """The rows and the names of their columns."""
        mentions = self.mentions()
        if self.is_omop:
            return omop.note_nlp(mentions, self.run), list(omop.COLUMNS)
        names = [*filter(None, [self.finder.patient_column]), *columns_for(self.per)]
        return summarise(mentions, self.per), names

    def write_into(self, destination: Destination) -> tuple[Any, int]:
        """Replace our earlier rows for the notes or patients that are read, found in or not."""
        if self.is_omop:
            writer = destination.writer(omop.TABLE, omop.COLUMNS, omop.SERIAL)
        else:
            writer = destination.writer(f"sfda_{self.per}s", columns_for(self.per))
        records, keys = self.records, writer.keys

        def keyed() -> Iterator[Record]:
            for record in records:
                if self.is_omop:
                    keys.add(omop.note_id(record.id, record.place))
                elif self.per != "patient":
                    keys.add(writer.id_of(record))
                elif column := find_patient_column(record, self.finder.patient_column):
                    keys.add(patient_of(record, column))
                yield record

        self.records = keyed()
        rows, names = self.table()
        return writer, writer.write(rows, names[0] if self.per == "patient" else "note_id")

    def _counted(self) -> Iterator[Record]:
        with progress("Reading", None) as advance:
            for record in self.records:
                if self.is_omop:
                    omop.note_id(record.id, record.place)
                advance(1)
                yield record
