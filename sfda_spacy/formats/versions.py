"""Notes that another record of the same input may correct, replace or withdraw.

That record may come before or after the note, and in another file. So from the first `Version` on,
records wait until the input ends, in a database without a name, which spills to disk and is gone
however the process ends.
"""

from __future__ import annotations

import pickle
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple, cast

from sfda_spacy.core.console import warn
from sfda_spacy.core.docs import batches
from sfda_spacy.core.errors import RecordError
from sfda_spacy.core.records import Record

from .files.targets import scratch_database
from .history import History
from .options import Item, Request


class WithCopies(NamedTuple):
    """A note, and the number of PDFs and images beside it that were taken for copies of it."""

    note: Record
    copies: int


class PatientName(NamedTuple):
    """Looked up, it gives the id that an earlier run has settled on. `written` is this input's."""

    number: str
    authority: str
    written: str


# The distinct values that the input's versions share under a name.
Lookup = Callable[[Hashable], list[Any]]
Draft = Callable[[Lookup, Request], Item | WithCopies | None]

# The versions that a history is asked about at once. They are held in memory, with their text.
_IN_QUERY = 50
_TABLES = """
CREATE TABLE waiting (entry BLOB);
CREATE TABLE claims (name TEXT PRIMARY KEY, strength BLOB);
CREATE TABLE shared (name TEXT, digest INTEGER, value BLOB, UNIQUE (name, digest));
"""


@dataclass(frozen=True, slots=True)
class Version:
    """One version of a note. `note` is None for a mere notice, and a function for a note that
    needs what other versions `share`.

    It is left out if it is `withdrawn`, if another `withdraws` one of its `names`, or if another of
    a higher `rank` `replaces` one. Of equal ranks, the later wins. Names are strings or tuples.

    In a `History`, it also withdraws the notes of earlier runs that it `succeeds`. A table's row
    `is_row`: there it is known by its id alone.
    """

    note: Item | Draft | None
    names: tuple[Hashable, ...] = ()
    rank: tuple[Any, ...] = ()
    replaces: tuple[Hashable, ...] = ()
    withdraws: tuple[Hashable, ...] = ()
    withdrawn: bool = False
    shares: Mapping[Hashable, Any] = field(default_factory=dict)
    succeeds: tuple[Hashable, ...] = ()
    is_row: bool = False


Entry = Item | Version


class Versions:
    """`finish` does for a note that stands what was done for the records that had no versions."""

    def __init__(
        self,
        name: str,
        request: Request,
        finish: Callable[[Record], Item],
        history: History | None = None,
    ) -> None:
        self.name, self.request, self.finish, self.history = name, request, finish, history
        self.left_out = self.copies = self.notices = 0

    def current(self, entries: Iterable[Entry]) -> Iterator[Item]:
        entries = iter(entries)
        for entry in entries:
            if not isinstance(entry, Version):
                yield entry
                continue
            with scratch_database() as self.db:
                self.db.executescript(_TABLES)
                yield from self._held(chain([entry], entries))
        if self.left_out:
            warn(
                f"{self.name}: left out {self.left_out:,} notes that were corrected, replaced, "
                "cancelled or withdrawn."
            )
        if self.copies:
            warn(
                f"{self.name}: took {self.copies:,} PDFs, images or links for copies of the text "
                "beside them."
            )

    def _held(self, entries: Iterable[Entry]) -> Iterator[Item]:
        for number, entry in enumerate(self._claiming(entries)):
            if isinstance(entry, RecordError):
                yield entry
                continue
            if isinstance(entry, Version):
                self._note_down(entry, number)
            if isinstance(entry, Record) or entry.note is not None:
                self.db.execute("INSERT INTO waiting VALUES (?)", [pickle.dumps((number, entry))])
        for (row,) in self.db.execute("SELECT entry FROM waiting ORDER BY rowid"):
            number, entry = pickle.loads(row)
            if isinstance(entry, Record):
                yield entry
            elif (note := self._standing(entry, number)) is not None:
                note = self.finish(note) if isinstance(note, Record) else note
                if self.history and not entry.is_row and isinstance(note, Record):
                    note = self.history.admit(entry, note)
                yield note

    def _claiming(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """Tell the history of each version's claims."""
        if not (history := self.history):
            yield from entries
            return
        for some in batches(entries, _IN_QUERY, _IN_QUERY, lambda entry: 1):
            versions = [one for one in some if isinstance(one, Version) and not one.is_row]
            history.expect(versions)
            for version in versions:
                history.claim(version)
                self.notices += bool(version.replaces or version.withdraws)
            yield from some

    def _note_down(self, version: Version, number: int) -> None:
        for names, strength in (
            (version.replaces, (False, version.rank, number)),
            (version.withdraws, (True,)),
        ):
            for name in names:
                strongest = pickle.dumps(max(strength, self._claim(name)))
                self.db.execute("REPLACE INTO claims VALUES (?, ?)", (ascii(name), strongest))
        for name, value in version.shares.items():
            row = ascii(name), hash(ascii(value)), pickle.dumps(value)
            self.db.execute("INSERT OR IGNORE INTO shared VALUES (?, ?, ?)", row)

    def _standing(self, version: Version, number: int) -> Item | None:
        own = (False, version.rank, number)
        is_outdated = any(self._claim(name) > own for name in version.names)
        if self.history and not (is_outdated or version.is_row):
            is_outdated = self.history.is_outdated(version)
        if version.withdrawn or is_outdated:
            self.left_out += 1
            if self.history and version.is_row and not is_outdated:
                self.history.withdraw(cast(Record, version.note))
            return None
        if not callable(version.note):
            return version.note
        try:
            note = version.note(self._shared, self.request)
        except RecordError as error:
            return error
        if isinstance(note, WithCopies):
            self.copies += note.copies
            return note.note
        self.left_out += note is None
        return note

    def _claim(self, name: Hashable) -> tuple[Any, ...]:
        found = self.db.execute("SELECT strength FROM claims WHERE name = ?", [ascii(name)])
        return next((pickle.loads(strength) for (strength,) in found), ())

    def _shared(self, name: Hashable) -> list[Any]:
        if isinstance(name, PatientName):
            return [self.history.patient(*name) if self.history else name.written]
        query = "SELECT value FROM shared WHERE name = ? ORDER BY rowid"
        return [pickle.loads(value) for (value,) in self.db.execute(query, [ascii(name)])]
