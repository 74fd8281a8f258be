"""One way out for every output."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from sfda_spacy.core.errors import SfdaError, suggest
from sfda_spacy.core.records import Record

from .annotated import anafora, brat, conll, display, marked
from .files.detection import ENDINGS
from .files.sources import split_ending
from .files.targets import open_target, write_texts
from .notes.saved import as_saved
from .records import jsonl, packing
from .tabular import delimited, excel, parquet, results

_FILE_WRITERS: dict[str, Callable[..., object]] = {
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
    # The same without SCATE's properties, which `annotate` adds to the first.
    "anafora-spans": anafora.write,
    "brat": brat.write,
    "text": write_texts,
}
FOLDER_FORMATS = frozenset(_FOLDER_WRITERS)
OUTPUT_FORMATS = (*_FILE_WRITERS, *_FOLDER_WRITERS)
_ENDINGS = {
    end: name
    for end, name in ENDINGS.items()
    if name in _FILE_WRITERS and end not in (".json", ".xlsm", ".psv")
} | {".labels": "semeval"}
_TABLES = ("csv", "tsv", "xlsx", "parquet")
_NEVER_PACKED = {"xlsx", "parquet", "spacy", *FOLDER_FORMATS}


def output_format(path: str | Path, given: str | None = None, compact: bool = False) -> str:
    """The format for `write_records`: `given`, or else the one that the ending stands for.

    It ends in ".gz" if the path does, because the temporary name that is written to may not.
    """
    path = Path(path)
    format = given.strip().lower() if given else _ENDINGS.get(split_ending(path)[1])
    if format is None and str(path) == "-":
        return "jsonl"
    if format is None:
        raise SfdaError(
            f"{path}: the ending does not say which format to write. End the name in .jsonl, .csv "
            f"or .spacy, or pass --format with one of: {', '.join(OUTPUT_FORMATS)}."
        )
    format = format.removesuffix(".gz")
    _check(format, compact)
    if format in FOLDER_FORMATS and str(path) == "-":
        raise SfdaError(f"The {format} format is a folder, which standard output cannot take.")
    if not path.name.strip().lower().endswith(".gz"):
        return format
    if format in _NEVER_PACKED:
        raise SfdaError(f"{path}: the {format} format cannot be gzipped. Leave out .gz.")
    return format + ".gz"


def _check(format: str, compact: bool) -> None:
    if format not in OUTPUT_FORMATS:
        raise SfdaError(f'There is no output format "{format}". {suggest(format, OUTPUT_FORMATS)}')
    if compact and format not in _TABLES:
        raise SfdaError(
            f"--compact is for tables, not {format}. Write one of: {', '.join(_TABLES)}."
        )


def write_records(records: Iterable[Record], path: Path, format: str, compact: bool = False) -> int:
    """Write records to a file or folder, and return how many there were.

    A `compact` table has each span's sentence in place of the whole note.
    """
    name = format.removesuffix(".gz")
    _check(name, compact)
    if name in FOLDER_FORMATS:
        counted = _Counted(map(as_saved, records))
        Path(path).mkdir(parents=True, exist_ok=True)
        _FOLDER_WRITERS[name](counted, Path(path))
        return counted.count
    if not compact:
        return _write(records, path, format, _FILE_WRITERS[name])
    table_of = partial(results.table_of, compact=True)
    return _write(records, path, format, partial(_FILE_WRITERS[name], table_of=table_of))


def write_rows(
    rows: Iterable[Mapping[str, Any]], path: Path, format: str, names: Sequence[str] = ()
) -> int:
    """Write any rows as a table or as JSONL, and return how many there were.

    A table begins with the columns in `names`, also if it has no rows.
    """
    if (name := format.removesuffix(".gz")) == "jsonl":
        return _write(rows, path, format, jsonl.write_objects)
    if name not in _TABLES:
        raise SfdaError(
            f"Rows cannot be written as {name}. Write one of: jsonl, {', '.join(_TABLES)}."
        )
    return _write(
        rows,
        path,
        format,
        partial(_FILE_WRITERS[name], table_of=partial(results.table_of_rows, names=names)),
    )


def _write(items: Iterable[Any], path: Path, format: str, write: Callable[..., object]) -> int:
    counted, path = _Counted(items), Path(path)
    with open_target(path, format.endswith(".gz") or path.suffix.lower() == ".gz") as stream:
        write(counted, stream)
    return counted.count


class _Counted:
    def __init__(self, items: Iterable[Any]) -> None:
        self.items, self.count = items, 0

    def __iter__(self) -> Iterator[Any]:
        for item in self.items:
            self.count += 1
            yield item
