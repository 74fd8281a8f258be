"""A row of a sheet, and the key that ties it to its text and to how it was chosen.

A key holds no words of the text, so that what a person sees in a sheet is all there is.
"""

from __future__ import annotations

import base64
import hashlib
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from sfda_spacy.about import FORMAT_VERSIONS
from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.records import Offsets
from sfda_spacy.formats.files.sources import BOM, Source, open_source
from sfda_spacy.formats.tabular import delimited, excel
from sfda_spacy.formats.tabular.rows import TableRow
from sfda_spacy.storage import check_version

ITEM, KEY = "sfda_item", "sfda_key"
ITEMS_PAGE, GUIDE_PAGE = "Items", "How to label"
OPEN, CLOSE = "[[", "]]"
# What spreadsheets change or refuse. A cell shows one space, and the key has what was there.
GAP = re.compile(r"(?:[\s\x00-\x1f\x7f\ufeff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}))+")
_KEY = re.compile(r"v(\d{1,9}):([\w=-]+)")
_LONGEST_KEY = 1_000_000

Entity = tuple[int, int, str]


@dataclass(frozen=True)
class Question:
    """`span` is the mention, if any. `audit` is the row's place in an audit's design."""

    number: int
    task: str
    strategy: str
    text: str
    span: Offsets | None = None
    suggestion: tuple[Entity, ...] = ()
    audit: dict[str, Any] | None = None
    id: str | None = None

    @property
    def marked(self) -> str:
        if self.span is None:
            return self.text
        start, end = self.span
        return f"{self.text[:start]}{OPEN}{self.text[start:end]}{CLOSE}{self.text[end:]}"

    @property
    def key(self) -> str:
        gaps = {n: gap for n, gap in enumerate(_gaps(self.marked)) if gap != " "}
        fields = {name: value for name, value in vars(self).items() if name not in ("text", "id")}
        packed = json.dumps(fields | {"gaps": gaps, "digest": digest(self.text)}).encode()
        letters = base64.urlsafe_b64encode(zlib.compress(packed)).decode()
        return f"v{FORMAT_VERSIONS['sheet']}:{letters}"


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:12]


def displayed(text: str) -> str:
    return GAP.sub(" ", text).strip()


def question_of(key: object, texts: list[str], place: Place, *, exact: bool) -> Question:
    """The question whose text is one of `texts`: as it was if `exact`, else as a cell shows it."""
    fields = _unpacked(key, place)
    gaps, wanted = fields.pop("gaps"), fields.pop("digest")
    fields["span"] = span = fields["span"] and tuple(fields["span"])
    fields["suggestion"] = tuple(map(tuple, fields["suggestion"]))
    for text in texts:
        if not exact:
            words = [*displayed(text).split(" "), ""]
            text = "".join(gaps.get(str(n), " ") + word for n, word in enumerate(words))
            if span:
                start, end = span[0], span[1] + len(OPEN)
                if not (text.startswith(OPEN, start) and text.startswith(CLOSE, end)):
                    continue
                text = text[:start] + text[start + len(OPEN) : end] + text[end + len(CLOSE) :]
        if digest(text) == wanted:
            return Question(text=text, **fields)
    # Excel's plain "CSV" puts "?" for the characters that its encoding lacks.
    recoded = not exact and ("?" in texts[0] or not texts[0].isascii())
    other = 'was not saved as "CSV UTF-8"' if recoded else "no longer stands beside its key"
    raise RecordError(
        place,
        f"the text was edited, or {other}. Undo that, or copy the cell from a new sheet: the same "
        "`sfda query` command writes the same rows.",
    )


def _gaps(text: str) -> list[str]:
    """What stands before each word, and after the last."""
    found = list(GAP.finditer(text))
    first = [] if found and found[0].start() == 0 else [""]
    last = [] if found and found[-1].end() == len(text) else [""]
    return [*first, *(gap.group() for gap in found), *last]


def _unpacked(key: object, place: Place) -> dict[str, Any]:
    match = _KEY.fullmatch(str(key).strip())
    if match and int(match[1]):
        check_version("sheet", int(match[1]), place)
    try:
        unpacker = zlib.decompressobj()
        packed = base64.urlsafe_b64decode(match[2] if match else "")
        fields = json.loads(unpacker.decompress(packed, _LONGEST_KEY))
        names = {*Question.__annotations__, "gaps", "digest"} - {"text", "id"}
        if unpacker.eof and isinstance(fields, dict) and fields.keys() == names:
            return fields
    except (ValueError, zlib.error):
        pass
    raise RecordError(
        place,
        f"{KEY} is missing or was edited. Undo that, or copy it from a new sheet: the same "
        "`sfda query` command writes the same rows.",
    )


_HEADER = re.compile(rf'(?:^|[,;\t])"?(?:{ITEM}|{KEY})"?(?:[,;\t]|$)', re.IGNORECASE)
_JSON_KEY = re.compile(rf'(?<!\\)"(?:{ITEM}|{KEY})"\s*:')
_ROWS_ABOVE_HEADER = 10


class SheetRow(NamedTuple):
    place: Place
    fields: dict[str, Any]
    is_json: bool


def sheet_rows(path: Path) -> list[SheetRow | RecordError] | None:
    """None if the file is not a sheet."""
    if not path.is_file():
        return None
    with open_source(path, None) as source:
        if source.start.startswith(b"PK\x03\x04"):
            with source.seekable() as file:
                pages = excel.open_book(file, source.name).worksheets
                tables = [_table(excel.rows_of(page, source.name)) for page in pages]
            found = [table for table in tables if table is not None]
            if not found and {ITEMS_PAGE, GUIDE_PAGE} <= {page.title for page in pages}:
                raise _missing(KEY, Place(f"{source.name}, row 1"))
            return [row for table in found for row in table] if found else None
        if source.start.startswith((b"PAR1", b"x\x9c")):
            return None
        if any(_JSON_KEY.search(line) for line in source.head):
            return list(_objects(source))
        for line in source.head[:_ROWS_ABOVE_HEADER]:
            if _HEADER.search(line.strip()):
                separator = max(",;\t", key=line.count)
                return _table(delimited.rows_of(source.lines(), source.name, separator, False))
    return None


def _objects(source: Source) -> Iterator[SheetRow | RecordError]:
    for place, line in source.numbered():
        try:
            fields = json.loads(line.lstrip(BOM), strict=False)
        except (ValueError, RecursionError):
            fields = None
        if isinstance(fields, dict):
            yield SheetRow(place, fields, True)
        else:
            yield RecordError(place, "not a JSON object. Check its quotes, commas and brackets.")


def _table(rows: Iterable[TableRow]) -> list[SheetRow | RecordError] | None:
    names: list[str] = []
    found: list[SheetRow | RecordError] = []
    for count, row in enumerate(rows):
        if isinstance(row, RecordError):
            found.append(row)
            continue
        place, cells = Place(f"{row[0].file}, row {row[0].line}"), row[1]
        words = [str(cell).strip().lower() for cell in cells]
        if ITEM in words or KEY in words:
            names = _checked(words, place)
        elif names:
            padded = [*cells, *[None] * len(names)]
            found.append(SheetRow(place, dict(zip(names, padded, strict=False)), False))
        elif count >= _ROWS_ABOVE_HEADER:
            break
    return found if names else None


def _checked(names: list[str], place: Place) -> list[str]:
    for name in ("text", "label", KEY):
        if name not in names:
            raise _missing(name, place)
        if names.count(name) > 1:
            raise SfdaError(f'{place}: two columns are named "{name}". Rename one.')
    return names


def _missing(column: str, place: Place) -> SfdaError:
    return SfdaError(
        f'{place}: the column "{column}" is missing. Put it back, or copy it from a new sheet: '
        "the same `sfda query` command writes the same rows."
    )
