"""Plain text: a file is a note, or each of its lines is."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

from sfda_spacy.core.errors import Place
from sfda_spacy.core.records import Record
from sfda_spacy.formats.files.sources import Source
from sfda_spacy.formats.files.targets import write_document
from sfda_spacy.formats.options import Item, Request


def read(source: Source, request: Request) -> Iterator[Item]:
    yield Record(source.text(), source.id, place=Place(source.name))


def read_lines(source: Source, request: Request) -> Iterator[Item]:
    for place, line in source.numbered():
        yield Record(line, place=place)


def write(records: Iterable[Record], folder: Path) -> None:
    for number, record in enumerate(records, 1):
        write_document(folder, record, number, ".txt")
