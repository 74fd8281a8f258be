"""Word, RTF, HTML and C-CDA, as files or attachments. Offsets count the extracted text."""

from __future__ import annotations

import io
import re
from base64 import b64decode
from collections.abc import Iterator
from dataclasses import replace
from email.message import Message
from functools import partial
from html import escape
from xml.etree.ElementTree import Element

from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.records import Record
from sfda_spacy.formats.fields.checks import attempt
from sfda_spacy.formats.files.sources import MAX_LINE, Source, encoding_of, local_name, xml_from
from sfda_spacy.formats.options import Item, Request
from sfda_spacy.formats.versions import Lookup, Version

from . import markup, word
from .identifiers import Identifier, patient_id, shared
from .saved import read_markup

UNREADABLE = (
    "the attachment has no text that can be read: it is a PDF, an image, another kind of file, or "
    "a link, which is never fetched. Export the report with its text."
)
_CDA = re.compile(
    r"\s*(?:<\?[^>]*+>\s*|<!--.*?-->\s*|<!D[^>]*+>\s*)*+<(?:\w+:)?ClinicalDocument\b", re.S
)
_BINARY = (
    b"%PDF",
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"II*\0",
    b"MM\0*",
    b"\xd0\xcf\x11\xe0",
    b"\x1f\x8b",
)
_POINTER = re.compile(
    r"\b(?:attach|pdf|scanned|see (?:the )?(?:\w+ )?(?:report|document|image))", re.I
)
_SHORT = 200
_MARKS = ("x", "✓", "✔", "√", "☒", "☑", "[x]")
_ANSWERS = ("yes", "no", "y", "n", "present", "absent", "positive", "negative", "denies")
# The elements of a C-CDA narrative, as HTML's.
_NARRATIVE = {"paragraph": "div", "list": "ul", "item": "li", "footnote": "div"}
_NARRATIVE |= {name: name for name in ("br", "table", "tr", "td", "th", "caption")}
_FAMILY_HISTORY = "10157-6"
_SOCIAL_SECURITY = "2.16.840.1.113883.4.1"


def read_markup_file(media_type: str, source: Source, request: Request) -> Iterator[Item]:
    place = Place(source.name)
    yield Record(text_of(source.text(MAX_LINE), media_type, place), source.id, place=place)


def read_docx(source: Source, request: Request) -> Iterator[Item]:
    place = Place(source.name)
    with source.seekable() as file:
        text = _with_answers(word.text_of(file, place, attached_text))
    yield Record(text, source.id, place=place)


def text_of(written: str, media_type: str, place: Place) -> str:
    if markup.is_rtf(written):
        return _with_answers(markup.joined(read_markup(markup.from_rtf, written, place)))
    if is_cda(written):
        return _cda_text(xml_from(written, place), place)
    if "html" not in media_type:
        return written
    if "<pre" not in written.lower() and markup.is_html(written):
        # A browser shows the line breaks of a page's source as spaces.
        written = " ".join(written.split())
    pieces = read_markup(partial(markup.from_html, whole_page=True), written, place)
    return _with_answers(markup.joined(pieces))


def _with_answers(text: str) -> str:
    """Put each answer of a form's table after its question, where headings hold one of them."""
    rows = [line.split("\t") for line in text.split("\n")]
    answers: dict[int, str] = {}
    for number, row in enumerate(rows):
        cells, above = [cell.strip() for cell in row], rows[number - 1] if number else []
        found = {at: cell for at, cell in enumerate(cells) if cell.lower() in _ANSWERS}
        ticked = {
            at: answers[at] for at in answers if "".join(cells[at : at + 1]).lower() in _MARKS
        }
        has_questions = all(cell.strip().lower() not in ("", *_ANSWERS) for cell in above)
        if ticked:
            # A tick under the heading "No".
            kept = [ticked.get(at, cell) for at, cell in enumerate(cells) if cell not in ("", "☐")]
            answer_first = not any(cell.strip("☐") for cell in cells[: min(ticked)])
            row[:] = [*kept[1:2], kept[0], *kept[2:]] if answer_first else kept
        elif 1 < len(found) == len(cells) == len(above) and has_questions:
            # A row of answers under a row of questions.
            row[:] = ["\n".join(map("\t".join, zip(above, cells, strict=True)))]
            above[:] = []
        elif len(found) > 1 or not any(cells):
            answers = found
    return "\n".join("\t".join(row) for row in rows if row)


def from_base64(data: str, place: Place) -> bytes:
    """Pieces that were encoded one by one each end in their own padding."""
    try:
        pieces = re.findall("[^=]+=*", "".join(data.split()))
        return b"".join(b64decode(piece, validate=True) for piece in pieces)
    except ValueError:
        raise RecordError(place, "the attachment is not base64.") from None


def attached_text(raw: bytes, media_type: str, place: Place) -> str:
    """Senders label attachments loosely, so the content comes before the type."""
    if raw.startswith(b"PK\x03\x04") and b"word/" in raw:
        try:
            return _with_answers(word.text_of(io.BytesIO(raw), place, attached_text))
        except SfdaError as error:
            raise RecordError(place, str(error).removeprefix(f"{place}: ")) from None
    if "pdf" in media_type or raw.startswith((*_BINARY, b"PK\x03\x04")):
        raise RecordError(place, UNREADABLE)
    header = Message()
    header["content-type"] = media_type
    try:
        written = raw.decode(encoding_of(raw, header.get_content_charset()), "surrogateescape")
    except (ValueError, LookupError):
        raise RecordError(place, "the attachment is not in its charset.") from None
    is_text = "html" in media_type or (
        re.search("text|rtf", media_type) and "xml" not in media_type
    )
    if not (is_text or markup.is_rtf(written) or is_cda(written)):
        raise RecordError(place, UNREADABLE)
    return text_of(written, media_type, place)


def is_report(text: str) -> bool:
    """A PDF beside a report's text is a copy of it, unless the text only points to the PDF."""
    return bool(text) and not (len(text) < _SHORT and _POINTER.search(text))


def iso_time(stamp: str) -> str | None:
    """From the timestamp of HL7 v2 and CDA."""
    if not (found := re.match(r"(\d{4})(\d\d)(\d\d)(?:(\d\d)(\d\d))?", stamp)):
        return stamp or None
    return "-".join(found.groups()[:3]) + (f"T{found[4]}:{found[5]}" if found[4] else "")


def is_cda(start: str) -> bool:
    return bool(_CDA.match(start))


def read_cda(source: Source, request: Request) -> Iterator[Version]:
    place = Place(source.name)
    root = xml_from(source.text(MAX_LINE), place)
    if local_name(root) != "ClinicalDocument":
        raise RecordError(place, "not a C-CDA document: its root is no ClinicalDocument.")

    def values(path: str, *names: str) -> list[tuple[str, ...]]:
        found = root.iterfind("{*}" + path.replace("/", "/{*}"))
        rows = (tuple(one.get(name, "") for name in names) for one in found)
        return list(filter(any, rows))

    ids = values("recordTarget/patientRole/id", "extension", "root")
    ids = [one for one in ids if one[1] != _SOCIAL_SECURITY] or ids
    ids = [one for one in ids if one[0]] or [(authority, "") for _, authority in ids]
    patient = [Identifier(*one) for one in ids[:1]]
    date = iso_time(next(iter(values("effectiveTime", "value")), ("",))[0])
    own = [("cda", one) for one in values("id", "root", "extension")]
    # Some systems give all their documents one set id, so a set is known by its patient too.
    series = [("cda set", one, *patient) for one in values("setId", "root", "extension")]
    number = next(iter(values("versionNumber", "value")), ("",))[0].zfill(9)
    parents = values("relatedDocument[@typeCode='RPLC']/parentDocument/id", "root", "extension")
    text = attempt(_cda_text, root, place)
    note = Record(text, source.id, place=place) if isinstance(text, str) else text
    yield Version(
        partial(with_patient, note, patient, date) if isinstance(note, Record) else note,
        names=(*own, *series),
        rank=(number, date or ""),
        replaces=tuple(series),
        withdraws=tuple({("cda", one) for one in parents} - set(own)),
        shares=shared(patient),
    )


def with_patient(
    note: Record, patient: list[Identifier], date: str | None, lookup: Lookup, request: Request
) -> Record:
    return replace(note, extra={"patient_id": patient_id(patient, lookup), "date": date})


def _cda_text(root: Element, place: Place) -> str:
    """Coded entries repeat the narrative, which is what the author signed."""
    if (body := root.find("{*}component/{*}nonXMLBody/{*}text")) is None:
        if text := "\n\n".join(_sections(root, place)):
            return text
        raise RecordError(place, "the C-CDA document has no narrative. Export it with its text.")
    data, media_type = "".join(body.itertext()), body.get("mediaType", "text/plain").lower()
    if not data.strip():
        raise RecordError(place, UNREADABLE)
    if body.get("representation") == "B64":
        return attached_text(from_base64(data, place), media_type, place)
    return text_of(data, media_type, place)


def _sections(element: Element, place: Place, in_family: bool = False) -> Iterator[str]:
    heading = ""
    if local_name(element) == "section":
        title = element.find("{*}title")
        heading = " ".join("".join(() if title is None else title.itertext()).split()).rstrip(":")
        is_family = element.find(f"{{*}}code[@code='{_FAMILY_HISTORY}']") is not None
        is_named = heading.lower() == "family history"
        # Whatever its title, a section must end the one before, and a relative's must say so.
        if (is_family or in_family) and not is_named:
            heading = f"Family history:\n{heading}".rstrip()
        else:
            heading = f"{heading or 'Other'}:"
        in_family = in_family or is_family or is_named
    for narrative in element.iterfind("{*}text"):
        if text := text_of(f"<div>{_as_html(narrative)}</div>", "text/html", place).rstrip():
            yield f"{heading}\n{text}".lstrip()
    for child in element:
        if local_name(child) in ("component", "structuredBody", "section"):
            yield from _sections(child, place, in_family)


def _as_html(element: Element) -> str:
    if element.get("revised") == "delete":
        return ""
    inner = escape(element.text or "")
    inner += "".join(_as_html(child) + escape(child.tail or "") for child in element)
    tag = _NARRATIVE.get(local_name(element), "span")
    return f"<{tag}>{inner}</{tag}>"
