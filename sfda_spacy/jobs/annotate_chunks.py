"""The unit of work of `annotate`: a chunk of records, stored as a question and then as its answer.

A chunk is named after its content, so an answer is never put on any other text.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..docs import batches
from ..errors import SfdaError
from ..storage import atomic
from ..types import Annotation, Record

CHUNK_RECORDS = 1000
CHUNK_CHARACTERS = 200_000


def chunks(records: Iterable[Record]) -> Iterator[list[Record]]:
    """Cut at places that depend on the input alone, so that every run batches alike."""
    return batches(records, CHUNK_RECORDS, CHUNK_CHARACTERS, lambda record: len(record.text))


@dataclass(frozen=True, slots=True)
class Shards:
    """The files through which the reader, the workers and the writer pass chunks."""

    questions: Path
    answers: Path

    def ask(self, number: int, chunk: Sequence[Record]) -> str | None:
        """Store a chunk for the workers and return its name, or None if it has its answer."""
        name, question = _question(number, chunk)
        if (self.answers / name).exists():
            return None
        path = self.questions / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(question)
        return name

    def take(self, name: str) -> list[Record] | None:
        """The records to annotate, or None if a worker that died had got as far as answering."""
        if (self.answers / name).exists():
            return None
        try:
            rows = json.loads((self.questions / name).read_bytes())
        except FileNotFoundError:
            raise self._not_shared() from None
        return [Record(text, spans=_annotations(spans), excerpt=cut) for text, spans, cut in rows]

    def count_attempt(self, name: str) -> int:
        """How often a worker has begun on this chunk in this run, this time included."""
        try:
            with (self.questions / f"{name}.attempts").open("ab") as tally:
                tally.write(b".")
                return tally.tell()
        except FileNotFoundError:
            raise self._not_shared() from None

    def answer(self, name: str, records: Sequence[Record]) -> None:
        rows = [(_rows(record.spans), _rows(record.times)) for record in records]
        with atomic(self.answers / name) as temporary:
            temporary.write_text(json.dumps(rows, default=lambda number: number.item()))
        (self.questions / name).unlink(missing_ok=True)

    def answered(self, number: int, chunk: Sequence[Record]) -> list[Record] | None:
        """The chunk with its answers in it, or None if there are none."""
        path = self.answers / _question(number, chunk)[0]
        try:
            rows = json.loads(path.read_bytes())
        except FileNotFoundError:
            return None
        except ValueError:
            path.unlink()
            raise SfdaError(f"{path}: damaged. Run the command again to redo this part.") from None
        return [_merged(record, *row) for record, row in zip(chunk, rows, strict=True)]

    def _not_shared(self) -> SfdaError:
        return SfdaError(
            f"{self.questions}: a worker cannot find its input here. "
            "Put the output on a file system that all workers share."
        )


def _question(number: int, chunk: Sequence[Record]) -> tuple[str, bytes]:
    rows = [
        (record.text, record.spans and [_place(span) for span in record.spans], record.excerpt)
        for record in chunk
    ]
    question = json.dumps(rows).encode()
    folder, file = divmod(number, 1000)
    return f"{folder}/{file:03}-{hashlib.sha256(question).hexdigest()[:32]}.json", question


def _place(item: Annotation) -> tuple[int, int, str]:
    return item.start, item.end, item.label


def _rows(items: Sequence[Annotation] | None) -> list[Any] | None:
    if items is None:
        return None
    return [(*_place(item), item.negated, item.score, item.cue) for item in items]


def _annotations(rows: list[Any] | None) -> tuple[Annotation, ...] | None:
    return None if rows is None else tuple(Annotation(*row) for row in rows)


def _merged(record: Record, spans: list[Any] | None, times: list[Any] | None) -> Record:
    if spans and record.spans:
        pairs = zip(spans, record.spans, strict=True)
        spans = [(*row, given.fragments, given.extra) for row, given in pairs]
    return Record(
        record.text,
        record.id,
        _annotations(spans),
        _annotations(times),
        record.extra,
        record.excerpt,
        record.place,
    )
