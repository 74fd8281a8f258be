"""Term lists: one term a line, a table with the columns `term` and `concept`, or a vocabulary."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.records import OMOP, Record, Term
from sfda_spacy.formats.notes.saved import without_markup

from .fields import columns
from .files.sources import MAX_LINE, Source, split_ending
from .records.jsonl import parse_json
from .tabular import delimited, excel
from .tabular.results import undefused
from .vocabularies import concepts, layouts, lists, medspacy
from .vocabularies.concepts import LONGEST_TERM, UNDECODED
from .vocabularies.tables import TITLE_ROWS, ZIP_MAGIC, is_kept, is_yes, numbered

# A file, a data frame, terms, rows with the keys of a table, or a mapping from term to concept.
TermSource = Any
TermRow = tuple[Place, Sequence[Any]]
# A row's cells by their columns' names, and the terms that it gives.
ReadRow = tuple[dict[str, Any], list[Term]]

_TERM = ("term", "terms", "synonym", "synonyms")
_CONCEPT = ("concept", "concepts", "conceptname")
SYSTEM_COLUMNS = (
    "vocabulary",
    "vocabularyid",
    "vocab",
    "codesystem",
    "codingsystem",
    "terminology",
)
_EXCLUDED = ("-", "exclude", "excluded")
_SEPARATORS = ",\t;|"
_WHOLE_NUMBER = re.compile(r"\A(\d{4,})\.0\Z")
# "C. diff" and "5-HT" begin with no bullet.
_BULLET = re.compile(
    r"\A(?:(?:[-*+>•·▪◦●○■☐–—\uf0a7\uf0b7]|\[[ xX]?\]|\d{1,4}[.)]|\((?:\d{1,4}|[a-z])\)|[a-z]\))\s+"
    r"|(?:[-*•·]|\d{1,3}[.)])(?=[^\W\d]{3}))+"
)
_EMPHASIS = re.compile(r"(?:\*\*|`)([^*`]+)(?:\*\*|`)")
# Not inside brackets, as in "t(9;22)", and not the end of an HTML entity.
_SEVERAL = re.compile(r"(?<!&nbsp)(?<!&amp)[;|](?![^()]{0,40}\))")
# Also the items of a Python list, which a cell of a data frame may be.
_SEVERAL_WORDS = re.compile(r"""\A[\[(]['"]?|['"]?,?[\])]\Z|['"]?[;|,] *['"]?""")
_LIST_END = re.compile(r"(?:[,;]|(?<=[a-z]{4})\.)\Z")
_WILDCARD = re.compile(r"[a-z]{3}\*+\Z")
_NO_ROWS = 'terms: each must be a string, or a row with a "term" and a "concept".'
_JSON_START = re.compile(r'\s*[\[{]\s*["{]')


@dataclass(frozen=True)
class Selection:
    """A list of ids, and the vocabulary that has their names. Workers are sent the terms."""

    ids: TermSource
    vocabulary: Path

    @cached_property
    def terms(self) -> list[Term]:
        return concepts.expanded(list(_listed(self.ids)), _name_of(self.ids), self.vocabulary)


def with_vocabulary(terms: TermSource, vocabulary: str | Path | None) -> TermSource:
    """`--terms` and `--vocabulary` as one source. Nothing is read yet."""
    if vocabulary is None:
        return Path(terms) if isinstance(terms, str) else terms
    if terms is None:
        raise SfdaError("--vocabulary gives names to a list of ids. Pass that list as --terms.")
    return Selection(terms, Path(vocabulary))


def term_files(source: TermSource) -> list[Path]:
    if isinstance(source, Selection):
        return [*term_files(source.ids), *concepts.files_of(source.vocabulary)]
    return concepts.files_of(Path(source)) if isinstance(source, str | PathLike) else []


def is_saved(source: TermSource) -> bool:
    """Whether another run can read the same terms."""
    return isinstance(source.ids if isinstance(source, Selection) else source, str | Path | None)


def qualified_id(term: Term) -> str | None:
    """For a term list that is written: a bare number there is taken for OMOP's, or SNOMED's."""
    is_bare = term.system and term.concept_id and term.concept_id.isdigit()
    return f"{term.system}:{term.concept_id}" if is_bare else term.concept_id


def read_terms(source: TermSource) -> list[Term]:
    terms = [term for row in _read(source) for term in ([row] if isinstance(row, Term) else row[1])]
    if all(term.excluded for term in terms):
        raise SfdaError(f"{_name_of(source)}: the term list is empty. Write one term on each line.")
    return terms


def term_rows(source: TermSource) -> list[ReadRow]:
    """Also the rows that are not kept. A list or a vocabulary gives the rows of a table."""
    return [_as_row(row) if isinstance(row, Term) else row for row in _read(source)]


def _as_row(term: Term) -> ReadRow:
    cells = {"term": "!" * term.excluded + term.text, "concept": term.concept}
    return cells | ({"concept_id": qualified_id(term)} if term.concept_id else {}), [term]


def _name_of(source: TermSource) -> str:
    return str(source) if isinstance(source, str | PathLike) else "terms"


def _read(source: TermSource) -> Iterator[Term | ReadRow]:
    if isinstance(source, Selection):
        yield from source.terms
    elif isinstance(source, str | PathLike):
        with concepts.open_terms(Path(source)) as file:
            if layout := layouts.layout_of(file):
                yield from concepts.all_terms(layout.names(file, None), layout.system, file.name)
            else:
                yield from chain.from_iterable(_terms(*table) for table in _tables_in(file))
    else:
        yield from _read_rows(_rows_of(source))


def _read_rows(rows: list[TermRow]) -> Iterable[Term | ReadRow]:
    if table := layouts.table_of([_names(cells) for _, cells in rows[:1]]):
        names = layouts.names_in(numbered(rows), "terms", table, None)
        return concepts.all_terms(names, table.system, "terms")
    if _header(rows) is None:
        raise SfdaError(_NO_ROWS)
    return _terms(rows, "terms")


def _listed(source: TermSource) -> Iterator[Term]:
    """The rows of a list of ids. One that has no term of its own has no text."""
    if isinstance(source, str | PathLike):
        with concepts.open_terms(Path(source)) as file:
            tables = list(_tables_in(file, (*_TERM, *lists.ID_COLUMNS)))
    else:
        tables = [(_rows_of(source), "terms")]
    for rows, name in tables:
        table, ids = lists.as_table([(place, _names(cells)) for place, cells in rows], _TERM)
        for row in _terms(table, name):
            for term in [row] if isinstance(row, Term) else row[1]:
                yield term._replace(text="", concept_id=term.text) if term.text in ids else term


def _terms(rows: Sequence[TermRow], name: str) -> Iterator[Term | ReadRow]:
    header = _header(rows)
    if header is None:
        rows = [(place, cells) for place, row in rows if (cells := _without_bullet(row))]
        if rows and columns.among(_names(rows[0][1]), ["conceptid", "cui"]):
            raise SfdaError(f"{name}: has ids, but no terms. Name their source with --vocabulary.")
        is_table = all(len(_filled(cells)) > 1 for _, cells in rows)
        if len(rows) > 1 and (is_table or _names_concept(rows[0][1])):
            raise SfdaError(
                f"{name}: the term list has several columns, and none is named term. Add the "
                "header term,concept, or keep only the terms."
            )
        yield from (_term(place, ", ".join(_filled(cells))) for place, cells in rows)
        return
    names = _names(rows[header][1])
    concept, id = (columns.among(names, choice)[:1] for choice in (_CONCEPT, ["conceptid"]))
    keep, exact, unless = (columns.among(names, [name]) for name in ("keep", "exact", "unless"))
    unit = columns.among(names, ("unit", "units"))[:1]
    # Beside a column of codes, as in Athena, the vocabulary is that of the code and not of the id.
    system = [] if columns.among(names, ["conceptcode"]) else columns.among(names, SYSTEM_COLUMNS)
    for place, row in rows[header + 1 :]:
        if len(names) == 1:
            yield _term(place, ", ".join(_filled(row)))
            continue
        if _filled(row[len(names) :]):
            raise SfdaError(f"{place}: more cells than the header. Quote a term that has a comma.")
        cells = [*map(undefused, _names(row)), *[""] * len(names)]
        fields = dict(zip(names, cells, strict=False))
        if keep and not is_kept(cells[keep[0]], place):
            yield fields, []
            continue
        listed = (_SEVERAL.split(cells[at]) for at in columns.among(names, _TERM))
        texts = _filled(chain.from_iterable(listed)) or [""]
        # A row's synonyms are one concept, even if it has no name.
        named = (cells[concept[0]] if concept else "") or (texts[0] if texts[1:] else "")
        terms = [_term(place, text, named, cells[id[0]] if id else "") for text in texts]
        if system and not columns.is_null(of := cells[system[0]]):
            of = OMOP if of.upper().startswith(OMOP) else of
            terms = [t._replace(system=of) if (t.concept_id or "").isdigit() else t for t in terms]
        if exact and is_yes(cells[exact[0]], place, "exact", if_empty=False):
            terms = [term._replace(exact=True) for term in terms]
        if words := unless and _filled(_SEVERAL_WORDS.split(cells[unless[0]])):
            terms = [term._replace(unless=tuple(words)) for term in terms]
        if unit and not columns.is_null(cells[unit[0]].strip(" -–")):
            terms = [t._replace(concept=t.concept or t.text, unit=cells[unit[0]]) for t in terms]
        yield fields, terms


def _term(place: Place, text: str, concept: str = "", concept_id: str = "") -> Term:
    text = _EMPHASIS.sub(r"\1", without_markup(Record(text, place=place)).text).strip()
    text = _LIST_END.sub("", _BULLET.sub("", text))
    if "\n" in text:
        raise SfdaError(f"{place}: the term has a line break. Write each term in a row of its own.")
    if not any(map(str.isalnum, text)):
        raise SfdaError(f"{place}: the row has no term. Fill it in or delete it.")
    if _WILDCARD.search(text):
        raise SfdaError(f"{place}: a term has no wildcards. Write each of its forms in a row.")
    if len(text) > LONGEST_TERM:
        raise SfdaError(f"{place}: a term has at most {LONGEST_TERM} characters. Is this a note?")
    if text.startswith("!") or concept.lower().rstrip(".") in _EXCLUDED:
        return Term(text.lstrip("! "), excluded=True)
    # pandas writes the ids of a column that has gaps as 201820.0.
    return Term(text, concept, _WHOLE_NUMBER.sub(r"\1", concept_id) or None)


def _without_bullet(row: Sequence[Any]) -> list[str]:
    """Word puts a tab between a list's bullet or number and its item."""
    cells = _filled(row)
    return cells[1:] if len(cells) > 1 and _BULLET.fullmatch(cells[0] + " ") else cells


def _header(rows: Sequence[TermRow]) -> int | None:
    """Only a table's header can stand under a title, since "term" may be a term."""
    for index, (_, cells) in enumerate(rows[:TITLE_ROWS]):
        if columns.among(_names(cells), _TERM) and (index == 0 or len(_filled(cells)) > 1):
            return index
    return None


def _names_concept(cells: Sequence[Any]) -> bool:
    """Whether this is a header such as "keyword,concept", which may not have been split."""
    names = re.split(f"[{_SEPARATORS}]", ",".join(_filled(cells)))
    return len(names) > 1 and bool(columns.among(names, (*_CONCEPT, "conceptid")))


def _tables_in(
    source: Source, headings: Sequence[str] = _TERM
) -> Iterator[tuple[list[TermRow], str]]:
    """The rows of a file or of each sheet, with its name for messages."""
    if source.start.startswith(ZIP_MAGIC):
        with source.seekable() as file:
            yield from ((_sound(rows), name) for name, rows in excel.sheets_in(file, source.name))
    elif split_ending(Path(source.name))[1] == ".json" or _JSON_START.match("".join(source.head)):
        items = parse_json(source.text(MAX_LINE), Place(source.name))
        if isinstance(items, dict) and not all(isinstance(one, str) for one in items.values()):
            items = medspacy.rows_of(items.get("target_rules"), source.name)
        yield _rows_of(items, source.name), source.name
    else:
        lines = list(_checked_lines(source))
        separator = _separator(Path(source.name), lines, headings)
        yield _sound(delimited.rows_of(lines, source.name, separator, True)), source.name


def _checked_lines(source: Source) -> Iterator[str]:
    for number, line in enumerate(source.lines(), 1):
        if UNDECODED.search(line):
            raise SfdaError(
                f"{Place(source.name, number)}: the encoding is mixed. Save it as UTF-8."
            )
        yield line


def _sound(rows: Iterable[TermRow | RecordError]) -> list[TermRow]:
    kept = []
    for row in rows:
        if isinstance(row, RecordError):
            raise row
        kept += [row] if _filled(row[1]) else []
    return kept


def _separator(path: Path, lines: Sequence[str], headings: Sequence[str]) -> str:
    for separator in _SEPARATORS:
        start = (line[: csv.field_size_limit() // 2].rstrip("\r\n") for line in lines[:TITLE_ROWS])
        for cells in (next(csv.reader([line], delimiter=separator), []) for line in start):
            if len(cells) > 1 and columns.among(cells, headings):
                return separator
    if split_ending(path)[1] != ".csv":
        return "\t"
    return ";" if all(";" in line for line in lines if line.strip()) else ","


def _rows_of(source: Any, place: str = "terms") -> list[TermRow]:
    if hasattr(source, "to_dicts") or hasattr(source, "columns"):
        source = source.to_dicts() if hasattr(source, "to_dicts") else source.to_dict("records")
    elif isinstance(source, Mapping):
        source = [{"term": term, "concept": concept} for term, concept in source.items()]
    items = [{"term": item} if isinstance(item, str | Integral) else item for item in source]
    known = (*_TERM, *lists.ID_COLUMNS)
    if not all(isinstance(item, Mapping) and columns.among(list(item), known) for item in items):
        raise SfdaError(_NO_ROWS)
    names = list(dict.fromkeys(["term"][: not items] + [name for item in items for name in item]))
    table = [names, *([item.get(name) for name in names] for item in items)]
    return [(Place(place, n), cells) for n, cells in enumerate(table) if _filled(cells)]


def _names(cells: Iterable[Any]) -> list[str]:
    # A data frame's empty cell is NaN, the one value that differs from itself.
    return [columns.as_string(cell).strip("\0").strip() if cell == cell else "" for cell in cells]


def _filled(cells: Iterable[Any]) -> list[str]:
    return list(filter(None, _names(cells)))
