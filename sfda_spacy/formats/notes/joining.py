"""Notes that are stored as numbered lines, as in Epic Clarity, joined into whole notes."""

from __future__ import annotations

import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain, islice, pairwise
from typing import Any

from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.formats.fields import columns
from sfda_spacy.formats.fields.checks import attempt, score
from sfda_spacy.formats.fields.columns import as_string
from sfda_spacy.formats.options import ReadOptions
from sfda_spacy.formats.versions import Entry

from .markup import is_rtf

_LINE = ("line", "linenum", "lineno", "linenumber", "linenbr", "noteline", "lineseq", "textline")
_NOTE = ("noteid", "docid", "documentid", "reportid", "orderprocid", "orderid", "notecsnid")
# Lines are never joined across patients, or across the versions of a note.
_APART = ("notecsnid", "contactdatereal", "contactserialnum", *columns.PATIENT_NAMES)
# No line of prose is this long, so a piece that fills the column was cut wherever it was full.
_FULL_CELL = 250
_SAMPLE = 20


def joined_lines(items: Iterable[Entry], options: ReadOptions) -> Iterator[Entry]:
    items = iter(items)
    for first in items:
        if not isinstance(first, Record):
            yield first
            continue
        names = list(first.extra)
        line = next((names[at] for at in columns.among(names, _LINE)), None)
        head = [first, *islice(items, 0 if line is None or first.layers else _SAMPLE)]
        numbers = [_number(one.extra.get(line or "")) for one in head if isinstance(one, Record)]
        rest = chain(head, items)
        note = [] if options.id_column else columns.among(names, *([name] for name in _NOTE))[:1]
        # A column of words is about another kind of line.
        if line is None or first.layers or numbers.count(None) * 2 > len(numbers):
            yield from rest
        elif note or first.id is not None:
            apart = [names[at] for at in columns.among(names, _APART)]
            yield from _gathered(rest, line, names[note[0]] if note else None, apart)
        else:
            yield from _without_ids(rest, line)


def _number(cell: Any) -> int | None:
    number = score(as_string(cell).replace(",", "."))
    return int(number) if number is not None and number.is_integer() else None


def _without_ids(items: Iterable[Entry], line: str) -> Iterator[Entry]:
    last = ""
    for item in items:
        if isinstance(item, Record):
            last, before = as_string(item.extra.get(line)).strip(), last
            if last == "1" and before not in ("", "1"):
                raise SfdaError(
                    f'{item.place}: "{line}" numbers the lines of notes, but no column says which '
                    "note a line belongs to. Name it with --id-column."
                )
        yield item


def _gathered(
    items: Iterable[Entry], line: str, note: str | None, apart: list[str]
) -> Iterator[Entry]:
    """Lines come in any order, so they wait in a nameless database, which spills to disk."""
    with closing(sqlite3.connect("", check_same_thread=False)) as db:
        db.execute("CREATE TABLE lines (note TEXT, record BLOB)")
        longest = gaps = 0
        for number, item in enumerate(items):
            if not isinstance(item, Record):
                yield item
                continue
            id = as_string(item.extra.get(note) if note else item.id).strip()
            others = [as_string(item.extra.get(name)).strip() for name in apart]
            key = ascii([id, *others] if id and not item.layers else number)
            item = item if item.id else replace(item, id=id or None)
            db.execute("INSERT INTO lines VALUES (?, ?)", (key, pickle.dumps(item)))
            longest = max(longest, len(item.text))
        db.execute("CREATE INDEX notes ON lines (note)")
        for (key,) in db.execute("SELECT note FROM lines GROUP BY note ORDER BY min(rowid)"):
            rows = db.execute("SELECT record FROM lines WHERE note = ? ORDER BY rowid", (key,))
            parts = [pickle.loads(record) for (record,) in rows]
            lines = attempt(_numbered, parts, line) if len(parts) > 1 else {1: parts[0]}
            if isinstance(lines, RecordError):
                yield lines
            else:
                gaps += max(lines) - min(lines) >= len(lines)
                yield _note(lines, longest)
    if gaps:
        warn(f'{gaps:,} notes lack some of their lines: their numbers in "{line}" have gaps.')


def _numbered(parts: list[Record], line: str) -> dict[int, Record]:
    lines: dict[int, Record] = {}
    for part in parts:
        place = part.place or Place("input")
        if (number := _number(part.extra.get(line))) is None:
            raise RecordError(place, f'"{line}" is not a whole number, so the note has no order.')
        if lines.setdefault(number, part).text != part.text:
            raise RecordError(
                place,
                f'an earlier row has the same id and "{line}", and another text. Name the column '
                f'that tells the notes apart with --id-column, or rename "{line}".',
            )
    return dict(sorted(lines.items()))


def _note(lines: dict[int, Record], longest: int) -> Record:
    first, *_ = records = list(lines.values())
    widths = [len(record.text) for record in records[:-1]]
    # Pieces of one width, or of markup, were cut anywhere. Others end where a line ended.
    cut = is_rtf(first.text) or (len(widths) > 2 and len(set(widths)) == 1)
    texts = [first.text]
    for (above, one), (below, other) in pairwise(lines.items()):
        spaced = one.text[-1:].isspace() or other.text[:1].isspace()
        glued = cut or spaced or len(one.text) == longest >= _FULL_CELL
        texts += ["\n\n" if below > above + 1 else "" if glued else "\n", other.text]
    # A JSON key that held the text holds only its first line.
    extra = {k: v for k, v in first.extra.items() if len(records) == 1 or v is not first.text}
    return replace(first, text="".join(texts), extra=extra)
