"""The unit of work of `annotate`: a run of records, and the saved answers for it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..types import Record

CHUNK_RECORDS = 1000
CHUNK_CHARACTERS = 200_000


def chunks(records: Iterable[Record]) -> Iterator[list[Record]]:
    """Cut at places that depend on the input alone, so that every run batches alike."""
    chunk: list[Record] = []
    characters = 0
    for record in records:
        chunk.append(record)
        characters += len(record.text)
        if len(chunk) >= CHUNK_RECORDS or characters >= CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk
