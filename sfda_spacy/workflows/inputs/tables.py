"""The cells of a table that `find` or its page wrote, however a spreadsheet has saved it since."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.formats.fields.columns import as_string, key
from sfda_spacy.formats.files.detection import by_name
from sfda_spacy.formats.files.sources import BOM, Source, open_source
from sfda_spacy.formats.rows import Rows
from sfda_spacy.formats.tabular import delimited, excel, parquet, results
from sfda_spacy.formats.tabular.rows import TableRow, plain_cell

# Each cell as text, by its column's name without letter case and punctuation.
Cells = tuple[Place, dict[str, str]] | RecordError

# Other labelled data may have a sentence, a mention and a status too, but none of these sets.
_SIGNS = (
    {"startinsentence"},
    {"foundstatus"},
    {"nmentions", "concept"},
    {"noteid", "concept", "status", "cue", "sentence"},
)
_READ = {"status", "concept", "mention", "sentence", "checked"}
_TABLES = (None, "text", "csv", "tsv", "xlsx", "parquet", "jsonl")
_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 10


def found_rows(data: Path | Rows) -> Iterator[Cells]:
    """Nothing, if this is no such table."""
    if isinstance(data, Rows):
        numbered = enumerate(data.read(), 1)
        yield from _objects((Place(f"{data}, row {number}"), row) for number, row in numbered)
    elif data.is_file() and by_name(data) in _TABLES:
        with open_source(data, None) as source:
            yield from _file_rows(source)


def _file_rows(source: Source) -> Iterator[Cells]:
    if source.start.startswith(b"PK\x03\x04"):
        with source.seekable() as file:
            for _, rows in excel.sheets_in(file, source.name):
                yield from _table(rows)
    elif source.start.startswith(b"PAR1"):
        body = parquet.rows_of(source)
        place, columns = next(body)
        yield from _table(chain([(place, [name for name, _ in columns])], body))
    elif source.start.startswith(b"x\x9c"):
        return
    elif "".join(source.head[:_ROWS_ABOVE_HEADER]).lstrip(BOM).lstrip().startswith("{"):
        yield from _objects((place, _parsed(line)) for place, line in source.numbered())
    else:
        for line in [line for line in source.head if line.strip()][:_ROWS_ABOVE_HEADER]:
            separator = max(_SEPARATORS, key=line.count)
            names = line[:10_000].split(separator)
            if _is_found(names, source.name):
                is_spaced = all(name.startswith(" ") for name in names[1:])
                rows = delimited.rows_of(source.lines(), source.name, separator, is_spaced)
                yield from _table(rows, is_delimited=True)
                return


def _parsed(line: str) -> Any:
    try:
        return json.loads(line.lstrip(BOM), strict=False)
    except (ValueError, RecursionError):
        return None


def _objects(objects: Iterator[tuple[Place, Any]]) -> Iterator[Cells]:
    first = next(objects, None)
    if first and isinstance(first[1], Mapping) and _is_found(first[1], first[0].file):
        for place, row in chain([first], objects):
            if isinstance(row, Mapping):
                yield place, {key(str(name)): _text(cell) for name, cell in row.items()}
            else:
                yield RecordError(place, "not a JSON object. Check its quotes and commas.")


def _table(rows: Iterator[TableRow], is_delimited: bool = False) -> Iterator[Cells]:
    for header in islice(rows, _ROWS_ABOVE_HEADER):
        if not isinstance(header, RecordError) and _is_found(header[1], header[0].file):
            break
    else:
        return
    names = [key(as_string(cell)) for cell in header[1]]
    for name in _READ:
        if names.count(name) > 1:
            raise SfdaError(f'{header[0]}: two columns are named "{name}". Rename one.')
    width = max(index for index, name in enumerate(names) if name) + 1
    for row in rows:
        if isinstance(row, RecordError):
            yield row
            continue
        cells = list(map(_text, row[1]))
        # A column that was added by hand may end early, but other cells must not have slipped.
        if is_delimited and (len(cells) < width - 1 or "".join(cells[len(names) :]).strip()):
            cause = f"the row has {len(cells)} cells and the header has {width}."
            yield RecordError(row[0], f"{cause} Put text that holds separators in double quotes.")
        elif cells != list(map(_text, header[1])):
            cells = list(map(results.undefused, cells)) if is_delimited else cells
            yield row[0], dict(zip(names, cells + [""] * len(names), strict=False))


def _text(cell: Any) -> str:
    return as_string(plain_cell(cell))


def _is_found(header: Iterable[Any], file: str) -> bool:
    names = [key(as_string(name)[:200]) for name in header]
    stems = {found[1] for name in names if (found := re.fullmatch("(.+)latest", name))}
    is_wide = any(f"{stem}firstdate" in names for stem in stems)
    if is_wide or {"notenlpid", "lexicalvariant"} <= set(names):
        raise SfdaError(
            f"{file}: this table lacks each mention's status and sentence, so it cannot give "
            "labels. Correct a table from `sfda find` without --wide or --format omop, or use "
            "its page: --output review.html."
        )
    return key(results.NUMBER) not in names and any(sign <= set(names) for sign in _SIGNS)
