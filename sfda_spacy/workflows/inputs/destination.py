"""An output that is a table of a database."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import gettempdir
from typing import TYPE_CHECKING, Any

from sfda_spacy.core.errors import SfdaError, is_url, require
from sfda_spacy.core.records import Record
from sfda_spacy.formats.files.targets import Spool
from sfda_spacy.formats.history import History, open_history
from sfda_spacy.storage import explained

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from sfda_spacy.formats.sql.writing import TableWriter

_LONGEST_RUN_NAME = 200


@dataclass(frozen=True)
class Destination:
    """`--output`, `--output-table` and `--run-name`."""

    output: Any
    table: str | None = None
    run: str | None = None

    def __post_init__(self) -> None:
        if (self.table or self.run) and not self.is_database:
            raise SfdaError("--output-table and --run-name need a database's URL as --output.")
        if len(self.run or "") > _LONGEST_RUN_NAME:
            raise SfdaError(f"--run-name has more than {_LONGEST_RUN_NAME} characters.")

    @property
    def is_database(self) -> bool:
        return is_url(self.output)

    def writer(
        self,
        table: str,
        types: Mapping[str, type | int],
        required: Sequence[str],
        serial: str | None = None,
    ) -> TableWriter:
        """`table` is the one to write unless the user named another. It is checked at once."""
        require("sql", "A database", "sqlalchemy")
        from sfda_spacy.formats.sql.database import Database
        from sfda_spacy.formats.sql.writing import TableWriter

        database = Database(self.output)
        writer = TableWriter(database, self.table or table, types, required, self.run, serial)
        writer.check()
        return writer


class EarlierRuns:
    """What makes one input of a table's batches. The notes are read with its `history`."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self.history: History = stack.enter_context(open_history())

    def into(self, output: TableWriter, renames: bool = True) -> None:
        """Name the table, before the first note is read."""
        from sfda_spacy.formats.sql.history import HistoryTable

        self.history.store = self._table = HistoryTable(output, renames, self._stack)

    def settle(self, connection: Connection) -> list[Record]:
        """Store the history along with the run's rows, and return the notes whose rows must go."""
        withdrawn = self.history.withdrawn()
        self._table.save(self.history, connection)
        return withdrawn


@contextmanager
def spooling() -> Iterator[Spool]:
    """A place for what waits until the input is read. A full disk in the block is explained."""
    with explained(Path(gettempdir())), Spool() as spool:
        yield spool
