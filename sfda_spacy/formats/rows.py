"""Input that is no file: the rows of a list, a data frame or a query."""

from __future__ import annotations

import hashlib
import pickle
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self

from .files.targets import spool_beside


@dataclass(frozen=True)
class Rows:
    """`read` gives the rows from the start. Those of a `table` share their keys."""

    name: str
    read: Callable[[], Iterable[Any]]
    table: bool = False

    def __str__(self) -> str:
        return self.name

    def digest(self) -> str:
        """What a file's fingerprint is to a run that resumes."""
        total = hashlib.sha256()
        for row in self.read():
            total.update(ascii(row).encode())
        return total.hexdigest()


class Spool:
    """Items that wait in a nameless temporary file, which goes with the process."""

    def __init__(self) -> None:
        self._file, self.count = spool_beside(None), 0

    def add(self, item: Any) -> None:
        pickle.dump(item, self._file)
        self.count += 1

    def __iter__(self) -> Iterator[Any]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self.count))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._file.close()
