"""A database and the notes in it. Its errors show neither its password nor a value."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import sqlalchemy as sa
from sqlalchemy import exc

from sfda_spacy.core.docs import batches
from sfda_spacy.core.errors import SfdaError, suggest

from ..rows import Rows

# The messages of other errors can quote a row.
_SAFE_ERRORS = (exc.OperationalError, exc.ProgrammingError, exc.InterfaceError)
# Below the limits that SQLite, Oracle and SQL Server set on the values in one statement.
_IN_STATEMENT = 900
_ROWS_IN_FETCH = 500
_OMOP_TABLE = "note"


class Database:
    def __init__(self, url: Any) -> None:
        try:
            self.url = sa.make_url(url)
            if "@" in f"{self.url.host}{self.url.database}" and self.url.password:
                raise ValueError("An unescaped @ has put a part of the password in the host.")
        except (exc.ArgumentError, ValueError):
            raise SfdaError(
                "A database's URL cannot be read. Write it as postgresql://user:password@host/name "
                "or sqlite:///file.db, with %40 for an @ in the password."
            ) from None
        # Options can hold a password too.
        self.name = self.url.set(query={}).render_as_string(hide_password=True)
        try:
            self.engine = sa.create_engine(self.url, poolclass=sa.NullPool, hide_parameters=True)
        except ImportError as error:
            raise SfdaError(
                f"{self.name}: its driver is missing. Run: pip install {error.name}"
            ) from None
        except (exc.ArgumentError, ValueError):
            raise SfdaError(
                f'{self.name}: SQLAlchemy knows no "{self.url.drivername}" with such a URL.'
            ) from None

    @property
    def dialect(self) -> str:
        return self.engine.dialect.name

    @contextmanager
    def connect(self, *, read_only: bool) -> Iterator[sa.Connection]:
        """A transaction that is rolled back unless it is committed."""
        if self.dialect == "sqlite":
            self._check_file(read_only)
        try:
            with self.engine.connect() as connection:
                if read_only and self.dialect == "sqlite":
                    connection.exec_driver_sql("PRAGMA query_only = ON")
                elif read_only and self.dialect == "postgresql":
                    connection.execution_options(postgresql_readonly=True)
                yield connection
        except exc.SQLAlchemyError as error:
            raise SfdaError(f"{self.name}: {self._cause(error)}") from None

    @contextmanager
    def transaction(self, *, commit: bool = True) -> Iterator[sa.Connection]:
        with self.connect(read_only=False) as connection:
            if self.dialect == "sqlite":
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            if commit:
                connection.commit()

    def look_up(self, table: str, names: Sequence[str], values: Iterable[Any]) -> list[Any]:
        """Rows whose first of `names` is among `values`. None of a table that cannot be read."""
        with suppress(SfdaError), self.connect(read_only=True) as connection:
            schema, name, _ = self.locate(connection, table)
            columns: list[Any] = [sa.column(name) for name in names]
            query: Any = sa.select(*columns).select_from(sa.table(name, schema=schema))
            queries = (query.where(columns[0].in_(some)) for some in in_batches(values))
            return [row for one in queries for row in connection.execute(one)]
        return []

    def locate(self, connection: sa.Connection, name: str) -> tuple[str | None, str, bool]:
        """The schema and the database's own spelling of `[schema.]table`, and whether it exists."""
        inspector = sa.inspect(connection)
        schema, dot, rest = name.partition(".")
        schemas = {one.casefold(): one for one in inspector.get_schema_names()} if dot else {}
        found = schemas.get(schema.casefold())
        name = rest if found else name
        tables = [*inspector.get_table_names(found), *inspector.get_view_names(found)]
        with suppress(NotImplementedError):
            tables += inspector.get_materialized_view_names(found)
        # The database's own string, which knows whether Oracle needs it in quotes.
        same = [t for t in tables if t.casefold() == name.casefold()]
        same.sort(key=lambda table: table != name)
        if dot and not (found or same):
            raise SfdaError(
                f'{self.name}: has no schema "{schema}". {suggest(schema, schemas.values())}'
            )
        return found, same[0] if same else name, bool(same)

    def _check_file(self, read_only: bool) -> None:
        name, mode = self.url.database or "", self.url.query.get("mode", "rwc")
        file = Path(unquote(urlsplit(name).path) if "uri" in self.url.query else name)
        if read_only and not file.is_file() and mode != "memory":
            raise SfdaError(f"{self.name}: no such file. Check the path.")
        if file.name in ("", ":memory:"):
            raise SfdaError(f"{self.name}: names no file, so its rows would be lost. Name one.")
        if not read_only and mode == "rwc":
            # SQLite would make a file that every user can read. Other faults it names itself.
            with suppress(OSError):
                file.touch(mode=0o600, exist_ok=False)

    def _cause(self, error: exc.SQLAlchemyError) -> str:
        original = getattr(error, "orig", None) or error
        line = str(original).strip().partition("\n")[0]
        # SQLite quotes a cell that it cannot decode.
        if not isinstance(error, _SAFE_ERRORS) or "with text" in line:
            return (
                f"the database refused a value or a statement ({type(original).__name__}). "
                "Check the types and constraints of the columns."
            )
        secrets = [
            self.url.password,
            *(v for k, v in self.url.query.items() if "pass" in k.lower()),
        ]
        for secret in filter(None, secrets):
            line = line.replace(str(secret), "***")
        return f"{line.rstrip('.')}."


def in_batches(items: Iterable[Any]) -> Iterator[list[Any]]:
    return batches(items, _IN_STATEMENT, _IN_STATEMENT, lambda item: 1)


def sql_rows(url: Any, table: str | None, query: str | None) -> Rows:
    """With neither `table` nor `query`, OMOP's NOTE. Nothing is read yet."""
    if table and query:
        raise SfdaError("--table and --query are two ways to pick the notes. Pass only one.")
    database = Database(url)
    return Rows(database.name, partial(_rows, database, table, query), table=True)


def select_all(schema: str | None, name: str) -> sa.Select[Any]:
    return sa.select(sa.literal_column("*")).select_from(sa.table(name, schema=schema))


def _rows(database: Database, table: str | None, query: str | None) -> Iterator[dict[str, Any]]:
    with database.connect(read_only=True) as connection:
        streamed = {"stream_results": True, "yield_per": _ROWS_IN_FETCH}
        if query:
            # Sent as it is, so that neither ":" nor "%" is taken for a parameter.
            options = streamed | {"no_parameters": True}
            result = connection.exec_driver_sql(query, execution_options=options)
        else:
            schema, name, exists = database.locate(connection, table or _OMOP_TABLE)
            if not exists:
                known = ", ".join(sa.inspect(connection).get_table_names(schema)[:30]) or "none"
                raise SfdaError(
                    f'{database.name}: has no table "{name}". Found: {known}. '
                    "Pick the notes with --table or --query."
                )
            result = connection.execute(select_all(schema, name), execution_options=streamed)
        if not result.returns_rows:
            raise SfdaError("--query gives no rows. Write a SELECT.")
        names = list(result.keys())
        for name in {name for name in names if names.count(name) > 1}:
            raise SfdaError(f'--query gives two columns named "{name}". Rename one with AS.')
        for row in result:
            yield dict(zip(names, row, strict=True))
