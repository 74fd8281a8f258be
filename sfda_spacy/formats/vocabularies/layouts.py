"""The names and the hierarchy in Athena's, OBO's, UMLS's, ICD's and MedCAT's files."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import Place, SfdaError
from sfda_spacy.core.records import OMOP
from sfda_spacy.formats.fields import columns
from sfda_spacy.formats.files.sources import Source, open_source, split_ending

from .tables import ZIP_MAGIC, NumberedRow, head_of, id_key, rows_in, select

ICD = "ICD"
# The files that hold a folder's names, and those that add to them.
MAIN_FILES = ("concept", "mrconso")
OTHER_FILES = _SYNONYMS, _ANCESTORS, _RELATIONS = ("concept_synonym", "concept_ancestor", "mrrel")


class Name(NamedTuple):
    id: str
    text: str
    is_preferred: bool = False
    is_english: bool = True


# A parent, its child, and the hierarchy that says so.
Link = tuple[str, str, str]
Ids = Container[str] | None


class Layout(NamedTuple):
    """`names` reads those of some ids, or of all. `links` reads at least those below some ids."""

    system: str
    names: Callable[[Source, Ids], Iterator[Name]]
    links: Callable[[Source, Collection[str]], Iterator[Link]] = lambda source, ids: iter(())


class Table(NamedTuple):
    """The names that a table's columns may have. It must have one of `marks` too, if any."""

    system: str
    id: Sequence[str]
    name: Sequence[str]
    marks: Sequence[str] = ()


_NAMES = ("conceptname", "conceptsynonymname", "name")
_OF_ATHENA = ("vocabularyid", "vocabulary", "vocab", "domainid", "languageconceptid")
ICD_CODES = tuple(
    f"{kind}{code}"
    for kind in ("icd", "icd10", "icd10cm", "icd9", "icd9cm", "diagnosis", "dx", "procedure", "")
    for code in ("code", "")
    if code or kind.startswith("icd")
)
_DESCRIPTIONS = (
    *("longdescription", "longtitle", "longdesc", "fulldescription", "description", "desc"),
    *("codedescription", "title", "name", "display", "label", "diagnosis", "shortdescription"),
)
_TABLES = (
    Table(OMOP, ("conceptid", "id"), _NAMES, _OF_ATHENA),
    Table("", ("conceptid",), _NAMES),
    Table("MedCAT", ("cui",), ("name",)),
    Table(ICD, ICD_CODES, _DESCRIPTIONS),
)
_OPTIONAL = ("invalidreason", "languageconceptid", "namestatus", "synonyms")
_ENGLISH = ("", "4180186")
_CODE = r"(?:[A-Z]\d[\dA-Z]|QA\d)(?:\.?[\dA-Z]{1,4})?|\d{3}(?:\.?\d\d?)?"
_ICD_LINES = (
    # CMS's order file, with a short and a long description.
    re.compile(rf"\d{{5}} ({_CODE}) +[01] .{{60}} (\S.*)"),
    # WHO's and BfArM's list of codes.
    re.compile(rf"\d;[NT];[^;]*;\w+;\w+;[^;]+;({_CODE});\w+;([^;]+).*"),
    re.compile(rf'"?({_CODE})"?(?:\s*[,;|:]\s*|\s+(?:- )?)"?([^\t]*[^\t"])"?(?:\t.*)?'),
)
# "B12 deficiency" is a term, so one line at least must be set out as a table's.
_SURELY_ICD = re.compile(
    r'"?(?:\w{3,7}(?:  |\t|"?[,;|]\S)|[A-Z]\w\w\.\w+\W|\w{7} |\d{5} \w+  |\d;)'
)
_OBO_START = re.compile(r"format-version:|\[Term\]")
_OBO_LINE = re.compile(r"(id|name|synonym|is_a|is_obsolete):\s*((?:\\.|[^\\])*)")
_OBO_SYNONYM = re.compile(r'"((?:\\.|[^\\"])*)"\s+EXACT\b')
_OBO_REMARK = re.compile(r"\s(?:!\s.*|\{\w+=.*)")
_RRF_ROW = re.compile(r"\w+\|[A-Z]{3}\|(?:[^|]*\|){15}")


def layout_of(source: Source) -> Layout | None:
    """None for a file that is no vocabulary."""
    ending = split_ending(source.path)[1] if source.path else ""
    is_text = not source.start.startswith(ZIP_MAGIC)
    lines = [line.strip() for line in source.head if line.strip()] if is_text else []
    if ending == ".obo" or any(map(_OBO_START.match, lines)):
        return Layout("OBO", _obo_names, _obo_links)
    if ending == ".rrf" or any(map(_RRF_ROW.match, lines[:1])):
        return Layout("UMLS", _umls_names, _umls_links)
    if ending in (".owl", ".xml") or (lines and lines[0].startswith("<?xml")):
        raise SfdaError(f"{source.name}: terms cannot be read from XML. Get its OBO or text form.")
    if table := table_of(head_of(source)):
        if table.system == ICD:
            return _by_codes(partial(_table_names, table))
        is_athena = "conceptid" in table.id
        layout = Layout(table.system, partial(_table_names, table))
        return layout._replace(links=_athena_links) if is_athena else layout
    for pattern in _ICD_LINES:
        if all(map(pattern.fullmatch, lines)) and any(map(_SURELY_ICD.match, lines)):
            return _by_codes(partial(_icd_names, pattern))
    return None


def table_of(head: Iterable[Sequence[str]]) -> Table | None:
    """A table with a column `term` is the user's own, whatever else it has."""
    for names in head:
        if columns.among(names, ("term", "terms")):
            break
        for table in _TABLES:
            if all(columns.among(names, one) for one in (table.id, table.name, table.marks) if one):
                is_own = not table.system and columns.among(names, ("synonym", "synonyms"))
                return None if is_own else table
    return None


def names_in(rows: Iterator[NumberedRow], name: str, table: Table, ids: Ids) -> Iterator[Name]:
    selected = select(rows, name, (table.id, table.name), _OPTIONAL, ids)
    for id, text, retired, language, status, synonyms in selected:
        if table.system == OMOP and not (id := id_key(id)).isdigit():
            raise SfdaError(f"{name}: a concept's id is no number. Download the file again.")
        if retired not in ("D", "U"):
            is_preferred = not language and status.upper() in ("", "P")
            for one in text.split("|") if table.system == "MedCAT" else [text]:
                yield Name(id, one.strip(), is_preferred, language in _ENGLISH)
            if synonyms:
                yield from (Name(id, one.strip()) for one in re.split("[;|]", synonyms))


def _table_names(table: Table, source: Source, ids: Ids) -> Iterator[Name]:
    known = set()
    for name in names_in(rows_in(source), source.name, table, ids):
        known.add(name.id)
        yield name
    if path := companion(source.path, _SYNONYMS):
        with open_source(path, None) as synonyms:
            yield from names_in(rows_in(synonyms), synonyms.name, table, known)


def companion(main: Path | None, stem: str) -> Path | None:
    """The file that lies beside CONCEPT.csv or MRCONSO.RRF, in any letter case."""
    if main is None or split_ending(main)[0].lower() not in MAIN_FILES:
        return None
    others = sorted(main.parent.iterdir())
    return next((one for one in others if split_ending(one)[0].lower() == stem), None)


def _hierarchy(source: Source, stem: str, file: str) -> Path | None:
    if not (path := companion(source.path, stem)):
        warn(f"{source.name}: no descendants are taken, as {file} does not lie beside it.")
    return path


def _athena_links(source: Source, ids: Collection[str]) -> Iterator[Link]:
    """CONCEPT_ANCESTOR pairs a concept with all its descendants, not only its children."""
    if path := _hierarchy(source, _ANCESTORS, "CONCEPT_ANCESTOR.csv"):
        needed = (["ancestorconceptid"], ["descendantconceptid"])
        with open_source(path, None) as pairs:
            for parent, child in select(rows_in(pairs), pairs.name, needed, ids=ids):
                yield parent, child, ""


def _by_codes(names: Callable[[Source, Ids], Iterator[Name]]) -> Layout:
    def links(source: Source, ids: Collection[str]) -> Iterator[Link]:
        for name in names(source, None):
            code = id_key(name.id)
            yield from ((code[:n], code, "") for n in range(3, len(code)) if code[:n] in ids)

    return Layout(ICD, names, links)


def _icd_names(pattern: re.Pattern[str], source: Source, ids: Ids) -> Iterator[Name]:
    for place, line in source.numbered():
        if not (found := pattern.fullmatch(line.strip())):
            raise SfdaError(f"{place}: is no code with its description, as the lines above are.")
        if ids is None or id_key(found[1]) in ids:
            yield Name(found[1], found[2].strip())


def _stanzas(source: Source) -> Iterator[dict[str, list[str]]]:
    """The tags of each term that is not obsolete."""
    is_term, tags = False, dict[str, list[str]]()
    for line in chain(map(str.strip, source.lines()), ["[End]"]):
        if line.startswith("["):
            if is_term and {"id", "name"} <= tags.keys() and tags.get("is_obsolete") != ["true"]:
                yield tags
            is_term, tags = line == "[Term]", {}
        elif (found := _OBO_LINE.match(line)) and found[1] != "synonym":
            tags.setdefault(found[1], []).append(_OBO_REMARK.sub("", found[2]).strip())
        elif found and (synonym := _OBO_SYNONYM.match(found[2])):
            tags.setdefault("synonym", []).append(synonym[1])


def _obo_names(source: Source, ids: Ids) -> Iterator[Name]:
    for tags in _stanzas(source):
        if ids is None or id_key(tags["id"][0]) in ids:
            for text in (*tags["name"], *tags.get("synonym", ())):
                yield Name(tags["id"][0], re.sub(r"\\(.)", r"\1", text) if "\\" in text else text)


def _obo_links(source: Source, ids: Collection[str]) -> Iterator[Link]:
    for tags in _stanzas(source):
        yield from ((parent, tags["id"][0], "") for parent in tags.get("is_a", ()))


def _umls_names(source: Source, ids: Ids) -> Iterator[Name]:
    for number, line in enumerate(source.lines(), 1):
        if line.strip() and not _RRF_ROW.match(line):
            place = Place(source.name, number)
            raise SfdaError(f"{place}: is no row of MRCONSO.RRF. Pass that file.")
        if line.strip() and (ids is None or line.partition("|")[0] in ids):
            cells = line.split("|")
            is_preferred = (cells[2], cells[4], cells[6]) == ("P", "PF", "Y")
            if cells[16] in ("N", ""):
                yield Name(cells[0], cells[14], is_preferred, cells[1] == "ENG")


def _umls_links(source: Source, ids: Collection[str]) -> Iterator[Link]:
    """The sources disagree, and a path through several leads far astray, so each link names its."""
    if path := _hierarchy(source, _RELATIONS, "MRREL.RRF"):
        with open_source(path, None) as relations:
            for cells in (line.split("|") for line in relations.lines() if "|CHD|" in line):
                if len(cells) > 14 and cells[3] == "CHD" and cells[14] in ("N", ""):
                    yield cells[0], cells[4], cells[10]
