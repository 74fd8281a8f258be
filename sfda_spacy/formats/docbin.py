"""spaCy's DocBin, with the span groups and extensions that the components use."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import IO, TYPE_CHECKING, Any

from sfda_spacy.core import docs
from sfda_spacy.core.errors import Place, RecordError, SfdaError
from sfda_spacy.core.records import Annotation, Record
from sfda_spacy.storage import check_version

from .checks import score
from .dates import iso_day
from .events import relations_from
from .limits import MAX_RATIO, MAX_UNPACKED, is_bomb
from .options import Item, Request
from .sources import Source

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

VERSION = "sfda_format"
ID = "sfda_id"
EXTRA = "sfda_extra"
_BLOCK = 1 << 14


def read(source: Source, request: Request) -> Iterator[Item]:
    for number, doc in enumerate(_docs(source), 1):
        if VERSION in doc.user_data:
            check_version("docbin", doc.user_data[VERSION], source.name)
        place = Place(f"{source.name}, document {number}")
        try:
            yield _record(doc, place, request)
        except RecordError as error:
            yield error
        except (TypeError, ValueError, LookupError, AttributeError):
            yield RecordError(place, "its spans or user data are damaged. Write the file again.")


def _docs(source: Source) -> Iterator[Doc]:
    damaged = SfdaError(f"{source.name}: not a spaCy DocBin, or a damaged one. Write it again.")
    with source.seekable() as file:
        try:
            _check_size(file, source.name)
        except zlib.error:
            raise damaged from None
        file.seek(0)
        data = file.read()
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    try:
        yield from DocBin(store_user_data=True).from_bytes(data).get_docs(Vocab())
    except Exception:  # spaCy does not check what it unpacks, so damage can raise anything.
        raise damaged from None


def _check_size(file: IO[bytes], name: str) -> None:
    unpacker, size = zlib.decompressobj(), 0
    while not unpacker.eof and (block := file.read(_BLOCK)):
        size += len(unpacker.decompress(block))
        # Most of a DocBin is columns of zeros, which pack far better than text does.
        if size > MAX_UNPACKED or (size > MAX_UNPACKED / 4 and is_bomb(file.tell(), size)):
            raise SfdaError(
                f"{name}: unpacks to more than the limit of {MAX_UNPACKED:,} bytes or "
                f"{MAX_RATIO} times its size. Split it into a folder of smaller DocBins."
            )


def _record(doc: Doc, place: Place, request: Request) -> Record:
    data = doc.user_data
    spans = times = None
    if docs.TIMES in doc.spans and request.reads_answers("time"):
        times = _group(doc.spans[docs.TIMES])
    if docs.MENTIONS in doc.spans:
        spans = _group(doc.spans[docs.MENTIONS])
    elif VERSION not in data and (doc.has_annotation("ENT_IOB") or "sc" in doc.spans):
        spans = _group(doc.ents or doc.spans.get("sc", ())) if len(doc) else None
        if request.task == "time" and docs.TIMES not in doc.spans:
            spans, times = None, spans if request.labels else None
    if spans and request.reads_answers("negation"):
        spans = tuple(_with_answers(item, data) for item in spans)
    id = None if data.get(ID) is None else str(data[ID])
    extra = dict(data.get(EXTRA) or {})
    record = Record(doc.text, id, spans, times, extra, bool(data.get(docs.EXCERPT)), place)
    record = replace(record, date=iso_day(data.get(docs.extension_key(docs.DATE))))
    if docs.EVENTS not in doc.spans:
        return record
    events = tuple(_with_negation(item, data) for item in _group(doc.spans[docs.EVENTS]))
    links = data.get(docs.extension_key(docs.RELATIONS))
    labels = request.labels or request.task != "ordering"
    relations = None if links is None else relations_from(links, place, labels)
    return replace(record, events=events, relations=relations)


def _group(spans: Iterable[Span]) -> tuple[Annotation, ...]:
    attrs, spans = getattr(spans, "attrs", {}), list(spans)
    details = (attrs.get(name) or [None] * len(spans) for name in ("scores", "fragments", "extra"))
    return tuple(
        Annotation(
            span.start_char,
            span.end_char,
            span.label_,
            score=score(probability),
            fragments=tuple((int(start), int(end)) for start, end in fragments or ()),
            extra=dict(extra or {}),
        )
        for span, probability, fragments, extra in zip(spans, *details, strict=True)
    )


def _with_answers(item: Annotation, data: dict[Any, Any]) -> Annotation:
    negated, probability, cue = (
        data.get(docs.extension_key(name, item.start, item.end))
        for name in (docs.NEGATED, docs.SCORE, docs.CUE)
    )
    return replace(
        item,
        negated=None if negated is None else bool(negated),
        score=score(probability),
        cue=None if cue is None else str(cue),
    )


def _with_negation(event: Annotation, data: dict[Any, Any]) -> Annotation:
    answer = _with_answers(event, data)
    return event if answer.negated is None else docs.with_negation(event, answer)
