"""Finding the text, the id and the labels among the names of columns or keys."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache
from typing import Any

TEXT_NAMES = (
    *("notetext", "reporttext", "documenttext", "doctext", "fulltext", "freetext", "rawtext"),
    *("clinicalnote", "note", "notes", "sentence", "body", "content", "narrative", "report"),
    "blobcontents",
)
ID_NAMES = ("noteid", "docid", "documentid", "reportid", "recordid", "rowid", "sentenceid")
PATIENT_NAMES = ("patientid", "personid", "patid", "mrn", "subjectid", "patmrnid")
LOST_DIGITS = "lost digits when a program took it for a number. Export the column again, as text."
INPUT_PREFIX = "input_"
UNNAMED = "column_"
_ENDS_IN_TEXT = re.compile(r"(?i)(?!mention|entity|span|cue)[a-z_]{1,30}_text")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\s_.#-]")
_PLAIN_NAME = re.compile(r"[A-Za-z_][\w.-]{0,39}", re.ASCII)
_KEY_NAME = re.compile(r"(?i)id|mrn|[a-z_]{1,30}_(?:id|key|date|dttm|datetime|text|txt)")
# A message shows only names made of these words, since a first row or a key may be a patient's.
_COMMON_WORDS = frozenset(
    """
    account accession admission age at author body by category chart class clinical code comment
    comments concept contact content created csn data date datetime day department dept
    description dob doc document dttm enc encounter end entity entry file finding first format
    free full gender hadm id impression index key kind label language last line mention message
    mrn name narrative negated no note notes num number observation of on order pat patient person
    proc provider raw record remark remarks report result row sentence seq service sex site source
    span spans start status subject summary term text time timestamp title txt type unit updated
    value visit ward written
    """.split()  # noqa: SIM905
)
_NULLS = {
    *("<null>", "[null]", "nil", "#value!", "#ref!"),
    *("", "null", "(null)", "na", "n/a", "#n/a", "<na>", "nan", "nat", "none", "\\n", ".", "-"),
}
_PLAIN_NUMBER = re.compile(r"""(?:=?"|')(\d+)"?|(\d+)(?:\.0+|,00?)|([1-9]\d{0,2}(?:,\d{3})+)""")
_SCIENTIFIC = re.compile(r"(\d)(?:[.,](\d+))?[eE]\+(\d{1,3})")
# A spreadsheet keeps fifteen digits of a number, and a float hardly more.
_EXACT_DIGITS = 15


def as_string(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return "" if cell is None else str(cell)


def is_null(cell: Any) -> bool:
    return as_string(cell).strip().casefold() in _NULLS


def identifier(cell: Any) -> str | None:
    """An id as it was before a program took it for a number. "" is null, and None has lost digits.

    >>> [identifier(cell) for cell in ("123.0", "0123", "1.23E+02", "1.23457E+11", "NULL")]
    ['123', '0123', '123', None, '']
    """
    if isinstance(cell, str) and cell.isdecimal():
        return cell
    if is_null(cell):
        return ""
    if isinstance(cell, float) and abs(cell) >= 10**_EXACT_DIGITS:
        return None
    written = as_string(cell).strip()
    if found := _SCIENTIFIC.fullmatch(written):
        digits, size = found[1] + (found[2] or ""), int(found[3]) + 1
        return digits[:size] if size <= min(len(digits), _EXACT_DIGITS) else None
    if found := _PLAIN_NUMBER.fullmatch(written):
        return "".join(found.groups("")).replace(",", "")
    return written


@lru_cache(maxsize=1024)
def key(name: str) -> str:
    """A name without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def named(names: Sequence[str], wanted: str) -> list[int]:
    exact = [index for index, name in enumerate(names) if name == wanted]
    return exact or among(names, [key(wanted) or wanted])


def among(names: Sequence[str], *choices: Iterable[str]) -> list[int]:
    """The positions of the names that are in the first of `choices` to hold any."""
    keys = [key(name) if len(name) < 200 else "" for name in names]
    for choice in choices:
        if found := [index for index, name in enumerate(keys) if name in choice]:
            return found
    return []


def text_columns(names: Sequence[str], given: str | None) -> list[int]:
    if given:
        return named(names, given)
    alike = [index for index, name in enumerate(names) if _ENDS_IN_TEXT.fullmatch(name)]
    return among(names, ["text"]) or sorted({*among(names, TEXT_NAMES), *alike})


def id_columns(names: Sequence[str], given: str | None) -> list[int]:
    return named(names, given) if given else among(names, ["id"], ID_NAMES)


def is_common(name: str) -> bool:
    words = _WORD.findall(name[:60].lower() if name.isupper() else name[:60])
    return bool(words) and len(name) < 60 and _COMMON_WORDS.issuperset(map(str.lower, words))


def are_names(cells: Sequence[str], by_words: bool = True) -> bool:
    """Whether a row is surely a header. Without `by_words`, it must have a name like `note_id`."""
    cells = [cell for cell in cells if cell]
    if any(map(_KEY_NAME.fullmatch, cells)) and not any(
        re.search(r"^\d+$|[.:!?]\Z", cell) for cell in cells
    ):
        return True
    common = sum(map(is_common, cells))
    return (
        common * 2 > len(cells)
        if by_words
        else common == len(cells) and bool(among(cells, ["id", *ID_NAMES, *PATIENT_NAMES]))
    )


def listing(names: Sequence[str], surely_names: bool = False) -> str:
    """A sentence that lists the names, without those that may be a patient's data."""
    names = [name for name in names if name]
    if not surely_names and not are_names(names):
        return ""
    shown = [
        name
        for name in names
        if is_common(name)
        or _KEY_NAME.fullmatch(name)
        or (surely_names and _PLAIN_NAME.fullmatch(name.replace(" ", "_", 2)))
    ][:30]
    hidden = len(names) - len(shown)
    more = f" and {hidden} other{'s' * (hidden > 1)}" if hidden else ""
    return f" Found: {', '.join(shown)}{more}." if shown else ""


def free_name(name: str, taken: Container[str]) -> str:
    """Another name for a user's column whose own name the output needs."""
    name = INPUT_PREFIX + name
    return free_name(name, taken) if name in taken else name
