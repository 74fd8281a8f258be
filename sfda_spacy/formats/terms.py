"""Term lists: one term a line, a table with the columns `term` and `concept`, or a vocabulary."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.records import Record, Term
from sfda_spacy.formats.notes.saved import without_markup

from .fields import columns
from .files.sources import Source, open_source, split_ending
from .tabular import delimited, excel

LONGEST_TERM = 500

# A file, a data frame, terms, rows with the keys of a table, or a mapping from term to concept.
TermSource = Any
TermRow = tuple[Place, Sequence[Any]]

_TERM = ("term", "terms", "synonym", "synonyms")
_CONCEPT = ("concept", "concepts", "conceptname")
_EXCLUDED = ("-", "exclude", "excluded")
_SEPARATORS = ",\t;|"
_TITLE_ROWS = 10
_WHOLE_NUMBER = re.compile(r"\A(\d{4,})\.0\Z")
# "C. diff" and "5-HT" begin with no bullet.
_BULLET = re.compile(
    r"\A(?:(?:[-*+>•·▪◦●○■☐–—\uf0a7\uf0b7]|\[[ xX]?\]|\d{1,4}[.)]|\((?:\d{1,4}|[a-z])\)|[a-z]\))\s+"
    r"|(?:[-*•·]|\d{1,3}[.)])(?=[^\W\d]{3}))+"
)
_EMPHASIS = re.compile(r"(?:\*\*|`)([^*`]+)(?:\*\*|`)")
# Not inside brackets, as in "t(9;22)", and not the end of an HTML entity.
_SEVERAL = re.compile(r"(?<!&nbsp)(?<!&amp)[;|](?![^()]{0,40}\))")
_LIST_END = re.compile(r"(?:[,;]|(?<=[a-z]{4})\.)\Z")
_WILDCARD = re.compile(r"[a-z]{3}\*+\Z")
_OBO_START = re.compile(r"format-version:|\[Term\]")
_OBO_LINE = re.compile(r"(id|name|synonym|is_obsolete):\s*((?:\\.|[^\\])*)")
_OBO_SYNONYM = re.compile(r'"((?:\\.|[^\\"])*)"\s+EXACT\b')
_OBO_REMARK = re.compile(r"\s(?:!\s.*|\{\w+=.*)")
_RRF_ROW = re.compile(r"\w+\|[A-Z]{3}\|(?:[^|]*\|){15}")
_UNDECODED = re.compile("[\ud800-\udfff]")


def read_terms(source: TermSource) -> list[Term]:
    if isinstance(source, str | PathLike):
        name, terms = str(source), _terms_in(Path(source))
    else:
        name, terms = "terms", list(_terms(_rows_of(source), "terms"))
    if all(term.excluded for term in terms):
        raise SfdaError(f"{name}: the term list is empty. Write one term on each line.")
    return terms


def _terms(rows: Sequence[TermRow], name: str) -> Iterator[Term]:
    header = _header(rows)
    if header is None:
        rows = [(place, cells) for place, row in rows if (cells := _without_bullet(row))]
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
    for place, row in rows[header + 1 :]:
        if len(names) == 1:
            yield _term(place, ", ".join(_filled(row)))
            continue
        if _filled(row[len(names) :]):
            raise SfdaError(f"{place}: more cells than the header. Quote a term that has a comma.")
        cells = [*_names(row), *[""] * len(names)]
        listed = (_SEVERAL.split(cells[at]) for at in columns.among(names, _TERM))
        texts = _filled(chain.from_iterable(listed)) or [""]
        # A row's synonyms are one concept, even if it has no name.
        named = (cells[concept[0]] if concept else "") or (texts[0] if texts[1:] else "")
        yield from (_term(place, text, named, cells[id[0]] if id else "") for text in texts)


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
    for index, (_, cells) in enumerate(rows[:_TITLE_ROWS]):
        if columns.among(_names(cells), _TERM) and (index == 0 or len(_filled(cells)) > 1):
            return index
    return None


def _names_concept(cells: Sequence[Any]) -> bool:
    """Whether this is a header such as "keyword,concept", which may not have been split."""
    names = re.split(f"[{_SEPARATORS}]", ",".join(_filled(cells)))
    return len(names) > 1 and bool(columns.among(names, (*_CONCEPT, "conceptid")))


def _terms_in(path: Path) -> list[Term]:
    with open_source(path, None) as source:
        if source.start.startswith(b"PK\x03\x04"):
            return list(_workbook_terms(source))
        ending, lines = split_ending(path)[1], _checked_lines(source)
        if ending == ".obo" or any(map(_OBO_START.match, source.head)):
            return list(filter(_is_findable, _obo_terms(lines)))
        if ending == ".rrf" or any(map(_RRF_ROW.match, source.head[:1])):
            return list(filter(_is_findable, _rrf_terms(lines, source.name)))
        whole = list(lines)
    rows = delimited.rows_of(whole, str(path), _separator(path, whole), True)
    return list(_terms(_sound(rows), str(path)))


def _checked_lines(source: Source) -> Iterator[str]:
    for number, line in enumerate(source.lines(), 1):
        if _UNDECODED.search(line):
            raise SfdaError(
                f"{Place(source.name, number)}: the encoding is mixed. Save it as UTF-8."
            )
        yield line


def _workbook_terms(source: Source) -> Iterator[Term]:
    with source.seekable() as file:
        for name, rows in excel.sheets_in(file, source.name):
            yield from _terms(_sound(rows), name)


def _is_findable(term: Term) -> bool:
    """A vocabulary also has signs and whole paragraphs as names, which nobody can mend."""
    return any(map(str.isalnum, term.text)) and len(term.text) <= LONGEST_TERM


def _obo_terms(lines: Iterable[str]) -> Iterator[Term]:
    """The name and the exact synonyms of each term that is not obsolete."""
    is_term, tags, synonyms = False, dict[str, str](), list[str]()
    for line in chain(map(str.strip, lines), ["[End]"]):
        if line.startswith("["):
            if is_term and "name" in tags and tags.get("is_obsolete") != "true":
                name, *others = (re.sub(r"\\(.)", r"\1", one) for one in (tags["name"], *synonyms))
                yield from (Term(text, name, tags.get("id")) for text in (name, *others))
            is_term, tags, synonyms = line == "[Term]", {}, []
        elif (found := _OBO_LINE.match(line)) and found[1] != "synonym":
            tags[found[1]] = _OBO_REMARK.sub("", found[2]).strip()
        elif found and (synonym := _OBO_SYNONYM.match(found[2])):
            synonyms.append(synonym[1])


def _rrf_terms(lines: Iterable[str], name: str) -> Iterator[Term]:
    """MRCONSO's strings that are not suppressed, under each concept's preferred one."""
    strings: dict[tuple[str, str], dict[str, bool]] = {}
    for number, line in enumerate(lines, 1):
        if line.strip() and not _RRF_ROW.match(line):
            raise SfdaError(f"{Place(name, number)}: is no row of MRCONSO.RRF. Pass that file.")
        if line.strip() and (cells := line.split("|"))[16] in ("N", ""):
            texts = strings.setdefault((cells[0], cells[1]), {})
            is_preferred = (cells[2], cells[4], cells[6]) == ("P", "PF", "Y")
            texts[cells[14]] = texts.get(cells[14], False) or is_preferred
    # One language's name is often another's everyday word.
    languages = {language for _, language in strings}
    if "ENG" in languages and len(languages) > 1:
        warn(f"{name}: only its English terms are read. For another language, pass only its rows.")
    for (cui, language), texts in strings.items():
        if language == "ENG" or "ENG" not in languages:
            concept = max(texts, key=texts.__getitem__)
            yield from (Term(text, concept, cui) for text in texts)


def _sound(rows: Iterable[TermRow | RecordError]) -> list[TermRow]:
    kept = []
    for row in rows:
        if isinstance(row, RecordError):
            raise row
        kept += [row] if _filled(row[1]) else []
    return kept


def _separator(path: Path, lines: Sequence[str]) -> str:
    for separator in _SEPARATORS:
        start = (line[: csv.field_size_limit() // 2].rstrip("\r\n") for line in lines[:_TITLE_ROWS])
        for cells in (next(csv.reader([line], delimiter=separator), []) for line in start):
            if len(cells) > 1 and columns.among(cells, _TERM):
                return separator
    if split_ending(path)[1] != ".csv":
        return "\t"
    return ";" if all(";" in line for line in lines if line.strip()) else ","


def _rows_of(source: Any) -> list[TermRow]:
    if hasattr(source, "to_dicts") or hasattr(source, "columns"):
        source = source.to_dicts() if hasattr(source, "to_dicts") else source.to_dict("records")
    elif isinstance(source, Mapping):
        source = [{"term": term, "concept": concept} for term, concept in source.items()]
    items = [{"term": item} if isinstance(item, str) else item for item in source]
    if not all(isinstance(item, Mapping) and columns.among(list(item), _TERM) for item in items):
        raise SfdaError('terms: each must be a string, or a row with a "term" and a "concept".')
    names = list(dict.fromkeys(["term"][: not items] + [name for item in items for name in item]))
    table = [names, *([item.get(name) for name in names] for item in items)]
    return [(Place("terms", n), cells) for n, cells in enumerate(table) if _filled(cells)]


def _names(cells: Iterable[Any]) -> list[str]:
    # A data frame's empty cell is NaN, the one value that differs from itself.
    return [columns.as_string(cell).strip("\0").strip() if cell == cell else "" for cell in cells]


def _filled(cells: Iterable[Any]) -> list[str]:
    return list(filter(None, _names(cells)))
