"""Word, RTF and HTML files. Each is one note, whose offsets count its extracted text."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from sfda_spacy.core.errors import Place, RecordError
from sfda_spacy.core.records import Record
from sfda_spacy.formats.files.archives import open_zip
from sfda_spacy.formats.files.sources import Source
from sfda_spacy.formats.options import Item, Request

from ..files.sources import MAX_LINE
from . import markup
from .saved import read_markup

# Word stores a text box twice, the second time for older programs.
_PARAGRAPHS = ".//w:p[not(ancestor::*[local-name()='Fallback'])]"


def read_rtf(source: Source, request: Request) -> Iterator[Item]:
    place = Place(source.name)
    yield Record(text_of(source.text(MAX_LINE), "text/rtf", place), source.id, place=place)


def read_html(source: Source, request: Request) -> Iterator[Item]:
    place = Place(source.name)
    yield Record(text_of(source.text(MAX_LINE), "text/html", place), source.id, place=place)


def text_of(written: str, media_type: str, place: Place) -> str:
    if markup.is_rtf(written):
        return markup.joined(read_markup(markup.from_rtf, written, place))
    if "html" not in media_type:
        return written
    if "<pre" not in written.lower() and markup.is_html(written):
        # A browser shows the line breaks of a page's source as spaces.
        written = " ".join(written.split())
    return markup.joined(read_markup(partial(markup.from_html, whole_page=True), written, place))


def read_docx(source: Source, request: Request) -> Iterator[Item]:
    """The body with its tables and text boxes, as it reads with tracked changes accepted."""
    from docx import Document
    from docx.oxml.ns import qn

    place = Place(source.name)
    with source.seekable() as file:
        open_zip(file, source.name)
        try:
            lines = [
                "".join(
                    run.text
                    for run in paragraph.xpath(
                        ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom)]"
                    )
                    if next(run.iterancestors(qn("w:p"))) is paragraph
                )
                for paragraph in Document(file).element.body.xpath(_PARAGRAPHS)
            ]
        except Exception:  # python-docx lets through whatever its parsers raise.
            cause = "not a Word document, or a damaged one. Save it again as .docx."
            raise RecordError(place, cause) from None
    yield Record("\n".join(lines), source.id, place=place)
