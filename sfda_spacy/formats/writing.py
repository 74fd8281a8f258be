"""One way out for every output."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO

from sfda_spacy.core.errors import SfdaError, suggest
from sfda_spacy.core.records import Record

from .annotated import anafora, brat, conll, display, marked
from .files.detection import ENDINGS
from .files.sources import split_ending
from .files.targets import open_target
from .notes import plain
from .records import jsonl, packing
from .tabular import delimited, excel, parquet

_FILE_WRITERS: dict[str, Callable[[Iterable[Record], IO[bytes]], object]] = {
    "jsonl": jsonl.write,
    "csv": delimited.write,
    "tsv": delimited.write_tsv,
    "xlsx": excel.write,
    "parquet": parquet.write,
    "marked": marked.write,
    "semeval": marked.write_labels,
    "spacy": packing.write,
    "conll": conll.write,
    "html": display.write,
}
_FOLDER_WRITERS: dict[str, Callable[[Iterable[Record], Path], None]] = {
    "anafora": anafora.write,
    "brat": brat.write,
    "text": plain.write,
}
FOLDER_FORMATS = frozenset(_FOLDER_WRITERS)
OUTPUT_FORMATS = (*_FILE_WRITERS, *_FOLDER_WRITERS)
_ENDINGS = {
    end: name
    for end, name in ENDINGS.items()
    if name in _FILE_WRITERS and end not in (".json", ".xlsm")
} | {".labels": "semeval", ".html": "html"}
_NEVER_PACKED = {"xlsx", "parquet", "spacy", *FOLDER_FORMATS}


def output_format(path: str | Path, given: str | None = None) -> str:
    """The format for `write_records`: `given`, or else the one that the ending stands for.

    It ends in ".gz" if the path does, because the temporary name that is written to may not.
    """
    path = Path(path)
    format = given.strip().lower() if given else _ENDINGS.get(split_ending(path)[1])
    if format is None:
        raise SfdaError(
            f"{path}: the ending does not say which format to write. End the name in .jsonl, .csv "
            f"or .spacy, or pass --format with one of: {', '.join(OUTPUT_FORMATS)}."
        )
    format = format.removesuffix(".gz")
    _check_known(format)
    if not path.name.strip().lower().endswith(".gz"):
        return format
    if format in _NEVER_PACKED:
        raise SfdaError(f"{path}: the {format} format cannot be gzipped. Leave out .gz.")
    return format + ".gz"


def writable(records: Iterable[Record], format: str) -> Iterable[Record]:
    """The records, with an error at the first whose text the format cannot hold."""
    return excel.fitting(records) if format == "xlsx" else records


def write_records(records: Iterable[Record], path: Path, format: str) -> int:
    """Write records to a file or folder, and return how many there were."""
    path, name, count = Path(path), format.removesuffix(".gz"), 0
    _check_known(name)

    def counted() -> Iterator[Record]:
        nonlocal count
        for record in records:
            count += 1
            yield record

    if name in FOLDER_FORMATS:
        path.mkdir(parents=True, exist_ok=True)
        _FOLDER_WRITERS[name](counted(), path)
    else:
        with open_target(path, name != format or path.suffix.lower() == ".gz") as stream:
            _FILE_WRITERS[name](counted(), stream)
    return count


def _check_known(format: str) -> None:
    if format not in OUTPUT_FORMATS:
        raise SfdaError(f'There is no output format "{format}". {suggest(format, OUTPUT_FORMATS)}')
