"""An output that is a table of a database."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sfda_spacy.core.errors import SfdaError, is_url, require

if TYPE_CHECKING:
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
        self, table: str, types: Mapping[str, type | int], serial: str | None = None
    ) -> TableWriter:
        require("sql", "A database", "sqlalchemy")
        from sfda_spacy.formats.sql.writing import TableWriter

        return TableWriter(self.output, self.table or table, types, self.run, serial)
