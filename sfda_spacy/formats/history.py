"""What earlier runs into one database knew of notes' versions and of patients' numbers.

With it, batches give what one input would: a correction or a withdrawal reaches a note of an
earlier batch, and two hospitals' notes and patients stay apart though their numbers are equal.
"""

from __future__ import annotations

import json
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from hashlib import blake2b
from itertools import count
from typing import TYPE_CHECKING, Any, Protocol
from uuid import uuid4

from sfda_spacy.core.records import Record

from .files.targets import scratch_database

if TYPE_CHECKING:
    import sqlite3

_PATIENT = "patient_id"


class Claims(Protocol):
    """The part of a note's version that outlasts a run."""

    @property
    def names(self) -> tuple[Hashable, ...]: ...

    @property
    def rank(self) -> tuple[Any, ...]: ...

    @property
    def replaces(self) -> tuple[Hashable, ...]: ...

    @property
    def withdraws(self) -> tuple[Hashable, ...]: ...

    @property
    def succeeds(self) -> tuple[Hashable, ...]: ...


class Store(Protocol):
    """JSON by key, as the last run left it."""

    scope: Hashable
    # Whether a note's id may be lengthened to tell it from another's.
    renames: bool

    def fetch(self, keys: list[str]) -> dict[str, str]: ...


class History:
    """A run's view of a `Store`. Nothing is stored until the run's own rows are.

    A version's name has the strongest `claim` on it, and the `notes` that go by it. A note's id has
    the notes that came with that id, each with the id that its rows are `stored` under.
    """

    store: Store

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db, self._run = db, uuid4().hex
        db.execute("CREATE TABLE entries (key TEXT PRIMARY KEY, old TEXT, new TEXT)")
        self._beaten: set[str] = set()
        self._withdrawn: list[Record] = []

    def expect(self, versions: Iterable[Claims]) -> None:
        """Fetch in one query what will be asked about these."""
        names = {name for one in versions for name in (*one.names, *_claimed(one))}
        self._fetch([self._key("name", name) for name in names])

    def claim(self, version: Claims) -> None:
        """Mark the stored notes that a version replaces or withdraws, and keep its claim."""
        for name in _claimed(version):
            strength = [False, _plain(version.rank)]
            if name in version.withdraws or name in version.succeeds:
                strength = [True]
            entry = self._get(key := self._key("name", name), {})
            self._set(key, entry | {"claim": max(strength, entry.get("claim", []))})
            for id, digest in entry.get("notes", ()):
                notes = self._get(own := self._key("id", id), {})
                if digest in notes and strength >= [False, notes[digest]["rank"]]:
                    notes[digest].setdefault("beaten", []).append(key)
                    self._set(own, notes)
                    self._beaten.add(own)

    def is_outdated(self, version: Claims) -> bool:
        own = [False, _plain(version.rank)]
        claims = (self._get(self._key("name", name), {}).get("claim", []) for name in version.names)
        return any(claim > own for claim in claims)

    def admit(self, version: Claims, note: Record) -> Record:
        """A note that stands, with the id that its rows are stored under."""
        if note.id is None or not version.names:
            return note
        patient = note.extra.get(_PATIENT)
        digest, edition = _digest(patient, note.text), _digest(sorted(map(ascii, version.names)))
        notes = self._get(key := self._key("id", note.id), {})
        new = {"patient": patient, "rank": _plain(version.rank), "names": edition, "run": self._run}
        earlier = notes.get(digest) or self._predecessor(version, new, notes)
        taken = {one["stored"] for one in notes.values()} if self.store.renames else set()
        free = (f"{note.id}#{n}" if n > 1 else note.id for n in count(1))
        stored = earlier["stored"] if earlier else next(id for id in free if id not in taken)
        self._set(key, notes | {digest: new | {"stored": stored}})
        for name in version.names:
            entry = self._get(key := self._key("name", name), {})
            if [note.id, digest] not in entry.setdefault("notes", []):
                entry["notes"].append([note.id, digest])
                self._set(key, entry)
        return replace(note, id=stored)

    def _predecessor(self, version: Claims, new: dict[str, Any], notes: dict[str, Any]) -> Any:
        """Take out the stored note of the same id whose place a new text takes, if there is one."""
        claimed = {self._key("name", name) for name in _claimed(version)}
        for digest, old in notes.items():
            is_edited = old["run"] != self._run and all(old[k] == new[k] for k in ("names", "rank"))
            if is_edited or not claimed.isdisjoint(old.get("beaten", ())):
                self.withdraw(_stub(old))
                return notes.pop(digest)
        return None

    def withdraw(self, note: Record) -> None:
        self._withdrawn.append(Record("", note.id, extra=note.extra, place=note.place))

    def withdrawn(self) -> list[Record]:
        """Once the input is read: the stored notes that no longer stand, without their text."""
        while self._beaten:
            notes = self._get(key := self._beaten.pop(), {})
            for digest in [digest for digest, note in notes.items() if "beaten" in note]:
                self.withdraw(_stub(notes.pop(digest)))
            self._set(key, notes)
        return self._withdrawn

    def patient(self, number: str, authority: str, written: str) -> str:
        """A patient keeps the id that they were first given, whichever table that was in."""
        given = self._get(key := _digest("patient", number), {})
        if authority not in given:
            given[authority] = f"{authority}|{number}" if given else written
            self._set(key, given)
        return str(given[authority])

    def changes(self) -> Iterator[tuple[str, str | None, str]]:
        """Each key that has changed, with its JSON as it was fetched and as it is now."""
        return self._db.execute("SELECT key, old, new FROM entries WHERE new IS NOT old")

    def _key(self, kind: str, name: Hashable) -> str:
        return _digest(self.store.scope, kind, name)

    def _fetch(self, keys: list[str]) -> None:
        found = self.store.fetch(keys) if keys else {}
        rows = ((key, found.get(key), found.get(key)) for key in keys)
        self._db.executemany("INSERT OR IGNORE INTO entries VALUES (?, ?, ?)", rows)

    def _get(self, key: str, default: Any) -> Any:
        query = "SELECT new FROM entries WHERE key = ?"
        if (row := self._db.execute(query, [key]).fetchone()) is None:
            self._fetch([key])
            row = self._db.execute(query, [key]).fetchone()
        return default if row[0] is None else json.loads(row[0])

    def _set(self, key: str, value: Any) -> None:
        self._db.execute("UPDATE entries SET new = ? WHERE key = ?", (json.dumps(value), key))


@contextmanager
def open_history() -> Iterator[History]:
    with scratch_database() as db:
        yield History(db)


def _claimed(version: Claims) -> tuple[Hashable, ...]:
    return *version.replaces, *version.withdraws, *version.succeeds


def _stub(note: dict[str, Any]) -> Record:
    return Record("", note["stored"], extra={_PATIENT: note["patient"]})


def _plain(rank: tuple[Any, ...]) -> list[Any]:
    """As it comes back from JSON."""
    return list(json.loads(json.dumps(rank)))


def _digest(*parts: object) -> str:
    return blake2b(ascii(parts).encode(), digest_size=16).hexdigest()
