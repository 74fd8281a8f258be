"""The table in which a `History` lasts from one run to the next."""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import ExitStack
from functools import cached_property

import sqlalchemy as sa

from sfda_spacy.core.errors import SfdaError

from ..history import History
from .database import in_batches
from .writing import OwnRows, TableWriter

TABLE = "sfda_versions"
_KEY, _VALUE = "name_key", "text"


class HistoryTable:
    """It lies in the schema of `output`, and only an input with versions needs it."""

    def __init__(self, output: TableWriter, renames: bool, stack: ExitStack) -> None:
        schema, dot, name = output.table.rpartition(".")
        self.scope: Hashable = name.casefold(), output.run
        self.renames = renames
        types: dict[str, type | int] = {_KEY: 32, _VALUE: str}
        self._writer = TableWriter(output.database, schema + dot + TABLE, types, list(types))
        self._reading = stack.enter_context(ExitStack())

    @cached_property
    def _stored(self) -> OwnRows | None:
        self._writer.check()
        database = self._writer.database
        return self._writer.read(self._reading.enter_context(database.connect(read_only=True)))

    def fetch(self, keys: list[str]) -> dict[str, str]:
        return _values(self._stored, keys) if self._stored else {}

    def save(self, history: History, connection: sa.Connection) -> None:
        self._reading.close()
        rows = None
        for some in in_batches(history.changes()):
            rows = rows or self._writer.open(connection, _KEY)
            now = _values(rows, [key for key, _, _ in some])
            if any(now.get(key) != old for key, old, _ in some):
                raise SfdaError(
                    f"{self._writer}: another run has meanwhile stored some of the same notes or "
                    "patients. Nothing was changed. Run the command again."
                )
            rows.delete(_KEY, now, lambda row: True)
            rows.insert({_KEY: key, _VALUE: new} for key, _, new in some)


def _values(rows: OwnRows, keys: list[str]) -> dict[str, str]:
    return {row[_KEY]: row[_VALUE] for row in rows.select(_KEY, keys)}
