"""Notes as a record system stores them: in numbered pieces, in versions, or marked as deleted."""

from __future__ import annotations

import pickle
import sqlite3
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, islice, pairwise
from typing import Any, NamedTuple

from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.formats.fields import columns
from sfda_spacy.formats.fields.checks import attempt, score
from sfda_spacy.formats.fields.columns import as_string
from sfda_spacy.formats.fields.dates import read_date
from sfda_spacy.formats.files.targets import scratch_database
from sfda_spacy.formats.options import ReadOptions
from sfda_spacy.formats.versions import Entry, Version

from .markup import is_rtf

_LINE = (
    *("line", "linenum", "lineno", "linenumber", "linenbr", "noteline", "lineseq", "textline"),
    "blobseqnum",
)
_NOTE = ("noteid", "docid", "documentid", "reportid", "orderprocid", "orderid", "eventid")
# Clarity's and Cerner's columns that grow with each version of a note, the surest first.
_VERSION = ("contactdatereal", "orddatereal", "notecsnid", "contactserialnum", "validuntildttm")
_TRUE = ("1", "y", "yes", "t", "true")
_DELETED = ("deleted", "inerror", "enteredinerror")
# The values that withdraw a note, by their column: MIMIC's, Clarity's and Cerner's.
_WITHDRAWN = {"iserror": _TRUE, "notestatusc": ("4",)} | dict.fromkeys(
    ("notestatus", "resultstatus", "resultstatusdisp"), _DELETED
)
_CERNER_END = "ocf_blob"
# No line of prose is this long, so a piece of this size may have filled its column.
_FULL_CELL = 250
_LONGEST_WORD = 40
_SAMPLE = 20


class _Columns(NamedTuple):
    line: str | None
    note: str | None
    version: list[str]
    patient: list[str]
    status: list[str]


@dataclass(frozen=True, slots=True)
class _Piece(Version):
    """A row that waits for the others of its `key`, which may be in another file."""

    key: Hashable = None
    found: Any = None


@lru_cache(maxsize=64)
def _columns(names: tuple[str, ...], id_column: str | None) -> _Columns:
    def found(*choices: str) -> list[str]:
        return [names[at] for choice in choices for at in columns.among(names, [choice])]

    notes = [
        name
        for name in found(*_NOTE, "notecsnid")
        if not id_column or columns.key(name) == columns.key(id_column)
    ]
    line, note = next(iter(found(*_LINE)), None), next(iter(notes), None)
    return _Columns(line, note, found(*_VERSION), found(*columns.PATIENT_NAMES), found(*_WITHDRAWN))


def stored_notes(entries: Iterable[Entry], options: ReadOptions) -> Iterator[Entry]:
    """Mark the rows of one file that are pieces or versions of notes, for `joined`."""
    entries = iter(entries)
    for first in entries:
        if not isinstance(first, Record):
            yield first
            continue
        line = None if first.layers else _columns(tuple(first.extra), options.id_column).line
        head = [first, *islice(entries, _SAMPLE if line else 0)]
        numbers = [_number(one.extra.get(line or "")) for one in head if isinstance(one, Record)]
        # A column of words is about another kind of line.
        is_numbered = numbers.count(None) * 2 <= len(numbers)
        last = None
        for entry in chain(head, entries):
            if not isinstance(entry, Record):
                yield entry
                continue
            found = _columns(tuple(entry.extra), options.id_column)
            if not (found.line or found.version or found.status):
                yield entry
            elif not (is_numbered and found.line) or entry.layers:
                yield from _versions([entry], entry, found)
            elif id := _id(entry, found):
                yield _piece(entry, id, found, first.place)
            elif id is None:
                yield _lost_id(entry)
            else:
                last, before = _number(entry.extra[found.line]), last
                if not found.note and last == 1 and before not in (None, 1):
                    raise SfdaError(
                        f'{entry.place}: "{line}" numbers the lines of notes, but no column says '
                        "which note a line belongs to. Name it with --id-column."
                    )
                yield from _versions([entry], entry, found)


def _number(cell: Any) -> int | None:
    number = score(as_string(cell).replace(",", "."))
    return int(number) if number is not None and number.is_integer() else None


def _id(row: Record, found: _Columns) -> str | None:
    return columns.identifier(row.extra[found.note] if found.note else row.id)


def _lost_id(row: Record) -> RecordError:
    return RecordError(row.place or Place("input"), f"the note's id {columns.LOST_DIGITS}")


def _values(row: Record, names: list[str]) -> tuple[str | None, ...]:
    return tuple(columns.identifier(row.extra[name]) for name in names)


def _piece(row: Record, id: str, found: _Columns, start: Place | None) -> _Piece:
    """Pieces are never joined across patients or versions. A plain "id" counts in its file only."""
    key = id, _values(row, found.patient), _rank(row, found), None if found.note else str(start)
    return _Piece(replace(row, id=id), key=key, found=found)


def _rank(row: Record, found: _Columns) -> tuple[tuple[float, str], ...]:
    """Versions are numbered, or in Cerner dated."""

    def value(cell: Any) -> tuple[float, str]:
        if (number := score(as_string(cell).replace(",", "."))) is not None:
            return number, ""
        reading, clock = read_date(cell)
        return 0.0, f"{reading.month_first or reading.day_first or ''}{clock or ''}"

    return tuple(value(row.extra[name]) for name in found.version)


def _versions(rows: list[Record], note: Record, found: _Columns) -> Iterator[Entry]:
    """The note that was made of `rows`, with what they say of its standing."""
    withdrawn = any(
        columns.key(columns.identifier(row.extra[name]) or "") in _WITHDRAWN[columns.key(name)]
        for row in rows
        for name in found.status
        if name in row.extra
    )
    id = _id(note, found) if found.note and found.version else ""
    if id is None:
        yield _lost_id(note)
    elif id:
        names, rank = (("row", id, _values(note, found.patient)),), _rank(note, found)
        # The claim ranks just below the note, so that all the rows of the latest version stand.
        yield Version(None, replaces=names, rank=(rank, 0), is_row=True)
        yield Version(note, names, rank=(rank, 1), withdrawn=withdrawn, is_row=True)
    elif withdrawn or note is not rows[0]:
        yield Version(note, withdrawn=withdrawn, is_row=True)
    else:
        yield note


def joined(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Pieces come in any order, so they wait in a nameless database, which spills to disk."""
    entries = iter(entries)
    for entry in entries:
        if not isinstance(entry, _Piece):
            yield entry
            continue
        with scratch_database() as db:
            yield from _gathered(chain([entry], entries), db)


def _gathered(entries: Iterable[Entry], db: sqlite3.Connection) -> Iterator[Entry]:
    db.execute("CREATE TABLE pieces (note TEXT, line REAL, chars INT, bytes INT, piece BLOB)")
    for entry in entries:
        if isinstance(entry, _Piece) and isinstance(row := entry.note, Record):
            line = score(_number(row.extra[entry.found.line]))
            cells = ascii(entry.key), line, *_sizes(row.text), pickle.dumps(entry)
            db.execute("INSERT INTO pieces VALUES (?, ?, ?, ?, ?)", cells)
        else:
            yield entry
    db.execute("CREATE INDEX notes ON pieces (note, line, chars, bytes)")
    width, gaps = _Width(db), 0
    for (key,) in db.execute("SELECT note FROM pieces GROUP BY note ORDER BY min(rowid)"):
        stored = db.execute("SELECT piece FROM pieces WHERE note = ? ORDER BY rowid", (key,))
        pieces = [pickle.loads(piece) for (piece,) in stored]
        rows, found = [piece.note for piece in pieces], pieces[0].found
        lines = attempt(_numbered, pieces) if len(rows) > 1 else {1: rows[0]}
        if isinstance(lines, RecordError):
            yield lines
        else:
            gaps += max(lines) - min(lines) >= len(lines)
            yield from _versions(rows, _note(lines, width), found)
    if gaps:
        warn(f"{gaps:,} notes lack some of their lines: the lines' numbers have gaps.")


def _numbered(pieces: list[Any]) -> dict[int, Record]:
    lines: dict[int, Record] = {}
    for piece in pieces:
        row, line = piece.note, piece.found.line
        place = row.place or Place("input")
        if (number := _number(row.extra[line])) is None:
            raise RecordError(place, f'"{line}" is not a whole number, so the note has no order.')
        if lines.setdefault(number, row).text != row.text:
            raise RecordError(
                place,
                f'an earlier row has the same id and "{line}", and another text. Name the column '
                f'that tells the notes apart with --id-column, or rename "{line}".',
            )
    return dict(sorted(lines.items()))


def _sizes(text: str) -> tuple[int, int]:
    return len(text), len(text.encode(errors="replace"))


class _Width:
    """How a table's notes were cut: between words, or anywhere at one size in characters or bytes.

    Cuts between words leave pieces of many sizes, so few of them fill the column exactly.
    """

    def __init__(self, db: sqlite3.Connection) -> None:
        self.counts: list[Counter[int]] = [Counter(), Counter()]
        before_seams = """SELECT chars, bytes FROM pieces AS one
            WHERE line < (SELECT max(line) FROM pieces WHERE note = one.note)"""
        pairs = Counter(db.execute(before_seams))
        for (chars, size), count in pairs.items():
            self.counts[0][chars] += count
            self.counts[1][size] += count
        self.longest = db.execute("SELECT max(chars), max(bytes) FROM pieces").fetchone()
        self.peaks = [max(counts.values(), default=0) for counts in self.counts]
        self.knows_unit = any(
            chars != size and (self._is_full(chars, 0) or self._is_full(size, 1))
            for chars, size in pairs
        )

    def _is_full(self, size: int, unit: int) -> bool:
        counts, near = self.counts[unit], range(size - _LONGEST_WORD, size + _LONGEST_WORD)
        # A piece that is one short may have lost a space at its end, and says nothing.
        others = sum(counts[one] for one in near if one not in (size - 1, size))
        # Columns have widths like 1950, 2000, 255 and 32768.
        is_usual = size == self.longest[unit] and (size % 50 == 0 or size % 256 in (0, 254, 255))
        is_peak = counts[size] > others and self.peaks[unit] == max(self.peaks)
        return size >= _FULL_CELL and is_peak and (is_usual or counts[size] > 3)

    def seam(self, above: str, below: str) -> str:
        chars, size = _sizes(above)
        # A cut by bytes stops short of a character that would not fit.
        slack = _sizes(below[:1])[1]
        # Until a piece shows otherwise, the table's encoding may be longer than UTF-8.
        reach = range(size, size + slack + (0 if self.knows_unit else min(size - chars, 3)))
        if above[-1:].isspace() or below[:1].isspace() or self._is_full(chars, 0):
            return ""
        if any(self._is_full(one, 1) for one in reach):
            return ""
        return " " if size >= max(_FULL_CELL, self.longest[0] - _LONGEST_WORD) else "\n"


def _note(lines: dict[int, Record], width: _Width) -> Record:
    first, *_ = rows = list(lines.values())
    sizes = [len(row.text) for row in rows[:-1]]
    # Pieces of one size, or of markup, were cut anywhere.
    is_cut = is_rtf(first.text) or (len(sizes) > 2 and len(set(sizes)) == 1)
    texts = [first.text]
    for (above, one), (below, other) in pairwise(lines.items()):
        seam = "" if is_cut else width.seam(one.text, other.text)
        texts += ["\n\n" if below > above + 1 else seam, other.text]
    # A JSON key that held the text holds only its first line.
    extra = {k: v for k, v in first.extra.items() if len(rows) == 1 or v is not first.text}
    text = "".join(part.rstrip("\0").removesuffix(_CERNER_END) for part in texts)
    return replace(first, text=text, extra=extra)
