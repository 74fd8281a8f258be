"""Rows into a table, in place of those that an earlier run wrote for the same notes.

They wait in a temporary file until the input is read, and then go in as one transaction. So a run
that is killed changes nothing, and the table is locked only briefly.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from itertools import count
from typing import Any

import sqlalchemy as sa

from sfda_spacy.about import __version__, system_name
from sfda_spacy.core.console import say
from sfda_spacy.core.docs import batches
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Record

from ..files.targets import Spool
from .database import Database

SYSTEM = "nlp_system"
# Below the limits that SQLite, Oracle and SQL Server set on the values in one statement.
_IN_STATEMENT = 900
_TYPES: dict[type, Any] = {
    bool: sa.Boolean,
    int: sa.BigInteger,
    float: sa.Float,
    Decimal: sa.Numeric,
    datetime: sa.DateTime,
    date: sa.Date,
}


@dataclass
class TableWriter:
    """`types` holds the known columns, each with a Python type or a text's greatest length.

    `serial` is the one that numbers the rows, and `run` tells one study's rows from another's.
    """

    url: Any
    table: str
    types: Mapping[str, type | int]
    run: str | None = None
    serial: str | None = None

    def __post_init__(self) -> None:
        """Refuses an unfit database before any work is spent."""
        self.database = Database(self.url)
        self.keys = Spool()
        with self.database.connect(read_only=False) as connection:
            self._existing(connection, self.types)

    def __str__(self) -> str:
        return f"{self.table} in {self.database.name}"

    def id_of(self, record: Record) -> str:
        if record.id is None:
            raise SfdaError(
                f"{record.place}: has no id, by which a later run could find its rows in {self}. "
                "Name the column with --id-column."
            )
        return record.id

    def write(self, rows: Iterable[Mapping[str, Any]], key: str) -> int:
        """Replace our rows for all that was added to `keys`, and return the number written."""
        types = dict(self.types)
        with Spool() as spool, self.keys:
            for row in rows:
                spool.add(row)
                for name in (name for name in row if name not in self.types):
                    types[name] = _widened(types.get(name), row[name])
            with self.database.connect(read_only=False) as connection:
                if self.database.dialect == "sqlite":
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
                table = self._existing(connection, types)
                table = self._created(connection, types, key) if table is None else table
                if self.database.dialect == "postgresql":
                    name = connection.dialect.identifier_preparer.format_table(table)
                    connection.exec_driver_sql(f"LOCK TABLE {name} IN SHARE ROW EXCLUSIVE MODE")
                replaced = self._delete(connection, table, key)
                self._insert(connection, table, spool, list(types))
                connection.commit()
        if replaced:
            say(f"Replaced {replaced:,} rows of an earlier run. --run-name keeps runs apart.")
        return spool.count

    def _existing(self, connection: sa.Connection, names: Iterable[str]) -> sa.Table | None:
        schema, name, exists = self.database.locate(connection, self.table)
        if not exists:
            return None
        table = sa.Table(name, sa.MetaData(), schema=schema, autoload_with=connection)
        own = {column.name.casefold() for column in table.columns}
        if missing := [name for name in (*names, SYSTEM) if name.casefold() not in own]:
            raise SfdaError(
                f'{self}: has no column "{missing[0]}", so it is left as it is. '
                "Name another table with --output-table."
            )
        return table

    def _created(self, connection: sa.Connection, types: Mapping[str, Any], key: str) -> sa.Table:
        schema, name, _ = self.database.locate(connection, self.table)
        # Some databases index no text of unbounded length.
        bounded = {key: 250} if types.get(key, str) in (str, None) else {}
        columns = [
            sa.Column(
                column,
                sa.Unicode(kind) if isinstance(kind, int) else _TYPES.get(kind, sa.UnicodeText),
                primary_key=column == self.serial,
                autoincrement=False,
                index=column == key,
            )
            for column, kind in {**types, SYSTEM: 250, **bounded}.items()
        ]
        table = sa.Table(name, sa.MetaData(), *columns, schema=schema)
        table.create(connection)
        return table

    def _delete(self, connection: sa.Connection, table: sa.Table, key: str) -> int:
        system, column = _column(table, SYSTEM), _column(table, key)
        any_version = re.escape(system_name(self.run)).replace(re.escape(__version__), r"\d\S*", 1)
        names = connection.scalars(sa.select(system).distinct())
        ours = [name for name in names if re.fullmatch(any_version, name or "")]
        deleted = 0
        for some in _batches(map(_fitting(column), self.keys)) if ours else ():
            deleted += connection.execute(
                table.delete().where(system.in_(ours), column.in_(some))
            ).rowcount
        return deleted

    def _insert(
        self, connection: sa.Connection, table: sa.Table, rows: Spool, names: Sequence[str]
    ) -> None:
        columns = {name: _column(table, name) for name in names if name != self.serial}
        cells = [(name, column.key, _fitting(column)) for name, column in columns.items()]
        system = {_column(table, SYSTEM).key: system_name(self.run)}
        serial = None if self.serial is None else _column(table, self.serial)
        # Where the database numbers the rows, ours would collide with its next ones.
        if serial is not None and serial.server_default is None:
            numbers = count((connection.scalar(sa.select(sa.func.max(serial))) or 0) + 1)
            cells.append((serial.name, serial.key, lambda value: next(numbers)))
        for some in _batches(rows):
            values = [
                {key: fit(row.get(name)) for name, key, fit in cells} | system for row in some
            ]
            connection.execute(table.insert(), values)


def _column(table: sa.Table, name: str) -> sa.Column[Any]:
    return next(column for column in table.columns if column.name.casefold() == name.casefold())


def _widened(kind: Any, value: Any) -> Any:
    """The type of a column that also holds `value`. None while it has held only nulls."""
    if value is None or kind is type(value):
        return kind
    if {kind, type(value)} == {int, float}:
        return float
    return type(value) if kind is None and type(value) in _TYPES else str


def _fitting(column: sa.Column[Any]) -> Any:
    """A column of text takes any value as text, but no database takes a NUL or a lone surrogate."""

    def as_text(value: Any) -> str | None:
        if value is None:
            return None
        text = json.dumps(value, default=str) if isinstance(value, list | dict) else str(value)
        return text.replace("\0", " ").encode(errors="replace").decode()

    return as_text if isinstance(column.type, sa.String) else lambda value: value


def _batches(items: Iterable[Any]) -> Iterator[list[Any]]:
    return batches(items, _IN_STATEMENT, _IN_STATEMENT, lambda item: 1)
