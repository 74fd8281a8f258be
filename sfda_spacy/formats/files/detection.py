"""Telling a file's format from its name and its first lines."""

from __future__ import annotations

import re
from contextlib import suppress
from itertools import islice
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.formats.annotated.conll import is_conll
from sfda_spacy.formats.annotated.marked import MARKER
from sfda_spacy.formats.fields import columns
from sfda_spacy.formats.fields.labels import is_label
from sfda_spacy.formats.notes import documents, markup
from sfda_spacy.formats.notes.hl7 import messages as hl7
from sfda_spacy.formats.options import ReadOptions
from sfda_spacy.formats.tabular.delimited import is_aligned
from sfda_spacy.formats.tabular.results import KIND

from .archives import is_tar
from .sources import Source, beside, open_source, split_ending

ENDINGS = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".tsv", ".tab"), "tsv"),
    **dict.fromkeys((".xlsx", ".xlsm"), "xlsx"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    **dict.fromkeys((".conll", ".iob", ".bio"), "conll"),
    **dict.fromkeys((".txt", ".text", ".rpt"), "text"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".zip", ".tar", ".tgz"), "archive"),
    **dict.fromkeys((".hl7", ".er7"), "hl7"),
    **dict.fromkeys((".csv", ".psv"), "csv"),
    **dict.fromkeys((".ccd", ".cda", ".ccda"), "cda"),
    ".docx": "docx",
    ".rtf": "rtf",
    ".spacy": "spacy",
    ".tml": "timeml",
}
XML_ENDINGS = (".xml", ".xmi")
# Documents, scans and packed files that may hold notes, but have no reader.
UNREAD_ENDINGS = (
    *(".pdf", ".xps", ".doc", ".docm", ".odt", ".wpd", ".wps", ".pages", ".one", ".msg", ".eml"),
    *(".mht", ".mhtml", ".xls", ".xlsb", ".ods", ".numbers", ".ppt", ".pptx", ".sas7bdat"),
    *(".tif", ".tiff", ".png", ".jpg", ".jpeg", ".heic", ".bmp", ".gif", ".dcm"),
    *(".7z", ".rar", ".bz2", ".xz", ".zst"),
)
_BINARY = {b"PK\x03\x04": "archive", b"PAR1": "parquet", b"x\x9c": "spacy"}
_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "an old or locked Office file. Save it as .xlsx, .docx or text",
    b"%PDF-": "a PDF. Extract its text first",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"\xfd7zXZ": "packed with xz. Unpack it, or use gzip",
    b"BZh91AY": "packed with bzip2. Unpack it, or use gzip",
    b"\x28\xb5\x2f\xfd": "packed with zstd. Unpack it, or use gzip",
}
# Lines of comments that may come before a C-CDA document's root.
_CDA_PROLOGUE = 500
_CONTROL = re.compile(r"[\x00-\x06]")
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')


def by_name(path: Path) -> str | None:
    format = ENDINGS.get(split_ending(path)[1])
    if format in (None, "text") and path.name == path.absolute().parent.name:
        return "anafora"
    return "brat" if format == "text" and beside(path, ".ann") else format


def is_cda_file(path: Path) -> bool:
    """Other XML files among notes hold their labels."""
    with suppress(SfdaError), open_source(path, None) as source:
        return documents.is_cda("".join(islice(source.lines(), _CDA_PROLOGUE)))
    return False


def detect(source: Source, options: ReadOptions, in_folder: bool) -> str:
    for magic, what in _UNREADABLE.items():
        if source.start.startswith(magic):
            raise RecordError(Place(source.name), f"the file is {what}.")
    for magic, binary in _BINARY.items():
        # "PAR1" could begin a note, but not with the control byte that follows it in Parquet.
        if source.start.startswith(magic) and not source.start[:5].decode("latin-1").isprintable():
            return _zipped(source) if binary == "archive" else binary
    if is_tar(source):
        return "archive"
    format = options.format or (by_name(source.path) if source.path else None)
    if (
        in_folder
        and not format
        and source.path
        and (ending := split_ending(source.path)[1]) in UNREAD_ENDINGS
        and not source.start.startswith(b"{\\rtf")
    ):
        raise RecordError(Place(source.name), f"{ending} files cannot be read. Save it as text.")
    # The HL7 reader decodes each message itself, so its file is told without taking lines from it.
    start = source.start.decode("latin-1").removeprefix(hl7.BYTE_BOM)
    if not options.format and format in (None, "text") and hl7.START.match(start):
        return "hl7"
    if in_folder and not format:
        if _CONTROL.search("".join(source.head)):
            raise RecordError(Place(source.name), "the file is not text. Save it as text.")
        if _JSON_START.match("".join(source.head)):
            return "jsonl"
    if format in (None, "text") and source.head:
        if not options.format and documents.is_cda("".join(source.head)):
            return "cda"
        if markup.is_rtf(source.head[0]):
            return "rtf"
        if not options.format and hl7.START.match("".join(source.head[:3])):
            return "hl7"
        if not options.format and (
            _is_table(source.head, options) or is_aligned(source.head, options)
        ):
            return "csv"
    if format in ("csv", "tsv") and _is_marked(source, options):
        # In a .csv file, a first line without a mention is more likely a header than a mistake.
        first = next(line for line in source.head if line.strip())
        return "marked" if format == "tsv" or MARKER.search(first) else format
    if not options.format and source.path and split_ending(source.path)[1] in XML_ENDINGS:
        if source.path.is_file() and is_cda_file(source.path):
            return "cda"
        return format or _by_content(source, options, is_text=False)
    if format == "tsv" and not (options.format or options.text_column) and is_conll(source.head):
        return "conll"
    if options.format or format not in (None, "text") or in_folder:
        return format or "text"
    return _by_content(source, options, is_text=format == "text")


def _zipped(source: Source) -> str:
    """Workbooks and Word documents are ZIP files too. A damaged one is for its reader to report."""
    try:
        with source.seekable() as file:
            names = ZipFile(file).namelist()
    except (BadZipFile, OSError, ValueError, NotImplementedError):
        names = []
    if "mimetype" in names or "ppt/presentation.xml" in names:
        raise RecordError(
            Place(source.name),
            "the file is an OpenDocument or PowerPoint file. Save it as .docx, .xlsx or text.",
        )
    if "[Content_Types].xml" in names:
        return "docx" if any(name.startswith("word/") for name in names) else "xlsx"
    named = source.path and by_name(source.path)
    return named if named in ("xlsx", "docx") else "archive"


def _is_table(head: list[str], options: ReadOptions) -> bool:
    """Whether one of the first lines is a header that no note would begin with."""
    lines = [line[:10_000] for line in head if line.strip()][:6]
    for line, below in zip(lines, lines[1:], strict=False):
        for separator in "\t|,;":
            names = [cell.strip().strip('"') for cell in line.split(separator)]
            if (
                separator in line
                and separator in below.replace("+", "|")
                and _is_header(names, options)
                and columns.are_names(names, by_words=False)
            ):
                return True
    return False


def _by_content(source: Source, options: ReadOptions, is_text: bool) -> str:
    start = "".join(source.head)[:2000]
    if _JSON_START.match(start):
        return "jsonl"
    if start.lstrip().startswith("<") and "<TimeML" in start:
        return "timeml"
    if start.lstrip().startswith("<") and "<xmi:XMI" in start:
        return "e3c"
    if _is_marked(source, options):
        return "marked"
    if not options.text_column and is_conll(source.head):
        return "conll"
    first = next((line for line in source.head if line.strip()), "")
    # Prose has commas, so in a .txt file only tabs or a named column make a table.
    cells = re.split("\t" if is_text and not options.text_column else "[\t,;|]", first[:10_000])
    if options.text_column or (len(cells) > 1 and _is_header(cells, options)):
        return "csv"
    if source.path and split_ending(source.path)[1] in (*XML_ENDINGS, ".labels", ".ann"):
        raise RecordError(
            Place(source.name),
            "this file holds labels or XML, not notes. Pass the text file or the folder that it "
            "belongs to, or name its format with --input-format.",
        )
    return "text"


def _is_marked(source: Source, options: ReadOptions) -> bool:
    above: list[str] = []
    for line in source.head:
        if MARKER.search(line) and KIND not in line:
            # A line of as many cells above the first mention is a header, if not one that we know.
            return not any(
                0 < other.count("\t") == line.count("\t") and not is_label(other.partition("\t")[0])
                for other in above
            )
        if _is_header(re.split("[\t,;|]", line[:10_000]), options):
            return False
        above += [line.rstrip()] if line.strip() else []
    return False


def _is_header(cells: list[str], options: ReadOptions) -> bool:
    # "Note:" opens a note, not a table.
    names = [cell.strip() for cell in cells]
    found = columns.text_columns(names, options.text_column)
    return any(not names[index].endswith(":") for index in found)
