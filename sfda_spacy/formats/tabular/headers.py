"""Finding a table's header, and what each of its columns holds."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import Place, SfdaError
from sfda_spacy.formats.annotated.marked import MARKER
from sfda_spacy.formats.fields import columns
from sfda_spacy.formats.fields.checks import is_offset
from sfda_spacy.formats.fields.columns import as_string
from sfda_spacy.formats.fields.labels import is_label
from sfda_spacy.formats.layers import paired
from sfda_spacy.formats.options import ReadOptions

Cells = Sequence[Any]
_NEGATION = ("negated", "isnegated", "negation", "gold", "goldlabel")
_START = ("start", "startchar", "charstart", "startoffset", "spanstart", "mentionstart", "begin")
_END = ("end", "endchar", "charend", "endoffset", "spanend", "mentionend", "stop")
_MENTION = ("mention", "mentiontext")
_PERHAPS_MENTION = ("concept", "entity", "entitytext", "term", "finding", "span", "spantext")
_DATE = re.compile(r"\d[-/:]\d|\d\.\d+\.\d|[A-Za-z]{3}|^\d{8}")
_COMMON_NAME = re.compile(r"(?i)\w+_\w+|id|mrn|date|time|label|type|author|text|notes?|comments?")


@dataclass(frozen=True, slots=True)
class Layout:
    """The position of each column that means something to us."""

    names: list[str]
    text: int
    id: int | None
    start: int | None
    end: int | None
    mention: int | None
    negated: int | None
    label: int | None


def names_in(cells: Cells) -> list[str]:
    return [as_string(cell).strip().lstrip("\ufeff") for cell in cells]


def filled(cells: Cells) -> int:
    return sum(1 for cell in cells if as_string(cell).strip())


def find_header(rows: Sequence[Cells], options: ReadOptions, pairs: bool = True) -> int | None:
    """The first row that names a text column, unless it is only a title above a wider one."""
    best, best_width, widest = None, 0, 0
    for index, cells in enumerate(rows):
        names, width = names_in(cells), filled(cells)
        if best is not None and width <= best_width and _is_surely_header(rows[best], options):
            # Data, though a column of formats or channels may say "text".
            break
        certain = width > 1 and bool(columns.named(names, options.text_column or "text"))
        # A row of data can hold the word "note" too, but is no wider than the header above it.
        if not widest or not any(is_offset(name) for name in names):
            if certain:
                return index
            if width > widest and columns.text_columns(names, options.text_column):
                best, best_width = index, width
        widest = max(widest, width)
        if best_width > 1 and width == best_width and index != best:
            break
    if best is None and pairs and not options.text_column:
        return next((at for at, cells in enumerate(rows) if paired(names_in(cells))), None)
    return best


def _is_surely_header(cells: Cells, options: ReadOptions) -> bool:
    """Whether a row with a text column has another name that no title would have."""
    names = names_in(cells)
    texts = columns.text_columns(names, options.text_column)
    others = [name for index, name in enumerate(names) if index not in texts]
    if any(re.search(r"\d{3}", name) for name in others):
        return False
    return bool(columns.id_columns(others, options.id_column)) or any(
        map(_COMMON_NAME.fullmatch, others)
    )


def is_data(rows: Sequence[Cells], options: ReadOptions) -> bool:
    """Whether the first row is no header, though one of its cells is a word such as "Note"."""
    names = names_in(rows[0])
    texts = columns.text_columns(names, options.text_column)
    if options.text_column or not texts or filled(names) == 1 or columns.are_names(names):
        return False
    words = [
        max(len(as_string(cells[at]).split()) for cells in rows if at < len(cells))
        for at in range(len(names))
    ]
    own = words[texts[0]]
    # A header has no number for a name and no sentence, and notes are the longest cells.
    odd = any(re.fullmatch(r"[\d/:. -]+", name) for name in names)
    odd = odd or (own == 1 and names[texts[0]] != "text" and "_" not in names[texts[0]])
    has_sentence = len(names[words.index(max(words))].split()) > 2
    return (own <= 3 and odd) or (max(words) > own and (own <= 3 or has_sentence))


def no_text_column(
    rows: Sequence[Cells], name: str, options: ReadOptions, surely_names: bool = False
) -> SfdaError:
    names = names_in(max(rows, key=filled))
    return SfdaError(
        f'{name}: no column named "{options.text_column or "text"}".'
        f"{columns.listing(names, surely_names)} Name the column that holds the text with "
        "--text-column, or add a header row if there is none."
    )


def layout_of(header: Cells, sample: Sequence[Cells], place: Place, options: ReadOptions) -> Layout:
    names = names_in(header)
    sample = [cells for cells in sample if len(cells) >= len(names)]

    def first(found: list[int], fits: Callable[[Any, Cells], bool] | None = None) -> int | None:
        for index in found:
            rows = [cells for cells in sample if as_string(cells[index]).strip()]
            if not fits or sum(fits(cells[index], cells) for cells in rows) * 2 >= len(rows):
                return index
        return None

    def given(wanted: str, flag: str) -> int:
        if not (found := columns.named(names, wanted)):
            listed = columns.listing(names, columns.are_names(names))
            raise SfdaError(f'{place}: no column named "{wanted}".{listed} Check {flag}.')
        return found[0]

    def occurs(cell: Any, cells: Cells) -> bool:
        return as_string(cell).strip().casefold() in as_string(cells[text]).casefold()

    texts = columns.text_columns(names, options.text_column)
    if len(texts) > 1:
        raise SfdaError(
            f"{place}: several columns could hold the text."
            f"{columns.listing([names[index] for index in texts], True)} "
            "Name one with --text-column, and rename columns that have the same name."
        )
    text = texts[0]
    if options.id_column:
        ids = [given(options.id_column, "--id-column")]
    elif len(ids := columns.id_columns(names, None)) > 1:
        warn(f"{place}: several columns could be the id, so none is. Name one with --id-column.")

    # "start" and "end" are as often dates, and "label" the kind of a mention or a whole note.
    start = first(columns.among(names, _START), lambda cell, _: not _DATE.search(as_string(cell)))
    end = first(columns.among(names, _END), lambda cell, _: not _DATE.search(as_string(cell)))
    if start is None or end is None:
        start = end = None
    mention = first(columns.among(names, _MENTION))
    if mention is None:
        mention = first(columns.among(names, _PERHAPS_MENTION), occurs)
    label = first(columns.among(names, ["label"], ["labels"]))
    if options.label_column:
        negated: int | None = given(options.label_column, "--label-column")
    elif (negated := first(columns.among(names, _NEGATION))) is None and label is not None:
        negated = first([label], lambda cell, _: is_label(cell))
    marked = any(MARKER.search(as_string(cells[text])) for cells in sample)
    if start is None and mention is None and not marked:
        negated, label = negated if options.label_column else None, None
    id = ids[0] if len(ids) == 1 else None
    label = None if label == negated else label
    return Layout(_distinct(names), text, id, start, end, mention, negated, label)


def _distinct(names: Sequence[str]) -> list[str]:
    """Columns with a repeated name, or none, are told apart by their position."""
    result: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        name = name or f"{columns.UNNAMED}{number}"
        while name in result:
            name = f"{name}_{number}"
        result[name] = None
    return list(result)
