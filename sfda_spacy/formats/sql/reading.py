"""The rows of a table or a query, streamed."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

import sqlalchemy as sa

from sfda_spacy.core.errors import SfdaError

from ..rows import Rows
from .database import Database

_OMOP_TABLE = "note"
_ROWS_IN_FETCH = 500


def sql_rows(url: Any, table: str | None, query: str | None) -> Rows:
    """With neither `table` nor `query`, OMOP's NOTE. Nothing is read yet."""
    if table and query:
        raise SfdaError("--table and --query are two ways to pick the notes. Pass only one.")
    database = Database(url)
    return Rows(database.name, partial(_rows, database, table, query), table=True)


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
            source = sa.table(sa.quoted_name(name, True), schema=schema)
            everything: Any = sa.select(sa.literal_column("*")).select_from(source)
            result = connection.execute(everything, execution_options=streamed)
        if not result.returns_rows:
            raise SfdaError("--query gives no rows. Write a SELECT.")
        names = list(result.keys())
        for name in {name for name in names if names.count(name) > 1}:
            raise SfdaError(f'--query gives two columns named "{name}". Rename one with AS.')
        for row in result:
            yield dict(zip(names, row, strict=True))
