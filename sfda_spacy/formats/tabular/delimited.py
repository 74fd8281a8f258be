"""Tables saved as text: with separators, quoted or not, or aligned as SQL tools print them."""

from __future__ import annotations

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice, pairwise
from typing import IO, Any, NamedTuple

from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.formats.annotated import marked
from sfda_spacy.formats.fields import columns
from sfda_spacy.formats.files.sources import MAX_TEXT, Source
from sfda_spacy.formats.files.targets import as_text, plain_value
from sfda_spacy.formats.layers import NEGATION, SPANS
from sfda_spacy.formats.options import ReadOptions, Request
from sfda_spacy.formats.versions import Entry

from . import results
from .headers import filled, find_header, names_in
from .results import TableOf
from .rows import TableRow, cells_of
from .rows import read as read_table

_SEPARATORS = ",\t;|"
_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
LONGEST_ROW = 2 * MAX_TEXT
# Databases export these with no quoting, so a quote may be part of a note.
_OFTEN_UNQUOTED = "\t|"
# What sqlcmd, SQL*Plus and psql print below the header and below the last row.
_DECORATION = re.compile(
    r"\s*(?:\+?-{2,}(?:[-+|,;\s]*[-+])?|\(\d+ rows?(?: affected)?\)"
    r"|\d+ rows? (?:selected\.|in set.*)|\\\.|Completion time: \S+|Time: [\d.,]+ ms.*)\s*"
)
_RULE = re.compile(r"-+(?:\+-+)+|-+(?: +-+)+")
# SQL Server Management Studio cuts every cell here, unless it is told otherwise.
_SSMS_WIDTH = 256
_TITLE_LINES = 10
_CUT = (
    "the note {} line {}, across a line break that is not in quotes. Put text that holds line "
    "breaks in double quotes."
)
_BEGUN, _GOES_ON = _CUT.format("begins in the", "above"), _CUT.format("goes on in the", "below")
_NUMBER = int | float


def read(source: Source, request: Request, likely: str = ",") -> Iterator[Entry]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_ROW))
    lines = source.lines()
    if (rule := _rule_in(source.head, request.options)) is not None:
        rows = _aligned_rows(lines, source.name, source.head[rule - 1 : rule + 1], request.options)
        yield from read_table(rows, source.name, request, delimited=False, has_header=True)
        return
    if source.head and (hint := _HINT.fullmatch(source.head[0])) and hint[1] in _SEPARATORS:
        likely, lines = hint[1], chain(["\n"], islice(lines, 1, None))
    separator, spaced = _dialect(source, request.options, likely)
    rows = rows_of(
        lines, source.name, separator, spaced, _header(source, separator, spaced, request.options)
    )
    yield from read_table(rows, source.name, request, delimited=True)


def read_tsv(source: Source, request: Request) -> Iterator[Entry]:
    return read(source, request, "\t")


def _header(source: Source, separator: str, spaced: bool, options: ReadOptions) -> Header | None:
    rows = list(rows_of((line[:100_000] for line in source.head), source.name, separator, spaced))
    if (position := find_header(cells_of(rows), options)) is None:
        return None
    place, cells = rows[position]  # type: ignore[misc]
    names = names_in(cells)
    if results.KIND in names:
        return None
    text = next(iter(columns.text_columns(names, options.text_column)), 1)
    return Header(
        place.line or 0, len(names), text, columns.id_columns(names, options.id_column) == [0]
    )


def _dialect(source: Source, options: ReadOptions, likely: str) -> tuple[str, bool]:
    """The separator that gives the widest header, and whether a space follows each."""
    start = [line[:100_000] for line in source.head]

    first = cells_of(list(rows_of(start[:1], source.name, likely, False)))
    # Looking for a pair of texts, such as a premise and a hypothesis, imports every task.
    pairs = find_header(first, options, pairs=False) is None or filled(first[0]) < 2

    def fit(separator: str) -> tuple[bool, int, bool]:
        rows = cells_of(list(rows_of(start, source.name, separator, False)))
        position = find_header(rows, options, pairs)
        header = rows[position or 0] if rows else ()
        spaced = len(header) > 1 and not header[0].startswith(" ")
        return (
            position is not None,
            filled(header),
            spaced and all(c[:1] == " " for c in header[1:]),
        )

    fits = {separator: fit(separator) for separator in likely + _SEPARATORS}
    best = max(fits, key=lambda separator: fits[separator][:2])
    return best, fits[best][2]


def write(
    records: Iterable[Any],
    stream: IO[bytes],
    separator: str = ",",
    table_of: TableOf = results.table_of,
) -> None:
    with table_of(records, stream) as (types, rows), as_text(stream) as file:
        writer = csv.writer(file, delimiter=separator)
        for row in chain([list(types)], rows):
            writer.writerow(map(_written, row))


def write_tsv(
    records: Iterable[Any], stream: IO[bytes], table_of: TableOf = results.table_of
) -> None:
    """The shared task's lines for records that have nothing more to them, else a table."""
    records = iter(records)
    first = next(records, None)
    records = chain([first] if first else [], records)
    bare = (
        table_of is results.table_of
        and first
        and first.id is None
        and first.layers.keys() <= {SPANS}
    )
    if first and bare and first.excerpt and not first.extra and _only_negated(first):
        marked.write(records, stream)
    else:
        write(records, stream, "\t", table_of)


def _only_negated(record: Record) -> bool:
    return all(span.attributes.keys() <= NEGATION.keys() for span in record.spans or ())


def _written(value: Any) -> Any:
    if value is None:
        return None
    if isinstance(value, str):
        return results.defuse(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    return value if isinstance(value, _NUMBER) else plain_value(value)


class Header(NamedTuple):
    line: int
    width: int
    text: int
    has_id_first: bool


def rows_of(
    lines: Iterable[str], name: str, separator: str, spaced: bool, header: Header | None = None
) -> Iterator[TableRow]:
    """Rows that are not empty, each with the line that it starts on."""
    rows = _split(lines, name, separator, spaced, header.width if header else 0)
    if header is None or header.width < 2 or 0 < header.text < header.width - 1:
        return (row for row, _ in rows)
    return _without_cut_notes(rows, header)


def _split(
    lines: Iterable[str], name: str, separator: str, spaced: bool, width: int
) -> Iterator[tuple[TableRow, str]]:
    """Each row, with its last line."""
    numbered = enumerate(lines, 1)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []
    size = 0

    def feed() -> Iterator[str]:
        nonlocal size
        while entry := again.popleft() if again else next(numbered, None):
            taken.append(entry)
            size += len(entry[1]) + 8
            if len(taken) == 2 and _are_two_rows(taken[0][1], entry[1], separator, width):
                raise csv.Error
            if size > LONGEST_ROW:
                raise SfdaError(
                    f"{Place(name, taken[0][0])}: the row is longer than the limit of "
                    f"{LONGEST_ROW:,} characters. Look for a quote that is not closed."
                )
            yield entry[1]

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, skipinitialspace=spaced, strict=True
            ):
                line = taken[-1][1]
                decorates = (
                    width > 1
                    and line[0] in "-+(0123456789\\CT"
                    and len(line) < 5000
                    and _DECORATION.fullmatch(line)
                )
                # In a table of one column, an empty note is written as two quotes.
                if (any(map(str.strip, cells)) or line.strip() == '""') and not decorates:
                    yield (Place(name, taken[0][0]), cells), line
                taken.clear()
                size = 0
            return
        except csv.Error:
            # An open quote swallows the rows after it, so they are read again.
            (number, line), *rest = taken
            again.extendleft(reversed(rest))
            taken.clear()
            size = 0
        place, cells = Place(name, number), line.rstrip("\r\n").split(separator)
        paired = line.count('"') % 2 == 0
        # A program that quotes ids has also quoted the note, and failed to double a quote in it.
        bare = len(cells) == width and not all(cell.startswith('"') for cell in cells)
        if (paired and separator == "\t") or (
            bare and (separator in _OFTEN_UNQUOTED or (paired and not line.rstrip().endswith('"')))
        ):
            yield (place, cells), ""
        else:
            cause = "a quote is not closed, or a quote inside quoted text is not doubled."
            yield RecordError(place, cause), ""


def _shape(cell: str) -> str:
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "9", cell[:100].rstrip("\r\n")))


def _are_two_rows(first: str, second: str, separator: str, width: int) -> bool:
    """Whether the line after an open quote is a row like the one before, not more of its note."""
    above, below = first.split(separator), second.split(separator)
    if separator not in _OFTEN_UNQUOTED or not len(above) == len(below) == width > 1:
        return False
    pairs = [(one, other) for one, other in zip(above, below, strict=True) if '"' not in one]
    alike = [other for one, other in pairs if _shape(one) == _shape(other)]
    if width == 2:
        # A quoted note may hold a numbered list, or a name and its value.
        return any(re.search(r"\d", cell) and cell.strip() != "1" for cell in alike)
    return len(alike) * 2 >= len(pairs) > 0


def _without_cut_notes(rows: Iterator[tuple[TableRow, str]], header: Header) -> Iterator[TableRow]:
    """With the text in an outer column, one part of a note that was cut in two has every cell."""
    held: tuple[Place, list[str]] | None = None
    is_cut = False
    for row, line in rows:
        if isinstance(row, RecordError) or (row[0].line or 0) <= header.line:
            yield from [held, row] if held else [row]
            held = None
            continue
        place, cells = row[0], list(row[1])
        if header.text == 0:
            is_tail = is_cut and len(cells) == header.width and not line.startswith('"')
            yield RecordError(place, _BEGUN) if is_tail else row
            is_cut = len(cells) < header.width
        elif held and _continues(held[1], cells, header):
            yield RecordError(place, _BEGUN)
            yield RecordError(held[0], _GOES_ON)
            held = None
        else:
            yield from [held] if held else []
            is_open = len(cells) == header.width and not line.rstrip().endswith('"')
            held = (place, cells) if is_open else None
            yield from [] if held else [row]
    yield from [held] if held else []


def _continues(above: list[str], cells: list[str], header: Header) -> bool:
    if len(cells) != header.width:
        return len(cells) == 1 or _shape(cells[0]) != _shape(above[0])
    return header.has_id_first and above[0].isdigit() and _shape(cells[0].strip()).startswith("a a")


def is_aligned(head: list[str], options: ReadOptions) -> bool:
    """Whether this is a query's result as a SQL tool prints it, not a note that holds a table."""
    rule = _rule_in(head, options)
    return rule is not None and columns.are_names(_names(*head[rule - 1 : rule + 1]), False)


def _rule_in(head: list[str], options: ReadOptions) -> int | None:
    """The line of dashes that shows the columns' widths, under a header with a text column."""
    for index, line in enumerate(head[1:_TITLE_LINES], 1):
        if _RULE.fullmatch(line.rstrip()):
            names = _names(head[index - 1], line)
            is_cut_up = any(separator in "".join(names) for separator in _SEPARATORS)
            return (
                index
                if columns.text_columns(names, options.text_column) and not is_cut_up
                else None
            )
    return None


def _spans(rule: str) -> list[tuple[int, int]]:
    return [dashes.span() for dashes in re.finditer("-+", rule)]


def _names(header: str, rule: str) -> list[str]:
    return [header[start:end].strip() for start, end in _spans(rule)]


def _aligned_rows(
    lines: Iterable[str], name: str, top: list[str], options: ReadOptions
) -> Iterator[TableRow]:
    header, rule = top
    names, spans = _names(header, rule), _spans(rule)
    body = (
        (Place(name, number), line)
        for number, line in dropwhile(lambda entry: entry[1] != rule, enumerate(lines, 1))
        if line != header
        and not (len(line) < 5000 and _DECORATION.fullmatch(line))
        and line != rule
    )
    yield Place(name), names
    if "+" in rule:
        yield from _psql_rows(body, spans)
    else:
        yield from _padded_rows(body, spans, columns.text_columns(names, options.text_column)[0])


def _psql_rows(
    lines: Iterable[tuple[Place, str]], spans: list[tuple[int, int]]
) -> Iterator[TableRow]:
    """A cell that goes on in the next line ends in "+" for a line break, or in "." for none."""
    from rich.cells import cell_len

    held: tuple[Place, list[list[str]]] | None = None
    for place, line in lines:
        if not line.strip():
            continue
        parts, cells = iter(line.rstrip("\r\n").split("|")), []
        for start, end in spans:
            cell = next(parts, "")
            # A bar that stands before the column's end is text.
            while cell_len(cell) < end - start and (more := next(parts, None)) is not None:
                cell += "|" + more
            cells.append(cell)
        if not cells[-2] or next(parts, None) is not None:
            yield RecordError(place, "the row's bars are not under the header's. Export it as CSV.")
            continue
        held, goes_on = held or (place, [[] for _ in spans]), False
        for texts, cell, (start, end) in zip(held[1], cells, spans, strict=True):
            mark = cell[-1] if cell_len(cell) == end - start else " "
            text = cell[1:].rstrip() if mark == " " else cell[1:-1]
            texts.append(text.rstrip().removesuffix("\\r") + "\n" if mark == "+" else text)
            goes_on |= mark != " "
        if not goes_on:
            yield held[0], ["".join(texts).strip() for texts in held[1]]
            held = None
    if held:
        yield RecordError(held[0], "the file ends inside this row. Export it again.")


def _padded_rows(
    lines: Iterable[tuple[Place, str]], spans: list[tuple[int, int]], text: int
) -> Iterator[TableRow]:
    """SSMS prints a note's line breaks as they are. SQL*Plus and SQLite keep it in its column."""
    (start, end), key = spans[text], slice(*spans[text == 0])
    is_last = text == len(spans) - 1

    def begins_row(line: str, first: str) -> bool:
        gaps = (line[left:right] for (_, left), (right, _) in pairwise(spans))
        cell, above = line[key].strip(), first[key].strip()
        alike = " " in above or " " not in cell
        has_id = cell == "NULL" or "9" in _shape(cell) or "9" not in _shape(above)
        return (
            bool(cell and alike and has_id and len(line) > spans[-1][0])
            and not "".join(gaps).strip()
        )

    def row(place: Place, held: list[str]) -> TableRow:
        first, *rest = held
        if any((line[:start] + line[end:]).strip() for line in rest):
            first, rest = "".join(held), []
        cells = [first[left:right] for left, right in spans[:-1]] + [first[spans[-1][0] :]]
        for part in (line[start:end] for line in rest):
            above = cells[text].rstrip()
            is_full = len(above.rpartition("\n")[2]) % (end - start) == 0
            cells[text] = above + ("" if is_full else "\n") + part
        if end - start == _SSMS_WIDTH == len(cells[text].rstrip()):
            cause = f"the tool that printed the note cut it at {_SSMS_WIDTH} characters."
            return RecordError(place, f"{cause} Export it as CSV.")
        return place, ["" if cell.strip() == "NULL" else cell.strip() for cell in cells]

    held: tuple[Place, list[str]] | None = None
    for place, line in lines:
        # Before its last column, a row is as long as the rule says, line breaks and all.
        is_open = held and not is_last and sum(map(len, held[1])) < end
        if held and (is_open or not begins_row(line, held[1][0])):
            held[1].append(line)
        elif line.strip():
            yield from [row(*held)] if held else []
            held = place, [line]
    yield from [row(*held)] if held else []
