"""Rows into a table, in place of those that an earlier run wrote and this one worked out again.

They wait in a temporary file until the input is read, and then go in as one transaction. So a run
that is killed changes nothing, and the table is locked only briefly.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from itertools import count
from typing import Any

import sqlalchemy as sa

from sfda_spacy.about import __version__, system_name
from sfda_spacy.core.console import say
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Record

from ..files.targets import Spool
from .database import Database, in_batches

Cells = Mapping[str, Any]
SYSTEM = "nlp_system"
# Oracle and SQL Server can neither compare nor group their unbounded text.
_SHORT = 1000
_LONG_COLUMNS = ("sentence", "text")
_TYPES: dict[type, Any] = {
    bool: sa.Boolean,
    int: sa.BigInteger,
    float: sa.Float,
    Decimal: sa.Numeric,
    datetime: sa.DateTime,
    date: sa.Date,
}
# These can take back a change to a table's definition.
_UNDO_DDL = ("sqlite", "postgresql", "mssql")


@dataclass
class TableWriter:
    """`types` holds the known columns, each with a Python type or a text's greatest length.

    A table with the `required` columns is taken to be ours, and gains any others that it lacks.
    `serial` is the column that numbers the rows, and `run` tells one study's rows from another's.
    """

    database: Database
    table: str
    types: Mapping[str, type | int]
    required: Sequence[str]
    run: str | None = None
    serial: str | None = None

    def __post_init__(self) -> None:
        self._types: dict[str, Any] = {**self.types, SYSTEM: 250}
        self._long = set(_LONG_COLUMNS)
        self._references: dict[str, sa.Column[Any]] = {}

    def __str__(self) -> str:
        return f"{self.table} in {self.database.name}"

    def check(self) -> None:
        """Refuse an unfit table or a missing right before any work is spent, by a trial run."""
        with self.database.transaction(commit=False) as connection:
            table = self._existing(connection)
            if self.database.dialect in _UNDO_DDL:
                table = self._fitted(connection, table, ())
            if table is None:
                return
            OwnRows(connection, table, self).try_rights()
        known = {name.casefold(): name for name in self.types}
        for key in table.foreign_keys:
            name = known.get(key.parent.name.casefold())
            # A foreign key works without the right to read the table that it refers to.
            with suppress(SfdaError), self.database.connect(read_only=True) as connection:
                is_empty = connection.execute(sa.select(key.column).limit(1)).first() is None
                # SQLite does not enforce its keys, so people leave the vocabulary out.
                if name and not (is_empty and self.database.dialect == "sqlite"):
                    self._references[name] = key.column

    def check_references(self, rows: Sequence[Cells]) -> None:
        """Refuse now what a foreign key would refuse at the end."""
        for name, referred in self._references.items():
            wanted = {row.get(name) for row in rows} - {None}
            for some in in_batches(map(_fitting(referred), wanted)):
                with self.database.connect(read_only=True) as connection:
                    found = connection.scalars(sa.select(referred).where(referred.in_(some)))
                    missing = set(some) - set(found)
                if missing:
                    # A concept's id is the only one that does not point to a patient.
                    value = min(missing) if "concept" in name else "one of the ids"
                    raise SfdaError(
                        f"{self}: {name} refers to {referred.table.name}, which lacks {value}. "
                        "Correct the id, or add it to that table."
                    )

    def id_of(self, record: Record) -> str:
        if record.id is None:
            raise SfdaError(
                f"{record.place}: has no id, by which a later run could find its rows in {self}. "
                "Name the column with --id-column."
            )
        return record.id

    def collect(self, rows: Iterable[Cells], spool: Spool) -> None:
        """Let the rows wait in `spool`, and learn their columns."""
        for some in in_batches(rows):
            self.check_references(some)
            for row in some:
                spool.add(row)
                self.learn_columns(row)

    def learn_columns(self, row: Cells) -> None:
        for name, value in row.items():
            if name not in self.types:
                self._types[name] = _widened(self._types.get(name), value)
            if isinstance(value, str) and len(value) > _SHORT:
                self._long.add(name)

    def write(
        self,
        rows: Iterable[Cells],
        key: str,
        keys: Spool,
        is_redone: Callable[[Cells], bool],
        withdrawn: Callable[[sa.Connection], Sequence[Record]],
    ) -> int:
        """Replace our rows for `keys` that are redone, and return the number written.

        `keys` and `is_redone` are used only after the last of `rows`. So is `withdrawn`, which
        gives the notes whose rows all go.
        """
        with Spool() as spool:
            self.collect(rows, spool)
            with self.database.transaction() as connection:
                own = self.open(connection, key)
                own.withdraw(key, [note.id for note in withdrawn(connection)])
                own.delete(key, keys, is_redone)
                own.insert(spool)
        own.report()
        return spool.count

    def open(self, connection: sa.Connection, *keys: str) -> OwnRows:
        """Lock the table. If it is missing, make it, with an index on each of `keys`."""
        table = self._fitted(connection, self._existing(connection), keys)
        if self.database.dialect == "postgresql":
            name = connection.dialect.identifier_preparer.format_table(table)
            connection.exec_driver_sql(f"LOCK TABLE {name} IN SHARE ROW EXCLUSIVE MODE")
        return OwnRows(connection, table, self)

    def read(self, connection: sa.Connection) -> OwnRows | None:
        table = self._existing(connection)
        return None if table is None else OwnRows(connection, table, self)

    def columns(self, keys: Sequence[str] = ()) -> list[sa.Column[Any]]:
        types = self._types | {key: 250 for key in keys if self._types.get(key) in (str, None)}
        return [
            sa.Column(
                name,
                _sql_type(kind, name in self._long),
                primary_key=name == self.serial,
                autoincrement=False,
                index=name in keys,
            )
            for name, kind in types.items()
        ]

    def _existing(self, connection: sa.Connection) -> sa.Table | None:
        schema, name, exists = self.database.locate(connection, self.table)
        if not exists:
            return None
        table = sa.Table(name, sa.MetaData(), schema=schema, autoload_with=connection)
        own = _by_name(table)
        if missing := [name for name in (*self.required, SYSTEM) if name.casefold() not in own]:
            raise SfdaError(
                f'{self}: has no column "{missing[0]}", so it is left as it is. '
                "Name another table with --output-table."
            )
        return table

    def _fitted(
        self, connection: sa.Connection, table: sa.Table | None, keys: Sequence[str]
    ) -> sa.Table:
        """The table with every column of this run. An earlier run or release may have had fewer."""
        if table is None:
            schema, name, _ = self.database.locate(connection, self.table)
            table = sa.Table(name, sa.MetaData(), *self.columns(keys), schema=schema)
            table.create(connection)
        name = connection.dialect.identifier_preparer.format_table(table)
        for column in self.columns():
            if column.name.casefold() not in _by_name(table):
                table.append_column(column)
                definition = sa.schema.CreateColumn(column).compile(connection)
                connection.exec_driver_sql(f"ALTER TABLE {name} ADD {definition}")
        return table


class OwnRows:
    """The rows of a table that any release wrote under one run name, inside a transaction.

    Rows that are read have their columns' names in lower case.
    """

    def __init__(self, connection: sa.Connection, table: sa.Table, writer: TableWriter) -> None:
        self.connection, self.table, self.columns = connection, table, _by_name(table)
        self.system, self.replaced, self.kept = system_name(writer.run), 0, 0
        self.serial = None if writer.serial is None else self.columns[writer.serial]
        self.names = [one.name for one in writer.columns() if one.name != writer.serial]
        any_version = re.escape(self.system).replace(re.escape(__version__), r"\d\S*", 1)
        self._is_ours = re.compile(any_version).fullmatch
        self._systems: list[str] | None = None

    def select(self, key: str, values: Iterable[Any]) -> Iterator[Cells]:
        for condition in self._conditions(key, values):
            yield from self._selected(condition)

    def grouped(self, key: str, values: Iterable[str]) -> Iterator[tuple[str, list[Cells]]]:
        """Each value of a column of text with its rows, which may be none."""
        for some in in_batches(values):
            groups: dict[str, list[Cells]] = {value: [] for value in some}
            for row in self.select(key, some):
                groups.get(row[key], []).append(row)
            yield from groups.items()

    def delete(self, key: str, values: Iterable[Any], is_redone: Callable[[Cells], bool]) -> None:
        identity = list(self.table.primary_key) if self.serial is None else [self.serial]
        for condition in self._conditions(key, values):
            redone: list[Cells] = []
            kept: list[Cells] = []
            for row in self._selected(condition):
                (redone if is_redone(row) else kept).append(row)
            self.replaced, self.kept = self.replaced + len(redone), self.kept + len(kept)
            if kept and len(identity) == 1:
                for some in in_batches(row[identity[0].name.casefold()] for row in redone):
                    self.connection.execute(
                        self.table.delete().where(condition, identity[0].in_(some))
                    )
            elif redone:
                # Nothing tells one row from the next, so those that stay are put back.
                self.connection.execute(self.table.delete().where(condition))
                stored = {name: c.key for name, c in self.columns.items() if c.computed is None}
                for some in in_batches(kept):
                    values = [{key: row[name] for name, key in stored.items()} for row in some]
                    self.connection.execute(self.table.insert(), values)

    def withdraw(self, key: str, values: Iterable[Any]) -> None:
        before = self.replaced
        self.delete(key, (value for value in values if value is not None), lambda row: True)
        if gone := self.replaced - before:
            say(f"Removed {gone:,} rows of notes that have since been corrected or withdrawn.")
        self.replaced = before

    def insert(self, rows: Iterable[Cells]) -> None:
        columns = {name: self.columns[name.casefold()] for name in self.names}
        cells = [(name, column.key, _fitting(column)) for name, column in columns.items()]
        system, serial = {self.columns[SYSTEM].key: self.system}, self.serial
        # Where the database numbers the rows, ours would collide with its next ones.
        if serial is not None and serial.server_default is None:
            numbers = count((self.connection.scalar(sa.select(sa.func.max(serial))) or 0) + 1)
            cells.append((serial.name, serial.key, lambda value: next(numbers)))
        for some in in_batches(rows):
            values = [
                {key: fit(row.get(name)) for name, key, fit in cells} | system for row in some
            ]
            self.connection.execute(self.table.insert(), values)
        if self._systems is not None and self.system not in self._systems:
            self._systems.append(self.system)

    def try_rights(self) -> None:
        """Run each kind of statement on no rows."""
        self._selected(sa.false())
        self.connection.execute(self.table.delete().where(sa.false()))
        columns = [self.columns[name.casefold()] for name in self.names if name in self.columns]
        nothing = sa.select(*columns).where(sa.false())
        self.connection.execute(self.table.insert().from_select(columns, nothing))
        default: Any = getattr(getattr(self.serial, "server_default", None), "arg", "")
        if str(default).startswith("nextval("):
            # PostgreSQL asks for the right to a sequence only when it takes a number.
            self.connection.execute(sa.select(default))

    def report(self, verb: str = "Replaced") -> None:
        if self.replaced:
            say(f"{verb} {self.replaced:,} rows of an earlier run. --run-name keeps runs apart.")
        if self.kept:
            say(f"Kept {self.kept:,} earlier rows about things that this run did not look for.")

    def _conditions(self, key: str, values: Iterable[Any]) -> Iterator[Any]:
        system, column = self.columns[SYSTEM], self.columns[key.casefold()]
        if self._systems is None:
            names = self.connection.scalars(sa.select(system).distinct())
            self._systems = [name for name in names if self._is_ours(name or "")]
        if ours := self._systems:
            for some in in_batches(map(_fitting(column), values)):
                yield sa.and_(system.in_(ours), column.in_(some))

    def _selected(self, condition: Any) -> list[Cells]:
        rows = self.connection.execute(sa.select(*self.columns.values()).where(condition))
        return [dict(zip(self.columns, row, strict=True)) for row in rows]


def _by_name(table: sa.Table) -> dict[str, sa.Column[Any]]:
    return {column.name.casefold(): column for column in table.columns}


def _sql_type(kind: Any, is_long: bool) -> Any:
    if isinstance(kind, int):
        return sa.Unicode(kind)
    if kind in _TYPES:
        return _TYPES[kind]
    if is_long:
        return sa.UnicodeText().with_variant(sa.Unicode(), "mssql")
    return sa.UnicodeText().with_variant(sa.Unicode(_SHORT), "oracle", "mssql")


def _widened(kind: Any, value: Any) -> Any:
    """The type of a column that also holds `value`. None while it has held only nulls."""
    if value is None or kind is type(value):
        return kind
    if {kind, type(value)} == {int, float}:
        return float
    return type(value) if kind is None and type(value) in _TYPES else str


def _fitting(column: sa.Column[Any]) -> Callable[[Any], Any]:
    """A column of text takes any value as text, but no database takes a NUL or a lone surrogate."""

    def as_text(value: Any) -> str | None:
        if value is None:
            return None
        text = json.dumps(value, default=str) if isinstance(value, list | dict) else str(value)
        return text.replace("\0", " ").encode(errors="replace").decode()

    def as_whole(value: Any) -> int | None:
        # The database would take the patient 007 for the patient 7.
        with suppress(TypeError, ValueError, OverflowError):
            if value is None or value in (int(value), str(int(value))):
                return value if value is None else int(value)
        raise SfdaError(
            f'{column.table.name}: its column "{column.name}" holds whole numbers, and would '
            "change a value of this input. Name another table with --output-table."
        )

    if isinstance(column.type, sa.Integer):
        return as_whole
    return as_text if isinstance(column.type, sa.String) else lambda value: value
